import { failure } from "../engine/batch.js";
import { pick, SPECS } from "./options.js";
import { redraw, redrawSoon } from "./redraw.js";
import { settings } from "./settings.js";
import { messageOf } from "./text.js";

/** @import { Options, Report, Result } from "../api.js" */
/** @import { Batch, Model } from "../engine/batch.js" */

/** A model in the page's list, with its own options and its latest result. */
export class Item {
  /** @type {"waiting" | "converting" | "done" | "failed" | "cancelled"} */
  status = "waiting";
  progress = 0;
  /** @type {Result | undefined} stays during the next conversion, so that the page does not flicker */
  result;
  /** @type {Report} outlasts a failure, so that the option that caused it keeps its control */
  known;
  /** @type {Item[]} the items that were combined into this one */
  parts = [];
  /** @type {string[]} the paths of the side files that were last dropped for this model */
  offered = [];
  checked = false;
  #work = new AbortController();

  /**
   * @param {Model} model
   * @param {Batch} batch
   * @param {Options} options
   */
  constructor(model, batch, options) {
    this.model = model;
    this.batch = batch;
    this.options = options;
    this.known = failure(model, "", "").report;
  }

  get busy() {
    return this.status === "waiting" || this.status === "converting";
  }

  /** The files to download, once they match the options. */
  get outputs() {
    return (this.status === "done" && this.result?.outputs) || [];
  }

  get captures() {
    return this.known.sources.filter((source) => source.attributes?.length);
  }

  /** Known from the name at first, so that the tabs do not shift when the result comes. */
  get isCapture() {
    return this.captures.length > 0 || this.model.sources.some((path) => /\.csv$/i.test(path));
  }

  get lacksFiles() {
    return Boolean(this.result?.report.missingFiles.length) || this.result?.error?.code === "missing-file";
  }

  /** @param {Options} changes */
  setOptions(changes) {
    this.options = pick(SPECS, { ...this.options, ...changes });
  }

  /** Starts over with the present options. Never rejects. */
  async convert(urgent = false) {
    this.#work.abort();
    const { signal } = (this.#work = new AbortController());
    this.status = "waiting";
    this.progress = 0;
    redraw();
    /** @param {number} done */
    const onProgress = (done) => {
      if (signal.aborted) return;
      this.status = "converting";
      this.progress = done;
      redrawSoon();
    };
    const result = await this.batch
      .convert(this.model, { ...this.options, ...settings.output }, { signal, urgent, onProgress })
      .catch((error) => failure(this.model, "internal", messageOf(error)));
    if (signal.aborted) return;
    this.result = result;
    this.status = result.error ? "failed" : "done";
    if (!result.error || this.known.sources.length === 0) this.known = result.report;
    redrawSoon();
  }

  cancel() {
    if (!this.busy) return;
    this.#work.abort();
    this.status = "cancelled";
    this.result = undefined;
    redraw();
  }
}
