// Heat maps of a score over one or two swept coordinates.

import type { TopLevelSpec } from "vega-lite";
import { getNumber, getText, hasValue } from "../data";
import { type Child, createElement, createExplanation, createHeading } from "../dom";
import { type Figure, fitToWidth, renderFigure, tooltip } from "../figure";
import { formatNumber } from "../format";
import { changeScores, countScores, getLabel, primaryScores, type Score } from "../glossary";
import { colors } from "../palette";
import { describePoint, listCoordinateValues, type Point, selectSlice } from "../points";
import { getPointProvenance } from "../provenance";
import { createSwitcher } from "../view_state";

const formatAxes = (axes: string[]) => axes.map(getLabel).join("\u00a0×\u00a0");

function createHeatMapSpec(
  selectedPoint: Point,
  points: Point[],
  axes: string[],
  score: Score,
  width: number,
): TopLevelSpec {
  const [xName = "", yName = ""] = axes;
  const formatValue = (value: string) => value || "not set";
  const [xDomain = [], yDomain = []] = [xName, yName].map((name) =>
    listCoordinateValues(points, name).map(formatValue),
  );
  const scores = points.map(({ row }) => getNumber(row, score.column));
  const midpoint = (Math.min(...scores) + Math.max(...scores)) / 2;
  const values = points.map((point) => {
    const value = getNumber(point.row, score.column);
    const getCoordinate = (name: string) => formatValue(getText(point.coordinates, name));
    return {
      x: getCoordinate(xName),
      y: getCoordinate(yName),
      value,
      isSelected: point === selectedPoint,
      label: width / xDomain.length > 50 && yDomain.length <= 12 ? formatNumber(Number(value.toPrecision(3))) : "",
      labelColor: value > midpoint ? "black" : "white",
      tooltip: `${axes.map((name) => `${getLabel(name)} ${getCoordinate(name)}`).join(", ")}\n${score.label}: ${formatNumber(value)}`,
    };
  });
  const axis = { labelAngle: 0, labelOverlap: true, labelSeparation: 6, domain: false, ticks: false, labelPadding: 5 };
  return {
    ...fitToWidth(Math.min(width, 70 + 90 * Math.max(3, xDomain.length)), Math.min(300, 34 * yDomain.length)),
    data: { values },
    encoding: {
      x: { field: "x", type: "ordinal", title: getLabel(xName), scale: { domain: xDomain }, axis },
      y: {
        field: "y",
        type: "ordinal",
        title: getLabel(yName),
        scale: { domain: yDomain, reverse: true },
        axis: yName ? { ...axis, titleAngle: getLabel(yName).length > 1 ? -90 : 0, titlePadding: 12 } : null,
      },
      tooltip,
    },
    layer: [
      {
        mark: "rect",
        encoding: {
          color: {
            field: "value",
            type: "quantitative",
            title: null,
            scale: { scheme: "cividis" },
            legend: { gradientThickness: 10, tickCount: 3 },
          },
        },
      },
      {
        mark: { type: "text", fontSize: 11 },
        encoding: { text: { field: "label" }, fill: { field: "labelColor", scale: null } },
      },
      {
        transform: [{ filter: "datum.isSelected" }],
        mark: { type: "rect", filled: false, stroke: colors.vermilion, strokeWidth: 3 },
      },
    ],
  };
}

/** Returns one figure for each score that varies over `axes`. */
export function createHeatMaps(point: Point, axes: string[]): Figure[] {
  const cutAxes = axes.filter((name) => point.method.cutParameters.includes(name));
  const points = selectSlice(point, axes).filter(({ coordinates }) => cutAxes.every((name) => name in coordinates));
  return [...changeScores, ...primaryScores, ...countScores].flatMap((score) => {
    const scoredPoints = points.filter(({ row }) => hasValue(row, score.column));
    if (new Set(scoredPoints.map(({ row }) => row[score.column])).size < 2) return [];
    return {
      title: `${score.label} over ${formatAxes(axes)}`,
      caption: score.help,
      column: score.column,
      provenance: getPointProvenance(point, axes),
      createSpec: (width: number) => createHeatMapSpec(point, scoredPoints, axes, score, width),
    };
  });
}

/** Returns the pairs of swept coordinates in declaration order, the network last; or the only swept coordinate. */
export function listHeatMapAxes({ method, coordinates }: Point): string[][] {
  const parameterNames = method.sweptCoordinates.filter(
    (name) =>
      !["cohort", "network", method.sizeLimit].includes(name) &&
      (name in coordinates || !method.cutParameters.includes(name)),
  );
  const names = [...parameterNames, ...method.sweptCoordinates.filter((name) => name === "network")];
  if (names.length === 1) return [names];
  return names.flatMap((xName, index) => names.slice(index + 1).map((yName) => [xName, yName]));
}

export function renderHeatMaps(point: Point): Child {
  const options = listHeatMapAxes(point);
  const render = (axes: string[]) => {
    const figures = createHeatMaps(point, axes);
    const legend =
      figures.length > 0
        ? "The chosen point is outlined; scores that do not change are left out."
        : "No score changes.";
    return [
      createExplanation(`${describePoint(point, axes)}. ${legend}`),
      createElement("div.panels", figures.map(renderFigure)),
    ];
  };
  return (
    options.length > 0 && [
      createHeading("The effect of the settings", "heat-maps"),
      createSwitcher({ label: "Map", sectionId: "heat-maps", options, getLabel: formatAxes, render }),
    ]
  );
}
