// The section that compares the selected point with the other points of the sweep.

import { getNumber, getText, loadPack, type Tables, toRows } from "../data";
import { type Child, createLink } from "../dom";
import { allScores, getLabel } from "../glossary";
import { matchesPoint, navigateToPoint, type Point } from "../points";
import { getPointProvenance } from "../provenance";
import { type Column, renderTable } from "../table";
import { createConsensusModuleColumns } from "./consensus";
import { renderHeatMaps } from "./heat_maps";
import { renderVarianceShares } from "./sensitivity";
import { renderSeries } from "./series";
import { renderTraining } from "./training";

/** Returns null unless the method defines a consensus across networks. */
function renderNetworkConsensus(point: Point, tables: Tables | null): Child {
  return renderTable({
    title: `${point.method.title}'s consensus across networks`,
    rows: toRows(tables?.network_consensus).filter((row) => matchesPoint(row, point, ["network"])),
    columns: createConsensusModuleColumns(point.method),
    provenance: getPointProvenance(point, ["network", ...point.method.cutParameters]),
  });
}

export function createCoordinateColumns(names: string[]): Column<Point>[] {
  return names.map((name) => ({
    label: getLabel(name),
    getValue: ({ coordinates }) =>
      typeof coordinates[name] === "number" ? getNumber(coordinates, name) : getText(coordinates, name),
    render: ({ coordinates }) => getText(coordinates, name),
  }));
}

function renderPointTable({ method }: Point): Child {
  return renderTable<Point>({
    title: `All points of ${method.title}`,
    rows: method.points,
    columns: [
      { label: "Point", getValue: ({ id }) => id, render: (point) => createLink("Show", () => navigateToPoint(point)) },
      ...createCoordinateColumns(method.sweptCoordinates),
      ...allScores.map(({ column, label, help }) => ({
        label,
        help,
        getValue: ({ row }: Point) => getNumber(row, column),
      })),
    ],
  });
}

/** Resolves to a render function, like loadResultRenderer. */
export async function loadTrendsRenderer(point: Point): Promise<() => Child> {
  const [rocTables, trainingTables, consensusTables] = await Promise.all([
    loadPack("roc"),
    loadPack("training"),
    loadPack("network consensus"),
  ]);
  return () => [
    renderSeries(point, rocTables),
    renderHeatMaps(point),
    renderVarianceShares(point),
    renderTraining(point, trainingTables),
    renderNetworkConsensus(point, consensusTables),
    renderPointTable(point),
  ];
}
