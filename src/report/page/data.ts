// Access to the tables that the program embeds in the page.

/** An array cell is a list of gene ids. */
export type Cell = number | string | number[] | null;
export type Row = Record<string, Cell | undefined>;
export type Columns = Record<string, Cell[]>;
export type Tables = Record<string, Columns | undefined>;

export function toRows(columns: Columns | undefined): Row[] {
  const entries = Object.entries(columns ?? {});
  const createRow = (index: number) => Object.fromEntries(entries.map(([name, cells]) => [name, cells[index]]));
  return (entries[0]?.[1] ?? []).map((_, index) => createRow(index));
}

/** Returns NaN if the cell is missing or not numeric. */
export function getNumber(row: Row | undefined, column: string): number {
  const cell = row?.[column];
  return typeof cell === "number" ? cell : Number.NaN;
}

export function getText(row: Row | undefined, column: string): string {
  return String(row?.[column] ?? "");
}

export function getGenes(row: Row | undefined, column = "genes"): number[] {
  const cell = row?.[column];
  return Array.isArray(cell) ? cell : [];
}

export function hasValue(row: Row | undefined, column: string): boolean {
  return getText(row, column) !== "";
}

export function removeDuplicates<T>(values: Iterable<T>): T[] {
  return [...new Set(values)];
}

export function computeSum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

function memoize<Key, Value>(computeValue: (key: Key) => Value): (key: Key) => Value {
  const cache = new Map<Key, Value>();
  return (key) => {
    if (!cache.has(key)) cache.set(key, computeValue(key));
    return cache.get(key) as Value;
  };
}

declare global {
  /** Defined by `driversweep plot`, which runs the script without a document. */
  var plotData: Tables | undefined;
}

const overview: Tables = globalThis.plotData ?? JSON.parse(document.getElementById("data")?.textContent ?? "{}");

/** Returns the rows of an overview table; empty if the page has no table `name`. */
export const getTable = memoize((name: string) => toRows(overview[name]));

export const runMetadata = getTable("about")[0];

/** Whether the results file has rows in `table`. */
export const hasResultsTable = (table: string) => getTable("contents").some((row) => row.table === table);

const packs = new Map(getTable("packs").map((row) => [getText(row, "name"), getText(row, "content")]));

/** Decompresses the pack `name`. Resolves to null if the page does not contain it. */
export const loadPack = memoize(async (name: string): Promise<Tables | null> => {
  const content = packs.get(name);
  if (content === undefined) return null;
  const bytes = Uint8Array.from(atob(content), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
});
