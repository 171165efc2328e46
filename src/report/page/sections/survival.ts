// Kaplan-Meier curves of a point's most significant survival tests.

import type { TopLevelSpec } from "vega-lite";
import { cancerTypeCount } from "../cohort";
import { getNumber, getText, type Row, removeDuplicates } from "../data";
import type { Detail, Group } from "../detail";
import { type Child, createElement, createExplanation } from "../dom";
import { type Figure, fitToWidth, renderFigure, tooltip } from "../figure";
import { formatNumber, formatPercent, formatPValue, significanceLevel } from "../format";
import { colors } from "../palette";
import { getPointProvenance } from "../provenance";

function createCurveSpec(steps: Row[], test: Row | undefined, width: number): TopLevelSpec {
  const isHighRisk = (step: Row) => step.group === "high risk" || step.group === "altered";
  const getArmLabel = (step: Row) =>
    `${step.group} (${formatNumber(getNumber(test, isHighRisk(step) ? "patients_high" : "patients_low"))})`;
  const domain = removeDuplicates([...steps.filter(isHighRisk), ...steps].map(getArmLabel));
  const values = [
    ...domain.map((arm) => ({ arm, time: 0, survival: 1, tooltip: arm })),
    ...steps.map((step) => ({
      arm: getArmLabel(step),
      time: getNumber(step, "time"),
      survival: getNumber(step, "survival"),
      tooltip: `${step.group}: ${formatPercent(getNumber(step, "survival"))} at ${step.time}, ${step.at_risk} at risk`,
    })),
  ];
  return {
    ...fitToWidth(width, 190),
    data: { values },
    mark: { type: "line", interpolate: "step-after" },
    encoding: {
      x: {
        field: "time",
        type: "quantitative",
        title: "Time, in the unit of the survival table",
        axis: { tickCount: 5 },
      },
      y: {
        field: "survival",
        type: "quantitative",
        title: "Without an event",
        scale: { domain: [0, 1] },
        axis: { format: ".0%", tickCount: 5 },
      },
      color: { field: "arm", title: null, scale: { domain, range: [colors.vermilion, colors.blue] } },
      tooltip,
    },
  };
}

function createCurveFigures(group: Group): (Figure & { p: number })[] {
  const stepsByType = Map.groupBy(group.getRows("survival_curves"), (row) => getText(row, "cancer_type"));
  return [...stepsByType].map(([type, steps]) => {
    const test = group.getRows("survival").find((row) => row.cancer_type === type);
    const [p, q] = [getNumber(test, "p"), getNumber(test, "q")];
    return {
      p,
      title: `${group.title} in ${type === "all" ? "all patients" : type}`,
      caption: [
        test?.basis === "expression" && "Patients split by a risk score from expression. ",
        `Log-rank p = ${formatPValue(p)}; q = ${formatPValue(q)} after allowing for all tests, `,
        q <= significanceLevel ? createElement("strong", "which is significant.") : "which is not significant.",
      ],
      provenance: [...getPointProvenance(group.point), ["p (log-rank)", p], ["p (adjusted)", q]],
      createSpec: (width) => createCurveSpec(steps, test, width),
    };
  });
}

export function renderSurvivalCurves({ groups, groupNoun, getRows }: Detail): Child {
  const figures = groups.flatMap(createCurveFigures).sort((a, b) => a.p - b.p);
  return (
    figures.length > 0 && [
      createElement("h3", "Survival"),
      createExplanation(
        `Each ${groupNoun} was tested${cancerTypeCount > 1 ? " in each cancer type" : ""}. These are the Kaplan–Meier curves with the smallest p, `,
        "and the best of many tests looks striking by chance alone: go by q.",
        getRows("abridged").length > 0 &&
          " At this point the curves have only their larger steps; a report made with --where has them all.",
      ),
      createElement("div.panels", figures.map(renderFigure)),
    ]
  );
}
