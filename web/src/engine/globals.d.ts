// What a worker has and a page has not: Go's wasm_exec.js and the synchronous file reader.

declare class Go {
  importObject: WebAssembly.Imports;
  exit: (code: number) => void;
  run(instance: WebAssembly.Instance): Promise<void>;
}

declare const fs: { writeSync(descriptor: number, bytes: Uint8Array): number };

declare class FileReaderSync {
  readAsArrayBuffer(blob: Blob): ArrayBuffer;
}
