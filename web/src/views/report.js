import { html, nothing } from "lit-html";
import { OUTPUT_SPECS, specOf } from "../page/options.js";
import { formatCount, formatExtent, spelledOut } from "../page/text.js";
import { icon } from "./icons.js";
import { pagedList, section, withFlags } from "./widgets.js";

/** @import { Guess, Note, Report } from "../api.js" */
/** @import { Item } from "../page/item.js" */

/**
 * @param {Item} item
 * @param {(option: string) => void} revealOption
 */
export function reportView({ result, model }, revealOption) {
  /** @type {(title: string, paths: string[]) => unknown} */
  const files = (title, paths) =>
    section(
      title,
      pagedList(title, paths, (path) => path, "paths"),
      paths.length,
    );
  if (!result) return files("Source files", model.sources);

  const { report, error } = result;
  /** @type {(note: Note, kind: "warning" | "info" | "done", more?: unknown) => unknown} */
  const message = ({ file, message }, kind, more) =>
    html`${icon(kind)}<p>${file && model.sources.length > 1 ? html`<b>${file}: </b>` : nothing}${withFlags(message)} ${more}</p>`;
  /** @param {Guess} guess */
  const override = ({ option }) => {
    const spec = specOf(option);
    if (!spec || OUTPUT_SPECS.includes(spec)) return nothing;
    return html`<button class="link" aria-label="Change ${spec.label}" @click=${() => revealOption(option)}>Change</button>`;
  };
  /** @param {number} count */
  const times = (count) => (count > 1 ? html`<span class="count">×${formatCount(count)}</span>` : nothing);
  const { warnings, guesses, notes } = report;

  return html`${error ? nothing : countsView(report)}
  ${section(
    "Warnings",
    pagedList("warnings", warnings, (warning) => message(warning, "warning", times(warning.count)), "messages"),
    warnings.length,
  )}
  ${section(
    "Guesses",
    pagedList("guesses", guesses, (guess) => message(guess, "info", override(guess)), "messages"),
    guesses.length,
  )}
  ${section(
    "Notes",
    pagedList("notes", notes, (note) => message(note, "done"), "messages"),
    notes.length,
  )}
  ${error || warnings.length + guesses.length > 0 ? nothing : html`<section><p class="all-clear">${icon("done")}Nothing was guessed, repaired or dropped.</p></section>`}
  ${files("Missing files", report.missingFiles)} ${files("Source files", model.sources)} ${files("Side files used", report.usedFiles)}`;
}

/** @param {Report} report */
function countsView({ counts, size }) {
  const { triangles, vertices, ...others } = counts;
  const shown = Object.entries({ triangles, vertices, ...others }).filter(([, count]) => count > 0);
  return html`<section>
    <dl class="figures">
      <div class="whole-row"><dt>Size (x × y × z)</dt><dd>${formatExtent(size)}</dd></div>
      ${shown.map(([name, count]) => html`<div><dt>${spelledOut(name)}</dt><dd>${formatCount(count)}</dd></div>`)}
    </dl>
  </section>`;
}
