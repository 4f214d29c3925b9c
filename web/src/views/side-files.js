// The bars that say which files a model lacks, and where dropped ones went.

import { html, nothing } from "lit-html";
import { rich, t } from "../locales/translate.js";
import { answer, dismissReceipt, giveUnused, takeBack } from "../page/actions/side-files.js";
import { knownReport, missingFiles, namesAmong } from "../page/item.js";
import { picker } from "../page/pickers.js";
import { isImage, lacksAnyOf, replacedBy } from "../page/routing.js";
import { state } from "../page/store.js";
import { baseName } from "../page/text.js";
import { someOf } from "./messages.js";
import { dropDown, iconButton, notice } from "./widgets.js";

/** @import { Delivery, Item } from "../page/state.js" */

const MOST_DELIVERIES = 3;
const MOST_BUTTONS = 3;
const MOST_QUESTIONS = 2;

/** @param {string[]} paths */
const files = (paths) => someOf(paths.map(baseName));

/** @param {Item} item */
export function missingNotice(item) {
  const missing = missingFiles(item);
  if (missing.length === 0) return nothing;
  return notice(
    "warning",
    missing.length === 1
      ? rich`Missing: ${files(missing)}. Drop it here to complete the model.`
      : rich`Missing: ${files(missing)}. Drop them here to complete the model.`,
    html`<button @click=${() => picker("files").click()}>${t`Add missing files`}</button>`,
  );
}

/** @param {Item} selected */
export function receiptNotice(selected) {
  const { receipt } = state;
  if (!receipt || receipt.deliveries.length + receipt.unused.length === 0) return nothing;
  const { deliveries, unused } = receipt;
  const rest = deliveries.slice(MOST_DELIVERIES);
  const lines = [
    ...deliveries.slice(0, MOST_DELIVERIES).map(deliveryText),
    rest.length > 0 &&
      deliveryText({ paths: rest.flatMap(({ paths }) => paths), takers: [...new Set(rest.flatMap(({ takers }) => takers))], loose: false }),
    unused.length > 0 && rich`Passed over ${files(unused)}, which no model needs.`,
  ];
  return notice(
    "info",
    html`<span role="status">${lines.filter(Boolean).map((line) => html`<span class="line">${line}</span>`)}</span>`,
    html`${unused.some(isImage) ? html`<button @click=${() => giveUnused(receipt, selected)}>${t`Give to ${baseName(selected.model.name)}`}</button>` : nothing}
      ${deliveries.length > 0 ? html`<button @click=${() => takeBack(receipt)}>${t`Take back`}</button>` : nothing}
      ${iconButton("close", t`Dismiss`, dismissReceipt)}`,
    "receipt",
  );
}

/** @param {Delivery} delivery */
function deliveryText({ paths, takers, loose }) {
  const models = someOf(takers.map(namesAmong(state.items)));
  const [taker] = takers;
  const used = new Set(knownReport(taker).usedFiles);
  const idle = loose && taker.status === "done" ? paths.filter((path) => !used.has(replacedBy(taker, path) ?? path)) : [];
  const went = paths.filter((path) => !idle.includes(path));
  return [
    went.length > 0 ? rich`${files(went)} went to ${models}.` : nothing,
    " ",
    idle.length > 0 ? rich`${models} found no use for ${files(idle)}. An image can be put in a slot under Materials.` : nothing,
  ];
}

export function questionNotices() {
  if (state.questions.length === 0) return nothing;
  const listed = new Set(state.items);
  const nameOf = namesAmong(state.items);
  const open = state.questions
    .map((question) => ({
      question,
      candidates: question.candidates.filter((item) => listed.has(item) && lacksAnyOf(item, question.paths)),
    }))
    .filter(({ candidates }) => candidates.length > 0);
  return open.slice(0, MOST_QUESTIONS).map(({ question, candidates }) => {
    /** @param {Item} item */
    const button = (item) => html`<button @click=${() => answer(question, [item])}>${t`Give to ${nameOf(item)}`}</button>`;
    /** @type {[string, string][]} */
    const choices = candidates.map((item, index) => [String(index), nameOf(item)]);
    const label = t`Choose a model…`;
    const menu = () =>
      dropDown({ label, value: "", choices: [["", label], ...choices], choose: (index) => answer(question, [candidates[Number(index)]]) });
    return notice(
      "warning",
      rich`A file named ${files(question.paths)} is missing from ${someOf(candidates.map(nameOf))}. Is that the one you dropped?`,
      html`${candidates.length > MOST_BUTTONS ? menu() : candidates.map(button)}
        ${candidates.length > 1 ? html`<button @click=${() => answer(question, candidates)}>${t`Give to all ${candidates.length}`}</button>` : nothing}
        ${iconButton("close", t`Give it to none of them`, () => answer(question, []))}`,
      "question",
    );
  });
}
