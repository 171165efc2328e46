// The loss curves and matrix weights of a method's random starts.

import type { TopLevelSpec } from "vega-lite";
import { computeSum, getNumber, getText, type Row, type Tables, toRows } from "../data";
import { type Child, createElement } from "../dom";
import { fitToWidth, renderFigure, tooltip } from "../figure";
import { formatNumber } from "../format";
import { matchesPoint, type Point } from "../points";
import { getPointProvenance } from "../provenance";
import { renderTable } from "../table";

function createLossSpec(rows: Row[], width: number): TopLevelSpec {
  const values = rows.map(({ start, epoch, loss }) => ({
    start,
    epoch,
    loss,
    tooltip: `Start ${start}, epoch ${epoch}: ${formatNumber(Number(loss))}`,
  }));
  return {
    ...fitToWidth(width),
    data: { values },
    mark: { type: "line", strokeWidth: 1, opacity: 0.6 },
    encoding: {
      x: { field: "epoch", type: "quantitative", title: "Epoch", axis: { tickCount: 5 } },
      y: { field: "loss", type: "quantitative", title: "Loss", scale: { zero: false } },
      detail: { field: "start" },
      tooltip,
    },
  };
}

export function renderTraining(point: Point, tables: Tables | null): Child {
  const [lossRows = [], weightRows = []] = [tables?.losses, tables?.matrix_weights].map((table) =>
    toRows(table).filter((row) => matchesPoint(row, point)),
  );
  const computeMean = (rows: Row[], column: string) =>
    computeSum(rows.map((row) => getNumber(row, column))) / rows.length;
  const provenance = getPointProvenance(point);
  return (
    lossRows.length > 0 && [
      createElement("h3", "Training of the model"),
      createElement(
        "div.panels",
        renderFigure({
          title: "Loss curves",
          caption: "One line for each random start. Lines that level off at about the same loss have converged.",
          provenance,
          createSpec: (width) => createLossSpec(lossRows, width),
        }),
        renderTable({
          title: "Matrices, averaged over the starts",
          provenance,
          rows: [...Map.groupBy(weightRows, (row) => getText(row, "matrix")).values()],
          columns: [
            { label: "Matrix", getValue: (rows) => getText(rows[0], "matrix") },
            { label: "Loss", getValue: (rows) => computeMean(rows, "loss") },
            {
              label: "Weight",
              help: "A matrix that is reconstructed poorly counts less.",
              getValue: (rows) => computeMean(rows, "weight"),
            },
          ],
        }),
      ),
    ]
  );
}
