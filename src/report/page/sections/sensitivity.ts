// The Sobol indices of each output.

import type { TopLevelSpec } from "vega-lite";
import { getNumber, getTable, getText, type Row, removeDuplicates } from "../data";
import { type Child, createElement, createExplanation } from "../dom";
import { type Figure, fitToWidth, renderFigure, tooltip } from "../figure";
import { formatPercent } from "../format";
import { changeScores, getLabel } from "../glossary";
import { colors } from "../palette";
import type { Point } from "../points";

function createSobolSpec(rows: Row[], width: number): TopLevelSpec {
  const kinds = ["alone", "with other settings"];
  const values = rows.flatMap((row) => {
    const parameter = getLabel(getText(row, "parameter"));
    const [firstOrderIndex, totalIndex] = [getNumber(row, "first_order"), getNumber(row, "total")];
    const fields = {
      parameter,
      tooltip: `${parameter}: ${formatPercent(firstOrderIndex)} alone, ${formatPercent(totalIndex)} in all`,
    };
    return [
      { ...fields, kind: kinds[0], start: 0, end: firstOrderIndex },
      { ...fields, kind: kinds[1], start: firstOrderIndex, end: totalIndex },
    ];
  });
  const domain = removeDuplicates(values.map(({ parameter }) => parameter));
  return {
    ...fitToWidth(width, 24 * domain.length),
    data: { values },
    mark: "bar",
    encoding: {
      x: {
        field: "start",
        type: "quantitative",
        title: null,
        scale: { domain: [0, 1] },
        axis: { format: ".0%", tickCount: 5 },
      },
      x2: { field: "end" },
      y: { field: "parameter", type: "nominal", title: null, scale: { domain, paddingInner: 0.25 } },
      color: { field: "kind", title: null, scale: { domain: kinds, range: [colors.blue, colors.skyBlue] } },
      tooltip,
    },
  };
}

/** Returns one figure for each output, the changes from the baseline first. Empty unless two coordinates are swept. */
export function createVarianceFigures({ method, coordinates }: Point): Figure[] {
  const rows = getTable("sensitivity").filter((row) => row.method === method.name && row.cohort === coordinates.cohort);
  if (new Set(rows.map((row) => row.parameter)).size < 2) return [];
  const findChangeScore = (output: string) => changeScores.find(({ column }) => column === output);
  return [...Map.groupBy(rows, (row) => getText(row, "output"))]
    .sort(([a], [b]) => Number(!findChangeScore(a)) - Number(!findChangeScore(b)))
    .map(([output, outputRows]) => ({
      title: `Variance: ${getLabel(output)}`,
      column: output,
      caption: findChangeScore(output)?.help,
      provenance: [
        ["method", method.title],
        ["cohort", getText(coordinates, "cohort")],
      ],
      createSpec: (width) => createSobolSpec(outputRows, width),
    }));
}

export function renderVarianceShares(point: Point): Child {
  const { title, cutParameters, sweptCoordinates } = point.method;
  const sweptCut = cutParameters.find((name) => sweptCoordinates.includes(name));
  const figures = createVarianceFigures(point);
  return (
    figures.length > 0 && [
      createElement("h3", "What explains the spread of each output?"),
      createExplanation(
        `The share of each output's variance, over all of ${title}'s points, that each setting explains (Sobol indices). `,
        sweptCut &&
          `${getLabel(sweptCut)} sets how many genes are chosen, so it often leads here. Findings holds it fixed, and asks which other setting replaces those genes.`,
      ),
      createElement("div.panels.narrow", figures.map(renderFigure)),
    ]
  );
}
