// The detailed view of one module or pair.

import { type Cohort, sampleNoun } from "../cohort";
import { getGenes, getNumber, type Row } from "../data";
import type { Group } from "../detail";
import { type Child, createCollapsible, createElement } from "../dom";
import { capitalizeText, formatPercent, formatPValue, significanceLevel } from "../format";
import { joinGeneNames, renderGeneList, sortByFrequency } from "../genes";
import { getGroupProvenance } from "../provenance";
import {
  type Column,
  createNumberColumn,
  createPercentColumn,
  createPValueColumn,
  createTextColumn,
  renderTable,
} from "../table";
import { createGroupOncoprint, renderOncoprint } from "./oncoprint";

const createUnadjustedPColumn = (label: string, name: string, help: string): Column<Row> => ({
  ...createNumberColumn(label, name, help),
  render: (row) => formatPValue(getNumber(row, name)),
});
const qColumn = createPValueColumn<Row>(
  "q",
  "The p adjusted for all such tests at this point (Benjamini–Hochberg).",
  (row) => getNumber(row, "q"),
);
const createTypeFractionColumn = (label: string, name: string, help: string) =>
  createPercentColumn<Row>(label, help, (row) => getNumber(row, name) / getNumber(row, "samples"));

const testTables = [
  {
    table: "cancer_types",
    title: "Cancer types",
    columns: [
      createTextColumn("Cancer type", "cancer_type"),
      createNumberColumn(`${capitalizeText(sampleNoun)}s`, "samples"),
      createTypeFractionColumn(
        "Altered",
        "covered",
        `The fraction of the type's ${sampleNoun}s with any of these genes altered.`,
      ),
      createTypeFractionColumn("Expected", "expected", "The fraction that their mutation burden would explain."),
      createUnadjustedPColumn("Fisher's p", "fisher_p", "It takes no account of mutation burden, so it is often tiny."),
      createUnadjustedPColumn("p", "p", "Mantel–Haenszel test among patients of similar mutation burden."),
      qColumn,
    ],
  },
  {
    table: "enrichment",
    title: "Enriched gene sets",
    columns: [
      createTextColumn("Gene set", "gene_set", true),
      createTextColumn("Library", "library"),
      createNumberColumn("Set size", "set_size"),
      {
        label: "Shared genes",
        isWide: true,
        getValue: (row: Row) => joinGeneNames(getGenes(row)),
        render: (row: Row) => renderGeneList(sortByFrequency(getGenes(row)), 6),
      },
      createUnadjustedPColumn("p", "p", "Hypergeometric test."),
      qColumn,
    ],
  },
  {
    table: "survival",
    title: "Survival tests",
    columns: [
      createTextColumn("Cancer type", "cancer_type"),
      createTextColumn("Split by", "basis"),
      createNumberColumn("Altered or high-risk patients", "patients_high"),
      createNumberColumn("Their events", "events_high"),
      createNumberColumn("Expected events", "expected_high"),
      createNumberColumn("Other patients", "patients_low"),
      createUnadjustedPColumn("p", "p", "Log-rank test, by permutation."),
      qColumn,
    ],
  },
];

function renderTestTables(group: Group): Child {
  return testTables.map(({ table, title, columns }) => {
    const rows = group.getRows(table).toSorted((a, b) => getNumber(a, "p") - getNumber(b, "p"));
    const significantCount = rows.filter((row) => getNumber(row, "q") <= significanceLevel).length;
    const summary = `${title}: ${significantCount || "none"} listed with q ≤ ${significanceLevel}`;
    const definition = { title: `${title}: ${group.title}`, rows, columns, provenance: getGroupProvenance(group) };
    return rows.length > 0 && createCollapsible(summary, () => renderTable(definition));
  });
}

export function renderGroup(group: Group, cohort: Cohort, networkFigure: Child): Child {
  const geneLists = group.pathways.length > 0 ? group.pathways : [{ name: "Genes", genes: group.genes }];
  return [
    geneLists.map(({ name, genes }) =>
      createElement("p", createElement("strong", `${name}: `), renderGeneList(genes, 150), "."),
    ),
    createElement(
      "p",
      `${formatPercent(getNumber(group.row, "coverage"))} of the ${sampleNoun}s have at least one of them altered.`,
    ),
    networkFigure,
    renderOncoprint(createGroupOncoprint(group, cohort)),
    renderTestTables(group),
  ];
}
