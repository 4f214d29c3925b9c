// Serves dist/ on 127.0.0.1, at the port in PORT or else the first free one from 8080.

import { createServer } from "node:http";
import sirv from "sirv";
import { WEB } from "./go.js";

let port = Number(process.env.PORT ?? 8080);
const server = createServer(sirv(`${WEB}/dist`, { dev: true }));
server.on("listening", () => {
  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  console.log(`meshferry is at http://127.0.0.1:${address.port}/ (Ctrl+C stops it)`);
});
server.on("error", (/** @type {NodeJS.ErrnoException} */ error) => {
  if (error.code !== "EADDRINUSE" || process.env.PORT) throw error;
  server.listen(++port, "127.0.0.1");
});
server.listen(port, "127.0.0.1");
