// The result of one point: its driver genes, its modules or pairs, and their tests.

import { getGenes, getNumber, getText, loadPack, type Row, removeDuplicates, toRows } from "./data";
import { significanceLevel } from "./format";
import { getGeneName, sortByFrequency } from "./genes";
import { calibratedNullModel } from "./glossary";
import type { Point } from "./points";
import type { ViewOptions } from "./view_state";

export interface Pathway {
  name: string;
  /** In descending order of frequency. */
  genes: number[];
}

/** A module or a pair of pathways. */
export interface Group {
  point: Point;
  number: number;
  /** Identifies the group across points: a module's first gene, or a pair's pathway names. */
  key: string;
  /** Such as "Module 2 (EGFR)". */
  title: string;
  row: Row;
  /** In the order of the table `drivers` if the point has one, else in descending order of frequency. */
  genes: number[];
  /** Empty for a module. */
  pathways: Pathway[];
  /** Returns the group's rows of one of the point's tables. */
  getRows: (table: string) => Row[];
}

export interface Detail {
  point: Point;
  groupNoun: "module" | "pair";
  groups: Group[];
  /** The rows of the table `drivers`, by rank. */
  drivers: Row[];
  selectedGenes: number[];
  /** If true, the cut is one connected part of the network, and the point has no tests. */
  isDegenerate: boolean;
  /** The calibrated null model is first. */
  nullModels: string[];
  getRows: (table: string) => Row[];
}

function readPathways(row: Row): Pathway[] {
  return ["a", "b"].map((side) => ({
    name: getText(row, `pathway_${side}`),
    genes: sortByFrequency(getGenes(row, `genes_${side}`)),
  }));
}

/** Resolves to null if the page size limit excludes the point's detail. */
export async function loadDetail(point: Point): Promise<Detail | null> {
  const pack = await loadPack(`point ${point.id}`);
  if (!pack) return null;
  const { groupNoun } = point.method;
  const numberColumn = groupNoun === "pair" ? "rank" : "module";
  const tables = new Map(Object.entries(pack).map(([name, columns]) => [name, toRows(columns)]));
  const getRows = (table: string) => tables.get(table) ?? [];
  const isDegenerate = tables.has("degenerate");
  if (isDegenerate) tables.delete("significance");
  const rowsByGroup = new Map(
    tables.entries().map(([name, rows]) => [name, Map.groupBy(rows, (row) => getNumber(row, numberColumn))]),
  );
  const drivers = getRows("drivers");
  const driverRanks = new Map(drivers.map((row) => [getNumber(row, "gene"), getNumber(row, "rank")]));

  function readGroup(row: Row): Group {
    const number = getNumber(row, numberColumn);
    const genes = sortByFrequency(getGenes(row)).sort((a, b) => (driverRanks.get(a) ?? 0) - (driverRanks.get(b) ?? 0));
    const pathways = groupNoun === "pair" ? readPathways(row) : [];
    const key = (groupNoun === "pair" ? pathways.map(({ name }) => name) : genes.slice(0, 1).map(getGeneName)).join(
      " + ",
    );
    const title = `${groupNoun === "pair" ? "Pair" : "Module"} ${number} (${key})`;
    const getGroupRows = (table: string) => rowsByGroup.get(table)?.get(number) ?? [];
    return { point, number, key, title, row, genes, pathways, getRows: getGroupRows };
  }

  const groups = getRows(`${groupNoun}s`).map(readGroup);
  const selectedGenes = removeDuplicates([
    ...driverRanks.keys(),
    ...[...groups.map(({ row }) => row), ...getRows("ungrouped")].flatMap((row) => getGenes(row)),
  ]);
  const nullModels = removeDuplicates(getRows("significance").map((row) => getText(row, "null_model"))).sort(
    (a, b) => Number(b === calibratedNullModel) - Number(a === calibratedNullModel),
  );
  return { point, groupNoun, groups, drivers, selectedGenes, isDegenerate, nullModels, getRows };
}

export function findTest(group: Group, nullModel: string | undefined): Row | undefined {
  return group.getRows("significance").find((row) => row.null_model === nullModel);
}

/** Sorts the groups by p under `nullModel`, then by number. */
export function sortBySignificance({ groups, nullModels }: Detail, nullModel = nullModels[0]): Group[] {
  const getP = (group: Group) => getNumber(findTest(group, nullModel), "p") || 1;
  return groups.toSorted((a, b) => getP(a) - getP(b) || a.number - b.number);
}

export function findSignificantGroups(detail: Detail, nullModel = detail.nullModels[0], column = "p"): Group[] {
  return sortBySignificance(detail, nullModel).filter(
    (group) => getNumber(findTest(group, nullModel), column) <= significanceLevel,
  );
}

/** Returns the genes on which the exclusivity of `group` rests; empty unless it is significant. */
export function getExclusiveGenes(group: Group): number[] {
  const isSignificant = getNumber(findTest(group, calibratedNullModel), "p") <= significanceLevel;
  return isSignificant ? sortByFrequency(getGenes(group.row, "exclusive_genes")) : [];
}

export function encodeGroup({ key, number }: Group): ViewOptions {
  return { "view.group": key, "view.number": String(number) };
}

/** `view.group` is a group's key or one of its genes; `view.number` breaks ties. The default has the smallest p. */
export function decodeGroup(detail: Detail, viewOptions: ViewOptions): Group | undefined {
  const requestedKey = viewOptions["view.group"];
  const groups = sortBySignificance(detail);
  const matches = groups.filter(
    ({ key, genes }) => key === requestedKey || genes.some((gene) => getGeneName(gene) === requestedKey),
  );
  return matches.find(({ number }) => String(number) === viewOptions["view.number"]) ?? matches[0] ?? groups[0];
}
