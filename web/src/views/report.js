import { html, nothing } from "lit-html";
import { t, translate } from "../locales/translate.js";
import { specOf } from "../page/options.js";
import { formatBytes, formatCount, formatExtent } from "../page/text.js";
import { icon } from "./icons.js";
import { messageView, optionLink } from "./messages.js";
import { pagedList, section } from "./widgets.js";

/** @import { Bytes, Counts, Guess, Note, Report } from "../api.js" */
/** @import { Item } from "../page/state.js" */

/** @param {Item} item */
export function reportView({ outcome, model }) {
  /** @type {(key: string, title: string, paths: string[]) => unknown} */
  const files = (key, title, paths) =>
    section(
      title,
      pagedList(key, paths, (path) => path, "paths"),
      paths.length,
    );
  const sources = files("sources", t`Source files`, model.sources);
  if (!outcome) return sources;

  const { report, error } = outcome.result;
  /**
   * @template {Note} T
   * @param {"warnings" | "guesses" | "notes"} list
   * @param {string} title
   * @param {T[]} entries
   * @param {(entry: T) => unknown} [more]
   */
  const messages = (list, title, entries, more) => {
    const kind = /** @type {const} */ ({ warnings: "warning", guesses: "info", notes: "done" })[list];
    /** @type {(entry: T, index: number) => unknown} */
    const entryView = (entry, index) =>
      html`${icon(kind)}<p>${entry.file && model.sources.length > 1 ? html`<b>${entry.file}: </b>` : nothing}${messageView(outcome.templates[list]?.[index])} ${more?.(entry)}</p>`;
    return section(title, pagedList(list, entries, entryView, "messages"), entries.length);
  };
  const { warnings, guesses, notes } = report;
  const isClear = !error && warnings.length + guesses.length === 0;

  return [
    error ? nothing : countsView(report),
    optimizationView(report),
    messages("warnings", t`Warnings`, warnings, ({ count }) =>
      count > 1 ? html`<span class="count">×${formatCount(count)}</span>` : nothing,
    ),
    messages("guesses", t`Guesses`, guesses, overrideLink),
    messages("notes", t`Notes`, notes),
    isClear ? html`<section><p class="all-clear">${icon("done")}${t`Nothing was guessed, repaired or dropped.`}</p></section>` : nothing,
    files("missing", t`Missing files`, report.missingFiles),
    sources,
    files("used", t`Side files used`, report.usedFiles),
  ];
}

/** @param {Guess} guess */
function overrideLink({ option }) {
  const spec = specOf(option);
  return spec ? optionLink(spec, t`Change`, t`Change ${translate(spec.label)}`) : nothing;
}

/** @param {Report} report */
function countsView({ counts, size }) {
  /** @type {Record<keyof Counts, string>} */
  const names = {
    triangles: t`Triangles`,
    vertices: t`Vertices`,
    nodes: t`Nodes`,
    meshes: t`Meshes`,
    materials: t`Materials`,
    textures: t`Textures`,
    joints: t`Joints`,
    morphs: t`Morphs`,
    clips: t`Clips`,
  };
  const shown = /** @type {(keyof Counts)[]} */ (Object.keys(names)).filter((key) => counts[key] > 0);
  return html`<section>
    <dl class="figures">
      <div class="whole-row"><dt>${t`Size (x × y × z)`}</dt><dd>${formatExtent(size)}</dd></div>
      ${shown.map((key) => html`<div><dt>${names[key]}</dt><dd>${formatCount(counts[key])}</dd></div>`)}
    </dl>
  </section>`;
}

/** @param {Report} report */
function optimizationView({ optimization }) {
  if (!optimization) return nothing;
  const { before, after, maxError } = optimization;
  /** @type {Record<keyof Bytes, string>} */
  const names = { geometry: t`Geometry`, animation: t`Animation`, images: t`Textures`, structure: "JSON", total: t`Total` };
  const kinds = /** @type {(keyof Bytes)[]} */ (Object.keys(names)).filter((kind) => before[kind] > 0);
  return section(
    t`Optimized`,
    html`${kinds.map((kind) => html`<div class="pair"><span>${names[kind]}</span><small>${formatBytes(before[kind])} → ${formatBytes(after[kind])}</small></div>`)}
      <div class="pair"><span>${t`Largest error`}</span><small>${formatExtent([maxError])}</small></div>`,
  );
}
