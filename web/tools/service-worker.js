import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { filesIn } from "./files.js";
import { WEB } from "./go.js";

const NAME = "service-worker.js";

/** @param {string | Buffer} data */
const integrityOf = (data) => `sha256-${createHash("sha256").update(data).digest("base64")}`;

/**
 * Gives a finished site the service worker that stores exactly its files.
 * @param {string} site
 */
export async function writeServiceWorker(site) {
  const paths = filesIn(site).filter((path) => path !== NAME);
  const files = Object.fromEntries(paths.map((path) => [path, integrityOf(readFileSync(join(site, path)))]));
  const SITE = JSON.stringify({ version: integrityOf(JSON.stringify(files)), files });
  await build({
    entryPoints: [join(WEB, "src/service-worker/main.js")],
    outfile: join(site, NAME),
    bundle: true,
    minify: true,
    define: { SITE },
  });
}
