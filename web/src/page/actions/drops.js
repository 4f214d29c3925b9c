// Takes a drop: its models join the list, and its other files go to the models that they are for.

import { Batch } from "../../engine/batch.js";
import { layOut } from "../../engine/paths.js";
import { Problem, say, textOf } from "../../engine/text.js";
import { formatByName, newItem } from "../item.js";
import { MODEL_SPECS, pick } from "../options.js";
import { state, update } from "../store.js";
import { baseName, extensionOf, liesIn, stemOf } from "../text.js";
import { replace } from "./list.js";
import { handOut, offerToEarlier } from "./side-files.js";

/** @import { Options } from "../../api.js" */
/** @import { Model } from "../../engine/batch.js" */
/** @import { Turn } from "../../engine/pool.js" */
/** @import { Drop, Item } from "../state.js" */

/** @param {(turn: Turn) => Promise<void>} sort */
async function opening(sort) {
  const work = new AbortController();
  update({ problem: undefined, remark: undefined, receipt: undefined });
  update(({ openings }) => openings.add(work));
  const end = () => update(({ openings }) => openings.delete(work));
  work.signal.addEventListener("abort", end);
  try {
    await sort({ signal: work.signal, urgent: true });
  } catch (error) {
    if (!work.signal.aborted) update({ problem: textOf(error) });
  } finally {
    end();
  }
}

export const cancelOpenings = () => state.openings.forEach((work) => work.abort());

/** @param {Iterable<[string, File]> | Promise<Iterable<[string, File]>>} entries */
export const addFiles = (entries) =>
  opening(async (turn) => {
    const { remembered } = state.settings;
    const files = layOut(await entries);
    const { drop, models, strangers } = await sort(new Batch(files), remembered, turn);
    if (models.length === 0) {
      if (files.size === 0 || !state.selected) throw new Problem(noModelIn([...files.keys()]));
      return handOut(drop, turn);
    }
    const earlier = state.items;
    const items = itemsOf(models, drop, () => ({ options: remembered, inherited: remembered }));
    // Nothing is said of a README in a folder either; but what was picked by hand deserves a word.
    if (strangers.length > 0) update({ receipt: { drop, deliveries: [], unused: strangers, before: new Map() } });
    replace(takeOverFailed(items), items);
    void offerToEarlier(drop, items, earlier);
  });

/** @param {string[]} paths */
const noModelIn = (paths) =>
  paths.length === 1
    ? say`${paths[0]} is no model that meshferry reads. Add textures and other side files together with their model, or after it.`
    : say`No model was found in ${String(paths.length)} files. Add textures and other side files together with their model, or after it.`;

/**
 * Finds the models. The core takes any file that is named to it for one, so a loose file with an unknown extension is
 * first shown to it as part of a folder, where only its content counts.
 * @param {Batch} whole
 * @param {Options} options
 * @param {Turn} turn
 * @returns {Promise<{ drop: Drop, models: Model[], strangers: string[] }>}
 */
async function sort(whole, options, turn) {
  /** @param {Batch} batch */
  const modelsOf = async (batch) => (await batch.models(options, turn)).filter(({ sources }) => sources.length > 0);
  let batch = whole;
  let models = await modelsOf(batch);
  const inputs = new Set(whole.inputs);
  const doubtful = new Set(models.flatMap(({ sources }) => sources).filter((path) => inputs.has(path) && !formatByName(path)));
  if (doubtful.size > 0) {
    const known = await modelsOf(new Batch(new Map([...whole.files].filter(([path]) => doubtful.has(path))), ["."]));
    for (const path of known.flatMap(({ sources }) => sources)) doubtful.delete(path);
  }
  if (doubtful.size > 0) {
    batch = new Batch(
      whole.files,
      whole.inputs.filter((input) => !doubtful.has(input)),
    );
    models = batch.inputs.length > 0 ? await modelsOf(batch) : [];
  }
  const [first] = batch.inputs;
  const root = batch.inputs.length !== 1 ? "" : !batch.files.has(first) ? first : extensionOf(first) === ".zip" ? stemOf(first) : "";
  return { drop: { batch: models.length > 0 ? batch : whole, root }, models, strangers: [...doubtful] };
}

/**
 * @param {Model[]} models
 * @param {Drop} drop
 * @param {(model: Model) => Partial<Item>} others
 */
function itemsOf(models, drop, others) {
  const given = models.length > 1 ? undefined : drop.batch.inputs.filter((input) => !models[0].sources.some((path) => liesIn(path, input)));
  return models.map((model) => newItem(model, drop, { given, ...others(model) }));
}

/**
 * A file that is added again, as after a repair, takes the place and the options of its failed row.
 * @param {Item[]} items
 * @returns {Item[]} the rows that go
 */
function takeOverFailed(items) {
  const failed = state.items.filter(({ status, parts }) => status === "failed" && parts.length === 0);
  const byName = Map.groupBy(failed, ({ model }) => baseName(model.sources[0]));
  return items.flatMap((item) => {
    const [source] = item.model.sources;
    const namesakes = byName.get(baseName(source)) ?? [];
    const same = namesakes.find(({ model }) => model.sources[0] === source);
    // Without a folder, a name must be that of one row only.
    const former = same ?? (namesakes.length === 1 && !source.includes("/") ? namesakes[0] : undefined);
    if (!former) return [];
    const file = item.batch.files.get(source);
    Object.assign(item, {
      options: pick(MODEL_SPECS, { ...former.options, texture: undefined }),
      inherited: former.inherited,
      roles: former.roles,
    });
    // A lone file goes back among the side files that it first came with.
    if (file && item.batch.files.size === 1 && former.batch.files.has(former.model.sources[0])) {
      const batch = new Batch(new Map(former.batch.files).set(former.model.sources[0], file), former.batch.inputs);
      Object.assign(item, {
        batch,
        model: former.model,
        drop: former.drop,
        given: former.given,
        chosen: former.chosen,
        options: former.options,
      });
    }
    return [former];
  });
}

/**
 * Lists a drop's models again, since the paths in its zips change with their encoding.
 * @param {Item} item
 * @param {string | undefined} zipEncoding
 */
export const reopen = ({ drop }, zipEncoding) =>
  opening(async (turn) => {
    const { models } = await sort(drop.batch, { zipEncoding }, turn);
    const former = state.items.filter((item) => item.drop === drop);
    if (former.length === 0 || models.length === 0) return;
    const bySource = new Map(former.map((item) => [item.model.sources[0], item]));
    const items = itemsOf(models, drop, ({ sources }) => {
      const { options, inherited } = bySource.get(sources[0]) ?? former[0];
      return { options: pick(MODEL_SPECS, { ...options, texture: undefined, column: undefined, zipEncoding }), inherited };
    });
    replace(former, items);
  });
