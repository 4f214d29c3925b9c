// Numbers with their nouns.

import { t } from "../locales/translate.js";

/** @typedef {(count: number) => string} Amount */

/** @type {Amount} */
export const trianglesText = (count) => (count === 1 ? t`1 triangle` : t`${count} triangles`);

/** @type {Amount} */
export const verticesText = (count) => (count === 1 ? t`1 vertex` : t`${count} vertices`);

/** @type {Amount} */
export const clipsText = (count) => (count === 1 ? t`1 clip` : t`${count} clips`);

/** @type {Amount} */
export const warningsText = (count) => (count === 1 ? t`1 warning` : t`${count} warnings`);

/** @type {Amount} */
export const changesText = (count) => (count === 1 ? t`1 option set` : t`${count} options set`);
