// Serves the built site and drives it in Chromium.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, before } from "node:test";
import { unzipSync } from "fflate";
import { chromium } from "playwright-core";
import sirv from "sirv";
import { findChromium } from "../../tools/browser.js";
import { WEB } from "../../tools/go.js";

export const DIST = join(WEB, "dist");

// Only there to end a test that hangs: no test depends on how long something takes.
export const PATIENCE = Number(process.env.PATIENCE ?? 240_000);

const FLAGS = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"];

/** Drawing in software is slow, so tests that are not about the preview go without. */
export const NO_WEBGL = ["--disable-3d-apis"];

export const launch = (flags = []) => chromium.launch({ executablePath: findChromium(), args: [...FLAGS, ...flags], timeout: PATIENCE });

/**
 * Serves a folder under a path until the test ends. `intercept` may return a body to send in a file's place,
 * a status, or a promise that holds the file back. /blank is an empty page.
 */
export async function serve(t, { folder = DIST, path = "/", intercept } = {}) {
  const files = sirv(folder, { dev: true });
  const server = createServer(async (request, response) => {
    if (!request.url.startsWith(path)) return response.writeHead(404).end();
    const name = request.url.slice(path.length);
    if (name === "blank") return response.setHeader("content-type", "text/html").end("<!doctype html><title>Blank</title>");
    const body = await intercept?.(name);
    if (typeof body === "number") return response.writeHead(body).end();
    if (body !== undefined) return response.end(body);
    request.url = `/${name}`;
    files(request, response);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const stop = () => server.close().closeAllConnections();
  t.after(stop);
  return { url: `http://127.0.0.1:${server.address().port}${path}`, stop };
}

/**
 * Starts one browser for a file of tests, and returns the function that opens the site in it. Every test
 * fails on an uncaught error, a policy violation or a request that leaves the site.
 */
export function useBrowser(flags) {
  let browser;
  before(async () => (browser = await launch(flags)));
  after(() => browser?.close());

  return async function open(t, { at = "", context: settings, ...serving } = {}) {
    const site = await serve(t, serving);
    const context = await browser.newContext({
      serviceWorkers: "block",
      viewport: { width: 1200, height: 700 },
      reducedMotion: "reduce",
      ...settings,
    });
    context.setDefaultTimeout(PATIENCE);
    const faults = [];
    context.on("weberror", (fault) => faults.push(fault.error().stack));
    context.on("console", (message) => /Content Security Policy/i.test(message.text()) && faults.push(message.text()));
    context.on("request", (request) => {
      const url = request.url();
      if (!url.startsWith("blob:") && !url.startsWith(site.url) && !url.endsWith("/favicon.ico")) faults.push(`requested ${url}`);
    });
    t.after(async () => {
      await context.close();
      assert.deepEqual(faults, []);
    });
    const page = await context.newPage();
    await page.goto(site.url + at);
    return Object.assign(page, { site });
  };
}

/**
 * An `intercept` that makes the worker misbehave: a model named "endless" hangs it, "slow" does so as glTF only, "fatal"
 * crashes it, "huge" grows it, and a file named "unsortable" hangs it while it looks for models.
 */
export function unreliableWorker(name) {
  if (name !== "meshferry-worker.js") return undefined;
  const sabotage = ({ data }) => {
    while (data.call === "open" && data.json.includes("unsortable"));
    if (data.call !== "convert") return;
    while (data.json.includes("endless"));
    while (data.json.includes("slow") && data.json.includes('"format":"gltf"'));
    if (data.json.includes("fatal"))
      globalThis.meshferryHost.calls.convert = function deeper() {
        return deeper() + 1;
      };
    if (data.json.includes("huge")) {
      const post = globalThis.postMessage.bind(globalThis);
      globalThis.postMessage = (answer, ...rest) => post(answer.reply ? { ...answer, memory: 2 ** 31 } : answer, ...rest);
    }
  };
  return `addEventListener("message", ${sabotage});\n${readFileSync(join(DIST, name))}`;
}

/** Files as they can cross into the page, where `makeFiles` turns them into File objects. */
const encoded = (files) => Object.entries(files).map(([name, content]) => [name, Buffer.from(content).toString("base64")]);

/** A handle to an array of File objects in the page. */
export const makeFiles = (page, files) =>
  page.evaluateHandle(
    (entries) => entries.map(([name, text]) => new File([Uint8Array.from(atob(text), (c) => c.charCodeAt(0))], name)),
    encoded(files),
  );

/** Drops files, given as { name: content }, on the page. */
export async function drop(page, files) {
  await page.evaluate(
    (dropped) => {
      const dataTransfer = new DataTransfer();
      for (const file of dropped) dataTransfer.items.add(file);
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    },
    await makeFiles(page, files),
  );
}

export const button = (page, name) => page.getByRole("button", { name, exact: typeof name === "string" });
export const openTab = (page, name) => page.getByRole("tab", { name }).click();
export const previewShown = (page) => page.locator(".viewport.ready").waitFor();

/** Waits until the list has so many models of a status. */
export const modelsAre = (page, status, count) =>
  page.waitForFunction(([wanted, n]) => document.querySelectorAll(`[data-status=${wanted}]`).length === n, [status, count]);

/** Clicks a download button once it is enabled, and returns what it saved. */
export async function download(page, name = /^Download( zip)?$/) {
  const [saved] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return { name: saved.suggestedFilename(), data: readFileSync(await saved.path()) };
}

/** The colour in the middle of the preview. */
export const centrePixel = (page) =>
  page.locator("model-viewer").evaluate(async (viewer) => {
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    const image = await createImageBitmap(await viewer.toBlob());
    const pen = new OffscreenCanvas(1, 1).getContext("2d");
    pen.drawImage(image, -(image.width >> 1), -(image.height >> 1));
    const [red, green, blue, alpha] = pen.getImageData(0, 0, 1, 1).data;
    return { red, green, blue, alpha };
  });

export const selectModel = (page, name) => page.locator(`.row[title="${name}"]`).click();

/** Drops files and waits until the model of that name is converted. */
export async function dropModel(page, name, files) {
  await drop(page, files);
  await page.locator(`.title h2[title="${name}"]`).waitFor();
  await idle(page);
}

/** Waits until no drop is being sorted and no model is being converted. */
export const idle = (page) =>
  page.waitForFunction(() => !document.querySelector(".viewport progress, .list-head .link:not(.failed), .drop-zone"));

export async function enter(page, label, value) {
  await page.getByLabel(label, { exact: true }).fill(value);
  await page.keyboard.press("Enter");
}

/** Picks a file for a texture slot. */
export async function pickFor(menu, name, buffer) {
  const [chooser] = await Promise.all([menu.page().waitForEvent("filechooser"), menu.selectOption({ label: "Choose a file…" })]);
  await chooser.setFiles({ name, mimeType: "image/png", buffer });
}

/** Presses "Download all", and returns the zip's files by path. */
export const downloadAll = async (page, name = "Download all") => unzipSync((await download(page, name)).data);
