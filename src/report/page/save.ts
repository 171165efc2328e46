// Downloads of figures and tables.

import { createElement } from "./dom";
import type { Provenance } from "./provenance";

const mediaTypes = { svg: "image/svg+xml", tsv: "text/tab-separated-values" };
const maxFileStemLength = 120;

/** The file name consists of `title` and the coordinates in `provenance`. */
export function saveFile(title: string, provenance: Provenance, extension: "svg" | "tsv", content: string): void {
  const coordinates = provenance.filter(([name]) => !name.startsWith("p ("));
  const description = [title, ...coordinates.flatMap(([name, value]) => (name === "method" ? value : [name, value]))];
  const tokens =
    description
      .join(" ")
      .toLowerCase()
      .match(/[\p{L}\p{N}]+(\.\p{N}+)?/gu) ?? [];
  const link = createElement("a");
  link.download = `${tokens.join("-").slice(0, maxFileStemLength)}.${extension}`;
  link.href = URL.createObjectURL(new Blob([content], { type: mediaTypes[extension] }));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Prefixes an apostrophe to text that a spreadsheet would evaluate as a formula. */
function escapeCell(cell: string | number): string {
  if (typeof cell === "number") return Number.isNaN(cell) ? "" : String(cell);
  const text = /^\s*[=+\-@]/.test(cell) ? `'${cell}` : cell;
  return /["\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** Each entry of `provenance` becomes a leading column. */
export function saveTable(title: string, provenance: Provenance, header: string[], rows: (string | number)[][]): void {
  const lines = [
    [...provenance.map(([name]) => name), ...header],
    ...rows.map((cells) => [...provenance.map(([, value]) => value), ...cells]),
  ];
  saveFile(title, provenance, "tsv", lines.map((cells) => `${cells.map(escapeCell).join("\t")}\n`).join(""));
}
