import { say, textOf } from "../../engine/text.js";
import { saveAll, saveOne } from "../download.js";
import { namesAmong, outputsOf } from "../item.js";
import { state, update } from "../store.js";
import { settled } from "./conversions.js";

/** @import { Item } from "../state.js" */

/**
 * Saves once the models match their options: leaving a field starts a conversion just before the click arrives.
 * @param {Item | "all"} wish
 * @param {Item[]} items
 * @param {(done: Item[]) => Promise<void>} save
 */
async function whenReady(wish, items, save) {
  if (state.saving.has(wish)) return;
  update(({ saving }) => saving.add(wish));
  try {
    await settled(items);
    const done = items.filter(({ status }) => status === "done");
    if (state.saving.has(wish) && done.length > 0) await save(done);
  } catch (error) {
    update({ problem: textOf(error) });
  } finally {
    update(({ saving }) => saving.delete(wish));
  }
}

/** @param {Item} item */
export const downloadOne = (item) => whenReady(item, [item], () => saveOne({ name: item.model.name, outputs: outputsOf(item) }));

export function downloadAll() {
  const { items } = state;
  return whenReady("all", items, async (done) => {
    const nameOf = namesAmong(items);
    await saveAll(done.map((item) => ({ name: nameOf(item), outputs: outputsOf(item) })));
    const remark = say`The zip has ${String(done.length)} of the ${String(items.length)} models. The others failed or were cancelled.`;
    update({ remark: done.length < items.length ? remark : undefined });
  });
}
