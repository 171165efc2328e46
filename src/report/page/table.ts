// A sortable table with a TSV download, and factories for its columns.

import { getNumber, getText, type Row } from "./data";
import { type Child, createButton, createElement, createLink, setChildren } from "./dom";
import { formatCount, formatNumber, formatPercent, formatPValue, significanceLevel } from "./format";
import type { Provenance } from "./provenance";
import { saveTable } from "./save";

export interface Column<T> {
  label: string;
  help?: string;
  /** Returns the value that is sorted and saved. NaN and "" are empty cells. */
  getValue: (row: T) => string | number;
  render?: (row: T) => Child;
  isWide?: boolean;
}

export function createTextColumn(label: string, name: string, isWide = false): Column<Row> {
  return { label, isWide, getValue: (row) => getText(row, name) };
}

export function createNumberColumn(label: string, name: string, help?: string): Column<Row> {
  return { label, help, getValue: (row) => getNumber(row, name) };
}

export function createPercentColumn<T>(label: string, help: string, getValue: (row: T) => number): Column<T> {
  return { label, help, getValue, render: (row) => formatPercent(getValue(row)) };
}

const minDisplayedP = 1e-10;

/** Highlights `p` if it is at most `level`. */
export function renderPValue(p: number, level = significanceLevel): Child {
  const text = p < minDisplayedP ? `<\u00a0${minDisplayedP}` : formatPValue(p, level);
  return p <= level ? createElement("span.significant", text) : text;
}

export function createPValueColumn<T>(label: string, help: string, getValue: (row: T) => number): Column<T> {
  return { label, help, getValue, render: (row) => renderPValue(getValue(row)) };
}

const isEmptyCell = (cell: string | number) => cell === "" || Number.isNaN(cell);
const collator = new Intl.Collator("en", { numeric: true });

/** `direction` is 1 or -1. Empty cells are last in either direction. */
function sortRows<T>(rows: T[], column: Column<T>, direction: number): T[] {
  const keyedRows = rows.map((row) => ({ row, key: column.getValue(row) }));
  keyedRows.sort(({ key: a }, { key: b }) => {
    if (isEmptyCell(a) || isEmptyCell(b)) return Number(isEmptyCell(a)) - Number(isEmptyCell(b));
    return direction * (typeof a === "number" && typeof b === "number" ? a - b : collator.compare(`${a}`, `${b}`));
  });
  return keyedRows.map(({ row }) => row);
}

function createCell<T>(row: T, column: Column<T>): HTMLElement {
  const value = column.getValue(row);
  const content = column.render?.(row) ?? (typeof value === "number" ? formatNumber(value) : value);
  return createElement(column.isWide ? "td.wide" : typeof value === "number" ? "td.number" : "td", content);
}

function createHeaderCell<T>(column: Column<T>, isNumeric: boolean, onSort: (direction: number) => void): HTMLElement {
  const cell = createElement(isNumeric ? "th.number" : "th");
  const toggleSort = () => {
    const isAscending = cell.getAttribute("aria-sort") !== "ascending";
    for (const sibling of cell.parentElement?.children ?? []) sibling.removeAttribute("aria-sort");
    cell.setAttribute("aria-sort", isAscending ? "ascending" : "descending");
    onSort(isAscending ? 1 : -1);
  };
  cell.append(createLink(column.label, toggleSort));
  cell.title = column.help ?? "";
  return cell;
}

function renderLegend<T>(columns: Column<T>[]): Child {
  const definitions = columns
    .filter((column) => column.help)
    .map(({ label, help }) => [createElement("dt", label), createElement("dd", help)]);
  return (
    definitions.length > 0 &&
    createElement("details.legend", createElement("summary", "What the columns mean"), createElement("dl", definitions))
  );
}

interface TableDefinition<T> {
  title: string;
  rows: T[];
  columns: Column<T>[];
  provenance?: Provenance;
  initialRowCount?: number;
}

/** Omits columns without a value. Returns null if there are no rows. */
export function renderTable<T>(definition: TableDefinition<T>): Child {
  const { title, rows, provenance = [], initialRowCount = 12 } = definition;
  if (rows.length === 0) return null;
  const columns = definition.columns.filter((column) => rows.some((row) => !isEmptyCell(column.getValue(row))));
  let sortedRows = rows;
  let visibleRowCount = rows.length <= initialRowCount + 3 ? rows.length : initialRowCount;
  const body = createElement("tbody");
  const pagination = createElement("p.pagination");

  function renderBody(): void {
    const createRow = (row: T) => createElement("tr", ...columns.map((column) => createCell(row, column)));
    setChildren(body, sortedRows.slice(0, visibleRowCount).map(createRow));
    const showMoreRows = () => {
      visibleRowCount *= 4;
      renderBody();
    };
    setChildren(
      pagination,
      visibleRowCount < rows.length && [
        `${visibleRowCount} of ${formatCount(rows.length, "row")} `,
        createButton("Show more", showMoreRows),
      ],
    );
  }

  const headerCells = columns.map((column) =>
    createHeaderCell(column, !column.isWide && typeof column.getValue(rows[0] as T) === "number", (direction) => {
      sortedRows = sortRows(rows, column, direction);
      renderBody();
    }),
  );
  const saveButton = createButton("Save TSV", () => {
    const header = columns.map(({ label }) => label);
    const cells = sortedRows.map((row) => columns.map(({ getValue }) => getValue(row)));
    saveTable(title, provenance, header, cells);
  });
  renderBody();
  const table = createElement("table", createElement("thead", createElement("tr", headerCells)), body);
  return createElement(
    "div.table",
    createElement("header", createElement("h4", title), saveButton),
    createElement("div.scroll", table),
    pagination,
    renderLegend(columns),
  );
}
