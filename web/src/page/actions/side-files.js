// Gives models the files of later drops, and keeps the account of where each went.

import { Batch } from "../../engine/batch.js";
import { layOut } from "../../engine/paths.js";
import { isBusy, knownReport, missingFiles } from "../item.js";
import { replacedBy, route } from "../routing.js";
import { state, update } from "../store.js";
import { extensionOf, liesIn } from "../text.js";
import { convert, settled } from "./conversions.js";

/** @import { Turn } from "../../engine/pool.js" */
/** @import { Drop, Item, Question, Receipt } from "../state.js" */

/** @typedef {ReturnType<typeof route>} Routes */

/**
 * Only the core knows what is in a zip.
 * @param {Drop} drop
 * @param {Turn} turn
 */
function pathsOf({ batch }, turn) {
  const paths = [...batch.files.keys()];
  const { zipEncoding } = state.selected?.options ?? {};
  return paths.some((path) => extensionOf(path) === ".zip") ? batch.paths({ zipEncoding }, turn) : paths;
}

/**
 * Takes a drop without models. What no model lacks is for the selected one, unless other files of the drop have
 * shown that it was meant to fill gaps.
 * @param {Drop} drop
 * @param {Turn} turn
 */
export async function handOut(drop, turn) {
  const { selected } = state;
  let rest = await pathsOf(drop, turn);
  // A model says what it lacks when it has been converted.
  await settled(state.items.filter((item) => isBusy(item) && !item.outcome));
  const receipt = receiptFor(drop);
  let isNamed = false;
  // A material library that arrives may name further files of the drop.
  for (let items = state.items; items.length > 0 && rest.length > 0;) {
    turn.signal?.throwIfAborted();
    const routes = route(rest, items, selected);
    const routed = new Set(routes.filter(({ takers, others }) => takers.length + others.length > 0).map(({ path }) => path));
    rest = rest.filter((path) => !routed.has(path));
    isNamed ||= routed.size > 0;
    items = follow(routes, receipt);
    if (rest.length > 0) await settled(items);
  }
  turn.signal?.throwIfAborted();
  if (!isNamed && selected && state.items.includes(selected)) deliver(receipt, rest, [selected], true);
  else receipt.unused = rest;
  update({ receipt });
}

/**
 * From a drop with models of its own, earlier models take only what they lack, and must ask for what the new ones use.
 * @param {Drop} drop
 * @param {Item[]} items the drop's
 * @param {Item[]} earlier
 */
export async function offerToEarlier(drop, items, earlier) {
  const needy = () => state.items.filter((item) => listed.has(item) && missingFiles(item).length > 0);
  const listed = new Set(earlier);
  await settled(earlier.filter((item) => isBusy(item) && !item.outcome));
  if (needy().length === 0) return;
  await settled(items);
  const used = new Set(items.flatMap((item) => knownReport(item).usedFiles));
  const paths = await Promise.resolve(pathsOf(drop, {})).catch(() => []);
  const routes = route(paths, needy(), undefined).map(({ path, takers, others }) =>
    used.has(path) ? { path, takers: [], others: [...takers, ...others] } : { path, takers, others },
  );
  const receipt = state.receipt?.drop === drop ? state.receipt : receiptFor(drop);
  if (follow(routes, receipt).length > 0) update({ receipt });
}

/**
 * @param {Drop} drop
 * @returns {Receipt}
 */
const receiptFor = (drop) => ({ drop, deliveries: [], unused: [], before: new Map() });

/**
 * Delivers what is sure, and asks about the rest.
 * @param {Routes} routes
 * @param {Receipt} receipt
 * @returns {Item[]} the models that got a file
 */
function follow(routes, receipt) {
  const numbers = new Map(state.items.map((item, number) => [item, number]));
  /** @param {"takers" | "others"} who */
  const grouped = (who) => {
    const groups = Map.groupBy(
      routes.filter((each) => each[who].length > 0),
      (each) => each[who].map((item) => numbers.get(item)).join(),
    );
    return Array.from(groups.values(), (group) => ({ paths: group.map(({ path }) => path), items: group[0][who] }));
  };
  for (const { paths, items } of grouped("takers")) deliver(receipt, paths, items, false);
  const asked = grouped("others").map(({ paths, items }) => ({ drop: receipt.drop, paths, candidates: items }));
  update({ questions: [...asked, ...state.questions] });
  return [...new Set(routes.flatMap(({ takers }) => takers))];
}

/**
 * @param {Receipt} receipt
 * @param {string[]} paths
 * @param {Item[]} takers
 * @param {boolean} loose whether the core may put the files in any free slot
 */
function deliver(receipt, paths, takers, loose) {
  const { files } = receipt.drop.batch;
  const zips = [...files].filter(([zip]) => extensionOf(zip) === ".zip" && paths.some((path) => liesIn(path, zip)));
  const dropped = new Map(zips);
  for (const path of paths) {
    const file = files.get(path);
    if (file) dropped.set(path, file);
  }
  update(() => {
    for (const item of takers) if (!receipt.before.has(item)) receipt.before.set(item, { batch: item.batch, given: item.given });
    const changes = loose
      ? takers.map((item) => ({ items: [item], ...withLoose(item, dropped, paths) }))
      : withNamed(takers, dropped, paths);
    for (const { items, batch, added } of changes) {
      for (const item of items)
        Object.assign(item, { batch, given: loose ? added : item.given && [...new Set([...item.given, ...added])] });
    }
    receipt.deliveries.push({ paths, takers, loose });
  });
  convert(takers);
}

/**
 * A tree with more files, which replace any at the same paths.
 * @param {Batch} batch
 * @param {Iterable<[string, File]>} files
 */
const extended = (batch, files) => layOut(new Map([...batch.files, ...files]));

/**
 * Models that shared a batch go on sharing one, or a pack of thousands would take quadratic time.
 * @param {Item[]} takers
 * @param {Map<string, File>} dropped
 * @param {string[]} added
 */
const withNamed = (takers, dropped, added) =>
  Array.from(
    Map.groupBy(takers, (item) => item.batch),
    ([batch, items]) => ({ items, added, batch: new Batch(extended(batch, dropped), [...new Set([...batch.inputs, ...added])]) }),
  );

/**
 * The core gives loose images only to a model that is alone among the inputs, so the inputs become just its own files.
 * @param {Item} item
 * @param {Map<string, File>} dropped
 * @param {string[]} paths
 */
function withLoose(item, dropped, paths) {
  /** @param {string} path */
  const place = (path) => (dropped.has(path) && replacedBy(item, path)) || path;
  const used = knownReport(item).usedFiles.filter((path) => !item.chosen.has(path));
  const added = [...new Set([...paths.map(place), ...(item.given ?? []), ...used])];
  const files = extended(
    item.batch,
    Array.from(dropped, ([path, file]) => /** @type {[string, File]} */ ([place(path), file])),
  );
  return { added, batch: new Batch(files, [...item.model.sources, ...added]) };
}

/**
 * @param {Question} question
 * @param {Item[]} takers none dismisses it
 */
export function answer(question, takers) {
  const candidates = question.candidates.filter((item) => takers.length > 0 && !takers.includes(item));
  update({
    questions: state.questions.flatMap((other) => (other !== question ? other : candidates.length > 0 ? { ...question, candidates } : [])),
  });
  if (takers.length === 0) return;
  const receipt = receiptFor(question.drop);
  deliver(receipt, question.paths, takers, false);
  update({ receipt });
}

/**
 * @param {Receipt} receipt
 * @param {Item} item
 */
export function giveUnused(receipt, item) {
  deliver(receipt, receipt.unused, [item], true);
  update(() => (receipt.unused = []));
}

/** @param {Receipt} receipt */
export function takeBack({ before }) {
  update(() => before.forEach((former, item) => Object.assign(item, former)));
  update({ receipt: undefined });
  convert([...before.keys()]);
}

export const dismissReceipt = () => update({ receipt: undefined });
