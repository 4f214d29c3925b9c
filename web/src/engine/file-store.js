// Each read of a File is a round trip to the browser's own process, so reads in sequence fetch ever
// larger windows. The largest bounds the memory that a file takes outside Go.
const SMALLEST_WINDOW = 16 << 10;
const LARGEST_WINDOW = 4 << 20;

const NO_WINDOW = { file: -1, start: 0, bytes: new Uint8Array() };

// A buffer that is transferred to a closed port is freed at once. Left to the garbage collector, or even
// detached with `transfer(0)`, a file's windows pile up in Chromium to the size of the file.
const { port1: nowhere, port2 } = new MessageChannel();
port2.close();

/** Reads numbered files synchronously, as Go needs. Works in a worker only. */
export class FileStore {
  #files;
  #window = NO_WINDOW;

  /** @param {File[]} files */
  constructor(files) {
    this.#files = files;
  }

  /** @param {number} file */
  size(file) {
    return this.#files[file].size;
  }

  /**
   * @param {number} file
   * @param {number} offset
   * @param {number} length
   * @returns {Uint8Array | string} some of the bytes from `offset` on, or why there are none
   */
  read(file, offset, length) {
    const { file: windowFile, start, bytes } = this.#window;
    const at = windowFile === file ? offset - start : -1;
    if (at >= 0 && at < bytes.length) return bytes.subarray(at);

    const ahead = at === bytes.length ? 4 * bytes.length : SMALLEST_WINDOW;
    const part = this.#files[file].slice(offset, offset + Math.min(Math.max(length, ahead), LARGEST_WINDOW));
    this.release();
    try {
      this.#window = { file, start: offset, bytes: new Uint8Array(new FileReaderSync().readAsArrayBuffer(part)) };
    } catch {
      return "the file was changed, moved or deleted after it was chosen; add it again";
    }
    return this.#window.bytes;
  }

  /** Frees what was read ahead. */
  release() {
    if (this.#window !== NO_WINDOW) nowhere.postMessage(null, [this.#window.bytes.buffer]);
    this.#window = NO_WINDOW;
  }
}
