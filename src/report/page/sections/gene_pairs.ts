// The table `interactions`: exclusivity and co-occurrence of the most often altered genes.

import type { TopLevelSpec } from "vega-lite";
import { getNumber, getText, loadPack, type Row, toRows } from "../data";
import { type Child, createExplanation, createHeading } from "../dom";
import { type Figure, fitToWidth, renderFigure, tooltip } from "../figure";
import { formatCount, formatNumber, formatPValue, significanceLevel } from "../format";
import { createGeneLink, getGeneName } from "../genes";
import { colors } from "../palette";
import { type Column, createNumberColumn, createPValueColumn, renderTable } from "../table";
import { createSwitcher } from "../view_state";

/** The −log10 p at which the colour scale saturates. */
const maxLogP = 6;

/** The cell is an id in a report, and a name in the data of `interactions --plot`. */
function getPairGeneName(pair: Row, column: string): string {
  const cell = pair[column];
  return typeof cell === "number" ? getGeneName(cell) : getText(pair, column);
}

const isSignificant = (pair: Row) => getNumber(pair, "q") <= significanceLevel;
const isExclusive = (pair: Row) => getNumber(pair, "z") < 0;
const getDirection = (pair: Row) => (isExclusive(pair) ? "exclusive" : "co-occurring");

/** Returns each gene's number of patients, in descending order. */
function countPatientsByGene(pairs: Row[]): Map<string, number> {
  const entries = pairs.flatMap((pair) =>
    ["a", "b"].map((side) => [getPairGeneName(pair, `gene_${side}`), getNumber(pair, `altered_${side}`)] as const),
  );
  return new Map(entries.sort(([nameA, countA], [nameB, countB]) => countB - countA || (nameA < nameB ? -1 : 1)));
}

function createMatrixSpec(pairs: Row[], width: number): TopLevelSpec {
  const patientCounts = countPatientsByGene(pairs);
  const genes = [...patientCounts.keys()];
  const formatGene = (gene = "") => `${gene} (${formatNumber(patientCounts.get(gene) ?? 0)})`;
  const values = pairs.map((pair) => {
    const [columnGene, rowGene] = [getPairGeneName(pair, "gene_a"), getPairGeneName(pair, "gene_b")].sort(
      (a, b) => genes.indexOf(a) - genes.indexOf(b),
    );
    const logP = -Math.log10(getNumber(pair, "p"));
    const counts = `${pair.both} patients have both; ${formatNumber(getNumber(pair, "expected"))} expected`;
    return {
      x: formatGene(columnGene),
      y: formatGene(rowGene),
      value: isExclusive(pair) ? -logP : logP,
      isSignificant: isSignificant(pair),
      pointColor: logP > 0.6 * maxLogP ? "white" : colors.text,
      tooltip: `${columnGene} and ${rowGene}\n${counts}\np = ${formatPValue(getNumber(pair, "p"))}, q = ${formatPValue(getNumber(pair, "q"))}`,
    };
  });
  const labelWidth = Math.min(120, width / 5);
  const cellSize = Math.min(36, (width - labelWidth) / (genes.length - 1));
  const size = cellSize * (genes.length - 1);
  const axis = { domain: false, ticks: false, labelPadding: 4, labelFontSize: Math.min(12, 0.85 * cellSize) };
  const labels = genes.map(formatGene);
  return {
    ...fitToWidth(Math.min(width, size + labelWidth), size),
    // A small matrix leaves no room for the legend above its diagonal.
    ...(size < 400 && { width: size, autosize: "pad" }),
    data: { values },
    encoding: {
      x: {
        field: "x",
        type: "ordinal",
        title: "Gene (altered patients)",
        scale: { domain: labels.slice(0, -1) },
        axis,
      },
      y: { field: "y", type: "ordinal", title: null, scale: { domain: labels.slice(1) }, axis },
      tooltip,
    },
    layer: [
      {
        mark: { type: "rect", stroke: "white", strokeWidth: 1 },
        encoding: {
          color: {
            field: "value",
            type: "quantitative",
            title: ["← exclusive · co-occurring →", `−log10 p; a dot marks q ≤ ${significanceLevel}`],
            scale: {
              domain: [-maxLogP, 0, maxLogP],
              range: [colors.blue, "#f4f4f4", colors.vermilion],
              interpolate: "lab",
              clamp: true,
            },
            legend: {
              orient: size < 400 ? "bottom" : "top-right",
              direction: "horizontal",
              gradientLength: 180,
              gradientThickness: 10,
              titleFontWeight: "normal",
              values: [-1, -0.5, 0, 0.5, 1].map((fraction) => fraction * maxLogP),
              labelExpr: `(abs(datum.value) === ${maxLogP} ? '≥' : '') + abs(datum.value)`,
            },
          },
        },
      },
      {
        transform: [{ filter: "datum.isSignificant" }],
        mark: { type: "circle", opacity: 1, size: Math.min(50, cellSize ** 2 / 6) },
        encoding: { fill: { field: "pointColor", scale: null } },
      },
    ],
  };
}

/** `pairs` has all pairs of some genes in one cohort. Returns undefined if it is empty. */
export function createInteractionFigure(pairs: Row[]): Figure | undefined {
  if (pairs.length === 0) return undefined;
  const testedCount = getNumber(pairs[0], "tested_pairs");
  const geneCount = countPatientsByGene(pairs).size;
  const selection = testedCount > pairs.length ? `the ${geneCount} genes of the leading pairs` : `${geneCount} genes`;
  return {
    title: `Pairwise tests of ${selection}`,
    caption: "Blue pairs share fewer patients than chance would give, and red pairs more.",
    provenance: [
      ["cohort", getText(pairs[0], "cohort")],
      ["pairs tested", testedCount],
    ],
    createSpec: (width) => createMatrixSpec(pairs, width),
  };
}

export async function loadPairsByCohort(): Promise<Map<string, Row[]>> {
  return Map.groupBy(toRows((await loadPack("gene pairs"))?.pairs), (pair) => getText(pair, "cohort"));
}

function createPairColumns(): Column<Row>[] {
  const createGeneColumn = (label: string, name: string): Column<Row> => ({
    label,
    getValue: (pair) => getPairGeneName(pair, name),
    render: (pair) => createGeneLink(getNumber(pair, name)),
  });
  return [
    createGeneColumn("Gene", "gene_a"),
    createGeneColumn("Other gene", "gene_b"),
    { label: "Direction", getValue: getDirection },
    createNumberColumn("Both", "both", "The patients with both genes altered."),
    createNumberColumn("Expected", "expected", "The same by chance, given cancer type and burden."),
    createNumberColumn(
      "Linked",
      "linked",
      "The patients that the test sets aside, because one copy-number event or fusion could alter both genes.",
    ),
    createPValueColumn("p", "From the two-sided exact test.", (pair) => getNumber(pair, "p")),
    createPValueColumn("q", "Benjamini–Hochberg, over all tested pairs.", (pair) => getNumber(pair, "q")),
  ];
}

function renderCohortPairs(pairs: Row[]): Child {
  const figure = createInteractionFigure(pairs) as Figure;
  const significantPairs = pairs.filter(isSignificant);
  return [
    renderFigure(figure),
    renderTable({
      title: `Gene pairs with q ≤ ${significanceLevel}`,
      rows: significantPairs,
      columns: createPairColumns(),
      provenance: figure.provenance,
    }) ??
      createExplanation(
        `No pair has q ≤ ${significanceLevel}, of ${formatCount(getNumber(pairs[0], "tested_pairs"), "pair")} tested.`,
      ),
  ];
}

export async function loadGenePairSection(): Promise<Child> {
  const pairsByCohort = await loadPairsByCohort();
  return (
    pairsByCohort.size > 0 && [
      createHeading("Exclusive and co-occurring genes", "gene-pairs"),
      createExplanation(
        "Each pair of the most often altered genes is tested among patients of one cancer type and similar burden. ",
        "No method or network takes part; driversweep interactions prints every pair.",
      ),
      createSwitcher({
        label: "Cohort of the pairs",
        sectionId: "gene-pairs",
        options: [...pairsByCohort.keys()],
        getLabel: String,
        render: (cohort) => renderCohortPairs(pairsByCohort.get(cohort) ?? []),
      }),
    ]
  );
}
