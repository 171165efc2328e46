// Histograms of the null distributions, with the observed values.

import type { TopLevelSpec } from "vega-lite";
import { getNumber, getText, hasValue, type Row } from "../data";
import type { Detail } from "../detail";
import { type Child, createElement, createExplanation, createHeading } from "../dom";
import { createAxis, type Figure, fitToWidth, renderFigure, tooltip } from "../figure";
import { formatCount, formatNumber, formatPValue, significanceLevel } from "../format";
import { getLabel, randomizations } from "../glossary";
import { colors } from "../palette";
import { getPointProvenance, type Provenance } from "../provenance";
import { renderPValue } from "../table";
import { createSwitcher } from "../view_state";

const isGroupTest = (test: Row) => hasValue(test, "module") || hasValue(test, "rank");
const getGroupNumber = (test: Row) => getText(test, "module") || getText(test, "rank");

const statisticLabels = new Map([
  ["exclusivity", "Exclusivity (z-score)"],
  ["stratified_exclusivity", "Exclusivity (log Bayes factor)"],
  ["coverage_without_top", "Coverage without the top gene"],
  ["correlation", "Correlation"],
  ["best_correlation", "Best correlation of any pair"],
]);

function createHistogramSpec(bins: Row[], markedTests: Row[], title: string, width: number): TopLevelSpec {
  const bars = bins.map((bin) => ({
    ...bin,
    to: getNumber(bin, "from") + getNumber(bin, "width"),
    zero: 0,
    tooltip: formatCount(getNumber(bin, "replicates"), "replicate"),
  }));
  const markers = markedTests.map((test, index) => {
    const name = isGroupTest(test) ? `#${getGroupNumber(test)}` : "observed";
    const observed = getNumber(test, "observed");
    const tooltipText = `${name}: ${formatNumber(observed)}\np = ${formatPValue(getNumber(test, "p"))}`;
    return { from: observed, name, labelOffset: -7 - 11 * index, tooltip: tooltipText };
  });
  const x = {
    field: "from",
    type: "quantitative",
    title,
    scale: { zero: false, padding: 24 },
    axis: { ...createAxis(markers.map(({ from }) => from)), grid: false },
  } as const;
  return {
    ...fitToWidth(width, 140),
    layer: [
      {
        data: { values: bars },
        mark: { type: "rect", color: colors.gray },
        encoding: {
          x,
          x2: { field: "to" },
          y2: { field: "zero" },
          tooltip,
          y: { field: "replicates", type: "quantitative", title: "Replicates", axis: { tickCount: 3, tickMinStep: 1 } },
        },
      },
      { data: { values: markers }, mark: { type: "rule", color: colors.vermilion, size: 2 }, encoding: { x, tooltip } },
      {
        data: { values: markers },
        mark: { type: "text", color: colors.text, fontSize: 11, dy: { expr: "datum.labelOffset" } },
        encoding: { x, y: { value: 0 }, text: { field: "name" } },
      },
    ],
  };
}

/** `tests` share one null model, and are compared with the replicates' values in `column`. */
function createHistogram({ getRows, groupNoun, point }: Detail, column: string, tests: Row[]): Figure[] {
  const markedTests = tests.toSorted((a, b) => getNumber(b, "observed") - getNumber(a, "observed")).slice(0, 3);
  const [test] = markedTests;
  const bins = getRows("null_histograms").filter((bin) => bin.null_model === test?.null_model && bin.column === column);
  if (!test || bins.length === 0) return [];
  const statistic = getText(test, "statistic");
  const label =
    statisticLabels.get(statistic) ??
    (point.method.cutParameters.includes(statistic) ? `The cut ${getLabel(statistic)}` : getLabel(statistic));
  const significantCount = tests.filter((row) => getNumber(row, "p") <= significanceLevel).length;
  const caption = isGroupTest(test)
    ? `Against the best ${groupNoun} of each replicate; the strongest three are drawn. ${significantCount} of ${tests.length} have p ≤ ${significanceLevel}.`
    : () => [
        `Observed ${formatNumber(getNumber(test, "observed"))}; replicates' mean ${formatNumber(getNumber(test, "null_mean"))}; p = `,
        renderPValue(getNumber(test, "p")),
      ];
  const provenance: Provenance = [
    ...getPointProvenance(point),
    ["null_model", getText(test, "null_model")],
    ...markedTests.map((row): Provenance[0] => [
      `p (${isGroupTest(row) ? `${groupNoun} ${getGroupNumber(row)}` : "point"})`,
      getNumber(row, "p"),
    ]),
  ];
  const createSpec = (width: number) => createHistogramSpec(bins, markedTests, label, width);
  return [{ title: isGroupTest(test) ? `Each ${groupNoun}` : label, caption, column, provenance, createSpec }];
}

/** Returns the histogram of the modules or pairs, then those of the point's scores. */
export function createNullHistograms(detail: Detail, nullModel: string): Figure[] {
  const tests = detail.getRows("significance").filter((test) => test.null_model === nullModel);
  const groupTests = Map.groupBy(tests.filter(isGroupTest), (test) => `best_${test.statistic}`);
  const pointTests = tests.filter((test) => !isGroupTest(test) && !groupTests.has(getText(test, "statistic")));
  return [
    ...[...groupTests].flatMap(([column, rows]) => createHistogram(detail, column, rows)),
    ...pointTests.flatMap((test) => createHistogram(detail, getText(test, "statistic"), [test])),
  ];
}

export function renderNullDistributions(detail: Detail): Child {
  const render = (nullModel: string) => [
    createExplanation(
      `The search ran again on data with ${randomizations.get(nullModel)?.description}. `,
      "Grey bars are those replicates; a line far to their right is unlikely under that null model. ",
      randomizations.get(nullModel)?.caveat,
    ),
    createElement("div.panels.narrow", createNullHistograms(detail, nullModel).map(renderFigure)),
  ];
  return (
    detail.nullModels.length > 0 && [
      createHeading("Against the null models", "null-models"),
      createSwitcher({ label: "Null model", sectionId: "null-models", options: detail.nullModels, getLabel, render }),
    ]
  );
}
