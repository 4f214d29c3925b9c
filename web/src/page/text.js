// Numbers and paths as the page writes and reads them.

const whole = new Intl.NumberFormat("en");
const rounded = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

/** @param {number} number */
export const formatCount = (number) => whole.format(number);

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
 * Reads a typed number: also a ratio such as 16:9 or 1/100, a percentage, and the wide characters of a Chinese keyboard.
 * @param {string} typed
 * @returns {number} NaN for anything else, such as 1,000, which is a thousand to some and one to others
 */
export function parseNumber(typed) {
  const text = typed.normalize("NFKC").replaceAll("。", ".").trim();
  /** @param {string} part */
  const plain = (part) =>
    /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i.test(part) && !/^\D?[1-9]\d{0,2},\d{3}$/.test(part) ? Number(part.replace(",", ".")) : NaN;
  if (text.endsWith("%")) return plain(text.slice(0, -1).trim()) / 100;
  const [above, below = "1", ...rest] = text.split(/\s*[:/]\s*/);
  return rest.length > 0 ? NaN : plain(above) / plain(below);
}

/**
 * "baseColor" as "Base color", and "uv0" as "UV 0".
 * @param {string} name
 */
export function spelledOut(name) {
  const words = name
    .replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`)
    .replaceAll("-", " ")
    .replace(/\d+$/, " $&");
  return (words.charAt(0).toUpperCase() + words.slice(1))
    .replace(/^(Uv|Png|Jpeg)\b/, (word) => word.toUpperCase())
    .replace(/^Webp$/, "WebP");
}

/** @param {string} path */
export const folderOf = (path) => path.slice(0, path.lastIndexOf("/") + 1);

/** @param {string} path with slashes of either kind, as a model may spell it */
export const baseName = (path) => path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);

/** @param {string} path */
export const stemOf = (path) => baseName(path).replace(/(?<=.)\.[^.]*$/, "");

/**
 * In lower case, with its dot.
 * @param {string} path
 */
export const extensionOf = (path) => baseName(path).slice(stemOf(path).length).toLowerCase();

/**
 * Whether a path is an input, or lies in it.
 * @param {string} path
 * @param {string} input a file, a folder or a zip
 */
export const liesIn = (path, input) => path === input || path.startsWith(`${input}/`);

/** @param {Blob[]} files */
export const totalSize = (files) => files.reduce((sum, file) => sum + file.size, 0);
