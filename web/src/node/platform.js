// All that the engine needs of Node. ../engine/platform.js is the same for a browser.

import { readFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { parentPort, Worker } from "node:worker_threads";
import { UNREADABLE } from "../engine/text.js";

/** @import { Answer, Program, Request } from "../engine/protocol.js" */

/** @typedef {{ size: number, bytes?: Uint8Array }} SharedFile without bytes if it could not be read */

export const cores = availableParallelism;

/** @returns {Promise<Program>} */
export async function loadProgram() {
  return {
    module: await WebAssembly.compile(await readFile(new URL("../meshferry.wasm", import.meta.url))),
    startThread(onAnswer, onCrash) {
      // Some of the process's own flags, such as --input-type, would keep a worker from starting.
      const worker = new Worker(new URL("worker.js", import.meta.url), { execArgv: [] });
      worker.on("error", (error) => onCrash(error.message));
      worker.on("message", (answer) => {
        // An idle worker must not keep the process alive.
        if ("reply" in answer) worker.unref();
        onAnswer(answer);
      });
      return {
        ask(request) {
          worker.ref();
          worker.postMessage(request);
        },
        stop: () => void worker.terminate(),
      };
    },
  };
}

/** @type {WeakMap<File, Promise<SharedFile>>} */
const shared = new WeakMap();

/**
 * A worker cannot read a File at once, and one from fs.openAsBlob ends the process if a worker reads it at all. So
 * each is read once, into memory that all workers share.
 * @param {File[]} files
 */
export function forWorker(files) {
  for (const file of files) if (!shared.has(file)) shared.set(file, share(file));
  return Promise.all(files.map((file) => shared.get(file)));
}

/**
 * @param {File} file
 * @returns {Promise<SharedFile>}
 */
async function share(file) {
  try {
    const bytes = new Uint8Array(new SharedArrayBuffer(file.size));
    bytes.set(new Uint8Array(await file.arrayBuffer()));
    return { size: file.size, bytes };
  } catch {
    return { size: file.size };
  }
}

export class FileStore {
  /** @param {SharedFile[]} files */
  constructor(files) {
    this.files = files;
  }
  /** @type {(file: number) => number} */
  size = (file) => this.files[file].size;
  /** @type {(file: number, offset: number, length: number) => Uint8Array | string} */
  read = (file, offset) => this.files[file].bytes?.subarray(offset) ?? UNREADABLE.template;
  fetchWanted = async () => false;
  close() {}
}

/** @param {Answer} answer */
export const answer = (answer) => parentPort?.postMessage(answer);

/** @param {(request: Request) => void} handle */
export const onRequest = (handle) => parentPort?.on("message", handle);
