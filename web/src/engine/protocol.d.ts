// The messages between a page and a worker.

import type { Text } from "./text.js";

/** The functions that wasm/main.go exports. */
export type Call = "open" | "models" | "files" | "convert";

export type Request = { module: WebAssembly.Module } | { call: Call; json: string; files?: Supply } | { supply: Supply };

/** Some files of a batch, from a number on, as the platform's `forWorker` gives them. */
export type Supply = { first: number; files: any[] };

/** `reply` is JSON, and `memory` is the size of the worker's memory in bytes. */
export type Reply = { reply: string; outputs: { name: string; data: Blob }[]; memory: number };

/** `wanted` is the number of a file that the worker has not been given. */
export type Answer = Reply | { progress: number } | { crash: string } | { wanted: number };

/** The compiled converter, and the way to start a worker that can run it. */
export interface Program {
  module: WebAssembly.Module;
  startThread(onAnswer: (answer: Answer) => void, onCrash: (account: string) => void): Thread;
}

export interface Thread {
  ask(request: Request): void;
  stop(): void;
}

/** core.Details: what the reply to "convert" has beside the result. */
export interface Details {
  /** The result's messages, in its order. `reasons` is by source and attribute. */
  templates: { error?: Text; guesses?: Text[]; warnings?: Text[]; notes?: Text[]; reasons?: Text[][] };
  /** What the `texture` option calls each material of the output. Absent for repacked glTF, where that is its index. */
  materials?: number[];
  animation?: {
    /** The clips before the `clip` option. */
    clips?: { name: string; seconds: number }[];
    /** The character's bones, and the one that each bone of the clip files drives, if any. */
    bones?: { targets: string[]; map: { source: string; target: string }[] };
  };
  /** The model as a GLB, when that was asked for and the output is something else. */
  preview?: File;
}
