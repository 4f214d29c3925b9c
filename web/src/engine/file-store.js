import { UNREADABLE } from "./text.js";

// A synchronous read is a round trip to the browser's own process, and the quickest way to a small part of a
// file. A large part is streamed instead, so that the browser reads on while Go works on what has come.
const SMALLEST_READ = 16 << 10;
const LARGEST_READ = 512 << 10;
const STREAM_BUFFER = 1 << 20;

/** @typedef {{ file: number, start: number }} Place */
/** @typedef {Place & { bytes: Uint8Array, failed?: boolean }} Window */

/** @type {Window} */
const NO_WINDOW = { file: -1, start: 0, bytes: new Uint8Array() };

/** Reads numbered files for Go. Works in a worker only. */
export class FileStore {
  #files;
  #window = NO_WINDOW;
  /** @type {Place | undefined} what `read` could not give at once */
  #wanted;
  /** @type {Place & { next: () => Promise<Uint8Array | undefined>, cancel: () => void } | undefined} */
  #stream;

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
   * @returns {Uint8Array | string | null} some of the bytes from `offset` on, or why there are none, or null to
   *   be asked again after `fetchWanted`
   */
  read(file, offset, length) {
    const { file: windowFile, start, bytes, failed } = this.#window;
    const at = windowFile === file ? offset - start : -1;
    if (at === 0 && failed) return UNREADABLE.template;
    if (at >= 0 && at < bytes.length) return bytes.subarray(at);

    const count = Math.min(Math.max(length, at === bytes.length ? 4 * bytes.length : SMALLEST_READ), this.size(file) - offset);
    if (count > LARGEST_READ || this.#streamsFrom({ file, start: offset })) {
      this.#wanted = { file, start: offset };
      return null;
    }
    try {
      const part = this.#files[file].slice(offset, offset + count);
      this.#window = { file, start: offset, bytes: new Uint8Array(new FileReaderSync().readAsArrayBuffer(part)) };
    } catch {
      return UNREADABLE.template;
    }
    return this.#window.bytes;
  }

  /** Fetches what `read` last answered null for, and tells whether there was such a thing. */
  async fetchWanted() {
    const wanted = this.#wanted;
    if (!wanted) return false;
    this.#wanted = undefined;
    if (!this.#stream || !this.#streamsFrom(wanted)) {
      this.close();
      this.#stream = { ...wanted, ...stream(this.#files[wanted.file].slice(wanted.start)) };
    }
    const bytes = await this.#stream.next().catch(() => undefined);
    this.#window = { ...wanted, bytes: bytes ?? NO_WINDOW.bytes, failed: !bytes };
    this.#stream.start += this.#window.bytes.length;
    return true;
  }

  /** @param {Place} place */
  #streamsFrom({ file, start }) {
    return this.#stream?.file === file && this.#stream.start === start;
  }

  /** Forgets what was read ahead. */
  close() {
    this.#stream?.cancel();
    this.#stream = undefined;
    this.#window = NO_WINDOW;
  }
}

/**
 * Each piece is valid until the next is asked for.
 * @param {Blob} blob
 */
function stream(blob) {
  const reader = readerOf(blob.stream());
  let buffer = new ArrayBuffer(STREAM_BUFFER);
  return {
    async next() {
      const { value } = await reader.read(new Uint8Array(buffer));
      if (value) buffer = value.buffer;
      return value?.length ? value : undefined;
    },
    cancel: () => void reader.cancel().catch(() => {}),
  };
}

/**
 * New buffers would pile up to the size of the file before they are collected, so where the browser can fill
 * one of ours, it does.
 * @param {ReadableStream<Uint8Array<ArrayBuffer>>} source
 */
function readerOf(source) {
  try {
    return source.getReader({ mode: "byob" });
  } catch {
    return source.getReader();
  }
}
