// The input audit and the checksums.

import { getTable, getText, type Row } from "../data";
import { type Child, createCollapsible, createElement, createExplanation } from "../dom";
import { createNumberColumn, createTextColumn, renderTable } from "../table";

function renderItem(row: Row): Child {
  return row.warning === 1 ? createElement("strong", `⚠ ${getText(row, "item")}`) : getText(row, "item");
}

export function renderInputs(): Child {
  const auditColumns = [
    createTextColumn("Input", "input", true),
    createNumberColumn("Count", "count"),
    { ...createTextColumn("Of what", "item", true), render: renderItem },
    createTextColumn("Examples", "examples", true),
  ];
  const digestColumns = [createTextColumn("Input", "key"), createTextColumn("SHA-256", "sha256")];
  return [
    createExplanation(
      "This page names no patient. A file goes by its key in the sweep file, and cells that were dropped are not quoted. ",
      createElement("code", "driversweep inspect"),
      " prints both.",
    ),
    renderTable({
      title: "What was read and what was dropped",
      rows: getTable("audit"),
      columns: auditColumns,
      initialRowCount: 20,
    }),
    getTable("digests").length > 0 &&
      createCollapsible("Checksums of the input files", () =>
        renderTable({ title: "Input files", rows: getTable("digests"), columns: digestColumns }),
      ),
  ];
}
