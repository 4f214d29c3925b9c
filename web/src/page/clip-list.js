// The `clip` option as a table: a row for each clip of the output, and one for each source clip that is left out.

/** @typedef {{ name: string, seconds: number }} Clip */

/** @typedef {{ source: Clip, kept: boolean, name: string, from?: number, to?: number }} Row */

/**
 * @param {Clip[]} clips of the source
 * @param {string[] | undefined} option as `optionOf` gives it
 * @returns {Row[]}
 */
export function rowsOf(clips, option) {
  const entries = (option ?? []).map((entry) => /^([^=]*)=(.*)@([^@:]*):([^@:]*)$/s.exec(entry) ?? /^([^=]*)=(.*)$/s.exec(entry) ?? []);
  const bySource = Map.groupBy(entries, (entry) => entry[2]);
  /** @param {string} [text] */
  const time = (text) => (text ? Number(text) : undefined);
  return clips.flatMap((source) => {
    const rows = bySource.get(source.name)?.map(([, name, , from, to]) => ({ source, kept: true, name, from: time(from), to: time(to) }));
    return rows ?? [{ source, kept: !option, name: source.name }];
  });
}

/**
 * @param {Row[]} rows
 * @returns {string[] | undefined} nothing when the rows change nothing
 */
export function optionOf(rows) {
  const isWhole = (/** @type {Row} */ { from, to }) => from === undefined && to === undefined;
  if (rows.every((row) => row.kept && isWhole(row) && row.name === row.source.name)) return undefined;
  return rows
    .filter(({ kept }) => kept)
    .map((row) => {
      const { name, source, from = "", to = "" } = row;
      // A source with an @ in its name needs a range after it, even an empty one.
      return `${name.replaceAll("=", "_") || "clip"}=${source.name}${isWhole(row) && !source.name.includes("@") ? "" : `@${from}:${to}`}`;
    });
}

/**
 * Cuts a row in two at its middle.
 * @param {Row[]} rows
 * @param {Row} row
 */
export function split(rows, row) {
  const middle = Number((((row.from ?? 0) + (row.to ?? row.source.seconds)) / 2).toFixed(3));
  let number = 2;
  while (rows.some(({ name }) => name === `${row.name}_${number}`)) number++;
  return rows.flatMap((other) =>
    other === row
      ? [
          { ...row, to: middle },
          { ...row, name: `${row.name}_${number}`, from: middle },
        ]
      : other,
  );
}
