import { readdirSync } from "node:fs";
import { join, relative } from "node:path";

/**
 * The paths of all files in and below a folder, sorted and with forward slashes.
 * @param {string} folder
 */
export function filesIn(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.map((entry) => relative(folder, join(entry.parentPath, entry.name)).replaceAll("\\", "/")).sort();
}
