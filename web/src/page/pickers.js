// The file inputs in index.html.

/** @param {"files" | "folder" | "image"} id */
export const picker = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/**
 * Takes the chosen files out of an input, so that choosing the same ones again counts as a change.
 * @param {HTMLInputElement} input
 */
export function takeFiles(input) {
  const files = [...(input.files ?? [])];
  input.value = "";
  return files;
}

/** @param {(file: File) => void} use */
export function chooseImage(use) {
  const input = picker("image");
  input.onchange = () => takeFiles(input).forEach(use);
  input.click();
}
