// The table `drivers` of a point: each selected gene's evidence of positive selection.

import type { TopLevelSpec } from "vega-lite";
import { type Cohort, sampleNoun } from "../cohort";
import { getNumber, hasValue, type Row } from "../data";
import type { Detail } from "../detail";
import { type Child, createExplanation, createHeading } from "../dom";
import { type Figure, fitToWidth, renderFigure, tooltip } from "../figure";
import { capitalizeText, formatNumber, formatPValue } from "../format";
import { describeLinkedEvent, getGeneName } from "../genes";
import { colors } from "../palette";
import { getPointProvenance } from "../provenance";
import { type Column, createNumberColumn, renderPValue, renderTable } from "../table";
import { geneColumn } from "./consensus";
import { createDriverOncoprint, renderOncoprint } from "./oncoprint";

export const falseDiscoveryLevel = 0.1;
const maxPlottedGeneCount = 25;

export function findSignificantDrivers({ drivers }: Detail): Row[] {
  return drivers.filter((row) => getNumber(row, "q") <= falseDiscoveryLevel);
}

const getObservedCount = (row: Row) => getNumber(row, "missense") + getNumber(row, "truncating");

function describeHotspot(row: Row): string {
  if (!hasValue(row, "hotspot_samples")) return "";
  return `${row.hotspot_samples} at ${hasValue(row, "hotspot_codon") ? `codon ${row.hotspot_codon}` : "one site"}`;
}

/** Returns a column that is omitted if every row has 0. */
function createOptionalColumn(drivers: Row[], column: Column<Row>): Column<Row>[] {
  return drivers.some((row) => column.getValue(row)) ? [column] : [];
}

function createDriverColumns({ drivers }: Detail, isBrief: boolean): Column<Row>[] {
  const createCountColumn = (label: string, name: string, help: string) =>
    createOptionalColumn(drivers, createNumberColumn(label, name, help));
  const classColumns = [
    ...createCountColumn("Missense", "missense", `The ${sampleNoun}s with a missense or in-frame mutation.`),
    ...createCountColumn(
      "Truncating",
      "truncating",
      `The ${sampleNoun}s with a nonsense, frameshift or splice-site mutation.`,
    ),
    ...createCountColumn(
      "Silent",
      "silent",
      `The ${sampleNoun}s with a silent mutation, which measures the gene's background rate.`,
    ),
  ];
  const scoreColumns: Column<Row>[] = [
    {
      ...createNumberColumn("Log Bayes factor", "log_bayes_factor"),
      help: "The natural logarithm of how much more likely the gene's alterations are under selection than without.",
    },
    createNumberColumn("Posterior", "posterior", "The probability that the gene is a driver, with the network."),
    createNumberColumn("Module", "module", "Empty for a gene in no module."),
    { label: "Event", getValue: (row) => describeLinkedEvent(getNumber(row, "gene")) },
  ];
  return [
    createNumberColumn("Rank", "rank"),
    geneColumn,
    createNumberColumn(
      `${capitalizeText(sampleNoun)}s`,
      "samples",
      `The ${sampleNoun}s with the gene altered in any way.`,
    ),
    ...(isBrief ? [] : classColumns),
    { label: "Mutations", help: "Missense and truncating together.", getValue: getObservedCount },
    createNumberColumn("Expected", "expected", "The mutations that the gene's background rate would give."),
    { label: "Hotspot", help: `The ${sampleNoun}s mutated at the most recurrent site.`, getValue: describeHotspot },
    ...createCountColumn("Copy number", "copy_number", `The ${sampleNoun}s with an amplification or deletion.`),
    ...createCountColumn("Fusions", "fusions", `The ${sampleNoun}s with a fusion.`),
    ...createOptionalColumn(drivers, {
      label: "Network",
      help: "The factor by which the gene's position in the network multiplies its odds of being a driver.",
      getValue: (row) => (row.network_log_odds ? Math.exp(getNumber(row, "network_log_odds")) : Number.NaN),
      render: (row) =>
        row.network_log_odds ? `×\u00a0${formatNumber(Math.exp(getNumber(row, "network_log_odds")), 2)}` : "",
    }),
    ...(isBrief ? [] : scoreColumns),
    {
      ...createNumberColumn("q", "q", "The estimated fraction of false discoveries among the genes down to this rank."),
      render: (row) => renderPValue(getNumber(row, "q"), falseDiscoveryLevel),
    },
  ];
}

export function renderDriverTable(detail: Detail, isBrief: boolean): Child {
  return renderTable({
    title: isBrief ? `${detail.point.method.title}'s genes, the strongest first` : "All genes at this point",
    rows: detail.drivers,
    columns: createDriverColumns(detail, isBrief),
    provenance: getPointProvenance(detail.point),
    initialRowCount: isBrief ? 8 : 25,
  });
}

function createEvidenceSpec(drivers: Row[], width: number): TopLevelSpec {
  const kinds = ["missense", "truncating", "expected without selection"];
  const genes = drivers.map((row) => {
    const gene = getGeneName(getNumber(row, "gene"));
    const counts = `${row.missense} missense and ${row.truncating} truncating; ${formatNumber(getNumber(row, "expected"))} expected`;
    return { row, gene, tooltip: `${gene}\n${counts}\nq = ${formatPValue(getNumber(row, "q"), falseDiscoveryLevel)}` };
  });
  const bars = genes.flatMap(({ row, ...fields }) => [
    { ...fields, kind: kinds[0], start: 0, end: getNumber(row, "missense") },
    { ...fields, kind: kinds[1], start: getNumber(row, "missense"), end: getObservedCount(row) },
  ]);
  const ticks = genes.map(({ row, ...fields }) => ({ ...fields, kind: kinds[2], start: getNumber(row, "expected") }));
  return {
    ...fitToWidth(Math.min(width, 760), 16 * genes.length),
    encoding: {
      x: {
        field: "start",
        type: "quantitative",
        title: `${capitalizeText(sampleNoun)}s with a mutation`,
        axis: { tickCount: 6, tickMinStep: 1 },
      },
      y: {
        field: "gene",
        type: "nominal",
        title: null,
        scale: { domain: genes.map(({ gene }) => gene), paddingInner: 0.2 },
      },
      color: {
        field: "kind",
        title: null,
        legend: { columns: width < 520 ? 1 : 3 },
        scale: { domain: kinds, range: [colors.skyBlue, colors.orange, colors.text] },
      },
      tooltip,
    },
    layer: [
      { data: { values: bars }, mark: "bar", encoding: { x2: { field: "end" } } },
      { data: { values: ticks }, mark: { type: "tick", thickness: 2, opacity: 1 } },
    ],
  };
}

/** Returns undefined if no gene has a point mutation. */
export function createEvidenceFigure({ drivers, point }: Detail): Figure | undefined {
  const plottedDrivers = drivers.filter((row) => hasValue(row, "expected")).slice(0, maxPlottedGeneCount);
  if (plottedDrivers.length === 0) return undefined;
  return {
    title: "Mutations against expectation",
    caption: `The first ${plottedDrivers.length} mutated genes, by rank. A bar far past its black mark has more mutations than the background explains.`,
    provenance: getPointProvenance(point),
    createSpec: (width) => createEvidenceSpec(plottedDrivers, width),
  };
}

export function renderDrivers(detail: Detail, cohort: Cohort): Child {
  const evidenceFigure = createEvidenceFigure(detail);
  return (
    detail.drivers.length > 0 && [
      createHeading("The evidence for each gene", "drivers"),
      createExplanation(
        "A driver has more protein-changing mutations than expected, or has them at one site. ",
        `The genes with q ≤ ${falseDiscoveryLevel} are the discoveries; those below them are leads.`,
      ),
      renderDriverTable(detail, false),
      evidenceFigure && renderFigure(evidenceFigure),
      renderOncoprint(createDriverOncoprint(detail, cohort)),
    ]
  );
}
