// Runs the meshferry command, built as WebAssembly, on Node's file system. The build puts Go's wasm_exec.js in front.

import fs from "node:fs";
import path from "node:path";
import { instantiate } from "../engine/instance.js";

const SIGNALS = /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"]);

/** core/cmd/meshferry/process_js.go is the other side of this object. */
const host = {
  // Go's own way to pass these has room for 8 kB. Built for JavaScript, it also knows only forward slashes.
  args: process.argv.slice(2).map((arg) => arg.replaceAll(path.sep, "/")),
  /** Only while files are written, as a listener would make Ctrl-C wait for a long conversion too. */
  holdSignals() {
    /** @type {string | undefined} */
    let held;
    const hold = (/** @type {string} */ signal) => (held = signal);
    for (const signal of SIGNALS) process.on(signal, hold);
    return () => {
      for (const signal of SIGNALS) process.off(signal, hold);
      if (held) process.kill(process.pid, held);
    };
  },
};

// Go refuses to list a folder where Node has no O_DIRECTORY, as on Windows.
const constants = { ...fs.constants, O_DIRECTORY: fs.constants.O_DIRECTORY ?? 0 };
Object.assign(globalThis, { meshferryHost: host, fs: { ...fs, constants }, path });

const { go, instance } = await instantiate(await WebAssembly.compile(fs.readFileSync(new URL("command.wasm", import.meta.url))));
go.exit = process.exit;
await go.run(instance);
