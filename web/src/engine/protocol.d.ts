// The messages between a page and a worker.

/** The functions that wasm/main.go exports. */
export type Call = "open" | "models" | "convert";

export type Request = { module: WebAssembly.Module; memoryBytes: number } | { call: Call; json: string; files?: File[] };

/** `reply` is JSON, and `memory` is the size of the worker's memory in bytes. */
export type Reply = { reply: string; outputs: File[]; memory: number };

export type Answer = Reply | { progress: number } | { crash: string };
