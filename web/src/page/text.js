// Numbers and names as the page writes them.

const whole = new Intl.NumberFormat("en");
const rounded = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

/** @param {number} number */
export const formatCount = (number) => whole.format(number);

/**
 * @param {number} number
 * @param {string} one
 */
export const counted = (number, one, many = `${one}s`) => `${formatCount(number)} ${number === 1 ? one : many}`;

/** @param {number} bytes */
export function formatBytes(bytes) {
  const step = [999.5, 999.5e3, 999.5e6].filter((limit) => bytes >= limit).length;
  return `${rounded.format(bytes / 1000 ** step)} ${["B", "kB", "MB", "GB"][step]}`;
}

/** @param {number[]} metres */
export function formatExtent(metres) {
  const longest = Math.max(...metres);
  /** @type {[number, string]} */
  const [factor, unit] = longest >= 1000 ? [0.001, "km"] : longest >= 1 ? [1, "m"] : longest >= 0.01 ? [100, "cm"] : [1000, "mm"];
  return `${metres.map((side) => rounded.format(side * factor)).join(" × ")} ${unit}`;
}

/**
 * "baseColor" as "Base color".
 * @param {string} name
 */
export function spelledOut(name) {
  const words = name.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`).replaceAll("-", " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** @param {string} path */
export const folderOf = (path) => path.slice(0, path.lastIndexOf("/") + 1);

/** @param {string} path with slashes of either kind, as a model may spell it */
export const baseName = (path) => path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {Blob[]} files */
export const totalSize = (files) => files.reduce((sum, file) => sum + file.size, 0);
