// Scores against the number of selected genes, and ROC curves, for each method and network.

import type { TopLevelSpec } from "vega-lite";
import { getNumber, getText, hasValue, type Row, removeDuplicates, type Tables, toRows } from "../data";
import { type Child, createElement, createExplanation, createHeading } from "../dom";
import { createAxis, type Figure, fitToWidth, renderFigure, tooltip } from "../figure";
import { formatNumber, formatPercent } from "../format";
import { getLabel, moduleCountScore, primaryScores, type Score } from "../glossary";
import { categoryColors, colors } from "../palette";
import {
  describeCoordinates,
  describePoint,
  findCounterparts,
  formatNetwork,
  type Method,
  matchesPoint,
  type Point,
  selectSlice,
} from "../points";
import type { Provenance } from "../provenance";
import { type Column, createNumberColumn, renderTable } from "../table";
import { createSwitcher } from "../view_state";

interface Vertex {
  series: string;
  /** If true, it belongs to the frequency baseline of `series`. */
  isBaseline: boolean;
  x: number;
  y: number;
  tooltip: string;
}

const baselineLabel = "frequency alone";
const shapes = ["circle", "square", "triangle-up", "diamond", "cross", "triangle-down"];

/** Colors repeat when `allSeries` exceeds the palette, so each series also has a shape. */
function createLineSpec(
  vertices: Vertex[],
  allSeries: string[],
  axisTitles: [string, string],
  width: number,
): TopLevelSpec {
  const drawnSeries = allSeries.filter((name) => vertices.some(({ series }) => series === name));
  const domain = [...drawnSeries, ...(vertices.some(({ isBaseline }) => isBaseline) ? [baselineLabel] : [])];
  const createScale = (seriesValues: string[], baselineValue: string) => ({
    domain,
    range: domain.map((name) => seriesValues[allSeries.indexOf(name) % seriesValues.length] ?? baselineValue),
  });
  const legendEncoding = {
    field: "legendLabel",
    title: null,
    legend: { columns: width < 600 ? 1 : 3, symbolOpacity: 1 },
  };
  return {
    ...fitToWidth(width),
    data: {
      values: vertices.map((vertex) => ({ ...vertex, legendLabel: vertex.isBaseline ? baselineLabel : vertex.series })),
    },
    encoding: {
      x: { field: "x", type: "quantitative", title: axisTitles[0], axis: { tickCount: 5 } },
      y: {
        field: "y",
        type: "quantitative",
        title: axisTitles[1],
        scale: { zero: false, padding: 8 },
        axis: createAxis(vertices.map(({ y }) => y)),
      },
      color: { ...legendEncoding, scale: createScale(categoryColors.slice(0, -1), colors.gray) },
    },
    layer: [
      {
        mark: { type: "line", strokeWidth: 1.5, strokeDash: { expr: "datum.isBaseline ? [5, 3] : [1, 0]" } },
        encoding: { detail: { field: "series" } },
      },
      {
        mark: { type: "point", filled: true, size: 40, opacity: 1 },
        encoding: { shape: { ...legendEncoding, scale: createScale(shapes, "M-1,-.25H1V.25H-1Z") }, tooltip },
      },
    ],
  };
}

const formatSeriesName = ({ title }: Method, network: string) => [title, network].filter(Boolean).join(", ");
const getSeriesName = ({ method, coordinates }: Point) => formatSeriesName(method, getText(coordinates, "network"));
const listFreeCoordinates = ({ method }: Point) => ["network", ...method.cutParameters];

function createScoreFigure(points: Point[], score: Score, provenance: Provenance): Figure[] {
  const createVertices = (point: Point, column: string, isBaseline: boolean): Vertex[] => {
    const [x, y] = [getNumber(point.row, "genes"), getNumber(point.row, column)];
    const heading = isBaseline ? `${baselineLabel}, for ${point.method.title}` : point.method.title;
    const tooltipText = `${heading}\n${describeCoordinates(point)}\n${x} genes: ${formatNumber(y)}`;
    return hasValue(point.row, column)
      ? [{ series: getSeriesName(point), isBaseline, x, y, tooltip: tooltipText }]
      : [];
  };
  if (points.filter(({ row }) => hasValue(row, score.column)).length < 2) return [];
  const vertices = points.flatMap((point) => [
    ...createVertices(point, score.column, false),
    ...createVertices(point, score.baselineColumn ?? "", true),
  ]);
  const allSeries = removeDuplicates(points.map(getSeriesName));
  return [
    {
      title: `${score.label} by genes chosen`,
      caption: [
        score.help,
        score.baselineColumn && " Grey: as many of the most frequently altered genes that each method could choose.",
      ],
      column: score.column,
      provenance,
      createSpec: (width) => createLineSpec(vertices, allSeries, ["Genes chosen", score.label], width),
    },
  ];
}

function createRocFigure(
  rows: Row[],
  findMethod: (row: Row) => Method,
  allSeries: string[],
  provenance: Provenance,
): Figure {
  const maxFrequency = getNumber(rows[0], "max_frequency");
  const createVertices = (row: Row, isBaseline: boolean): Vertex[] => {
    const suffix = isBaseline ? "_by_frequency" : "";
    const [x, y] = [getNumber(row, `fpr${suffix}`), getNumber(row, `tpr${suffix}`)];
    const method = findMethod(row);
    const series = formatSeriesName(method, formatNetwork(row));
    const tooltipText = `${isBaseline ? baselineLabel : series}\n${getLabel(method.sizeLimit)} ${row[method.sizeLimit]}: ${formatPercent(y)} of the list`;
    return Number.isNaN(x + y) ? [] : [{ series, isBaseline, x, y, tooltip: tooltipText }];
  };
  const vertices = rows.flatMap((row) => [...createVertices(row, false), ...createVertices(row, true)]);
  const origins = new Map(
    vertices.map((vertex) => [`${vertex.isBaseline}${vertex.series}`, { ...vertex, x: 0, y: 0, tooltip: "" }]),
  );
  return {
    title: `ROC, ${maxFrequency < 1 ? `frequency ≤ ${formatPercent(maxFrequency)}` : "all known genes"}`,
    caption:
      maxFrequency < 1
        ? `Only the known genes whose frequency is at most ${formatPercent(maxFrequency)}.`
        : "Higher is better. Each mark is one cut.",
    provenance: [...provenance, ["reference", getText(rows[0], "reference")]],
    createSpec: (width) =>
      createLineSpec(
        [...origins.values(), ...vertices],
        allSeries,
        ["False positive rate", "True positive rate"],
        width,
      ),
  };
}

function renderRocCurves(anchors: Point[], tables: Tables | null, allSeries: string[], provenance: Provenance): Child {
  const rocAnchors = anchors.filter(({ method }) => method.sweptCoordinates.includes(method.sizeLimit));
  const findAnchor = (row: Row) => rocAnchors.find((anchor) => matchesPoint(row, anchor, listFreeCoordinates(anchor)));
  const findMethod = (row: Row) => findAnchor(row)?.method as Method;
  const [curveRows = [], areaRows = []] = [tables?.roc, tables?.auroc].map((table) => toRows(table).filter(findAnchor));
  const columns: Column<Row>[] = [
    {
      label: "Method and network",
      getValue: (row) => formatSeriesName(findMethod(row), formatNetwork(row)),
      isWide: true,
    },
    {
      label: "Known genes",
      getValue: (row) =>
        getNumber(row, "max_frequency") < 1 ? `altered in ≤ ${formatPercent(getNumber(row, "max_frequency"))}` : "all",
    },
    createNumberColumn("AUROC", "auroc", "The area under the drawn part of the curve only, so it is far below 0.5."),
    createNumberColumn("By frequency alone", "auroc_by_frequency"),
  ];
  const render = (reference: string) => {
    const hasReference = (row: Row) => row.reference === reference;
    const rowsByFrequency = Map.groupBy(curveRows.filter(hasReference), (row) => row.max_frequency);
    const figures = [...rowsByFrequency.values()].map((rows) =>
      createRocFigure(rows, findMethod, allSeries, provenance),
    );
    return [
      createElement("div.panels", figures.map(renderFigure)),
      renderTable({
        title: `Areas under the ROC curves (${reference})`,
        rows: areaRows.filter(hasReference),
        columns,
        initialRowCount: 6,
      }),
    ];
  };
  const options = removeDuplicates(curveRows.map((row) => getText(row, "reference")));
  return (
    options.length > 0 && [
      createHeading("Recovery of known genes", "roc"),
      createSwitcher({ label: "Known genes", sectionId: "roc", options, getLabel: String, render }),
    ]
  );
}

/** Returns each method's counterpart of `point`, and the points that differ from those only in network and cut. */
function selectSeries(point: Point) {
  const anchors = findCounterparts(point);
  const points = anchors.flatMap((anchor) => selectSlice(anchor, listFreeCoordinates(anchor)));
  const descriptions = anchors.map((anchor) => describePoint(anchor, listFreeCoordinates(anchor)));
  const provenance = descriptions.map((description): Provenance[0] => ["method", description]);
  return { anchors, points, descriptions, provenance };
}

export function createScoreFigures(point: Point): Figure[] {
  const { points, provenance } = selectSeries(point);
  return [...primaryScores, moduleCountScore].flatMap((score) => createScoreFigure(points, score, provenance));
}

export function renderSeries(point: Point, rocTables: Tables | null): Child {
  const { anchors, points, descriptions, provenance } = selectSeries(point);
  const figures = createScoreFigures(point);
  return (
    figures.length > 0 && [
      createElement("h3", "Scores as more genes are chosen"),
      createExplanation(`${descriptions.join("; ")}.`),
      createElement("div.panels", figures.map(renderFigure)),
      renderRocCurves(anchors, rocTables, removeDuplicates(points.map(getSeriesName)), provenance),
    ]
  );
}
