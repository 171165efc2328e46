// The consensus gene ranking and modules of each method.

import { sampleNoun } from "../cohort";
import { getGenes, getNumber, hasValue, loadPack, type Row, toRows } from "../data";
import { type Child, createCollapsible, createExplanation, createHeading } from "../dom";
import { capitalizeText } from "../format";
import {
  createGeneLink,
  findReferenceNames,
  getGeneName,
  joinGeneNames,
  renderGeneList,
  sortByFrequency,
} from "../genes";
import { getLabel, randomizations } from "../glossary";
import { type Method, methods } from "../points";
import { type Column, createNumberColumn, createPercentColumn, renderTable } from "../table";
import { createSwitcher } from "../view_state";

export const geneColumn: Column<Row> = {
  label: "Gene",
  getValue: (row) => getGeneName(getNumber(row, "gene")),
  render: (row) => createGeneLink(getNumber(row, "gene")),
};

function createRankingColumns({ sizeLimit }: Method): Column<Row>[] {
  const createFractionColumn = (label: string, name: string, help: string) =>
    createPercentColumn(label, help, (row: Row) => getNumber(row, name));
  return [
    createNumberColumn("Rank", "consensus_rank", "Genes that are chosen early, on average over the sweep, come first."),
    geneColumn,
    { label: "Known in", getValue: (row) => findReferenceNames(getNumber(row, "gene")).join(", ") },
    createFractionColumn(
      `${capitalizeText(sampleNoun)}s`,
      "frequency",
      `The fraction of ${sampleNoun}s with the gene altered.`,
    ),
    // The stored column has this name for every size limit.
    createNumberColumn(
      `Mean ${sizeLimit}`,
      "mean_k_total",
      `The smallest ${sizeLimit} that chooses the gene, on average.`,
    ),
    createNumberColumn("Consensus module", "consensus_module"),
    createFractionColumn("Points", "point_share", "The fraction of the points that choose the gene."),
    createFractionColumn("Networks", "network_share", "The fraction of the networks in which some point chooses it."),
    ...[...randomizations].map(([name, { description, claims }]) =>
      createFractionColumn(
        `Chosen in ${getLabel(name)}`,
        `${name}_share`,
        `How often the gene is chosen with ${description}.${claims ? " A high fraction means that its choice does not depend on what was shuffled." : ""}`,
      ),
    ),
  ];
}

export function createConsensusModuleColumns({ cutParameters }: Method): Column<Row>[] {
  return [
    ...cutParameters.map((name) => createNumberColumn(getLabel(name), name)),
    createNumberColumn("Module", "module"),
    createNumberColumn("Size", "size"),
    {
      label: "Genes",
      isWide: true,
      getValue: (row) => joinGeneNames(getGenes(row)),
      render: (row) => renderGeneList(sortByFrequency(getGenes(row)), 14),
    },
  ];
}

export async function loadConsensusSection(): Promise<Child> {
  const tables = await loadPack("consensus");
  const [geneRows, moduleRows] = [toRows(tables?.genes), toRows(tables?.consensus_modules)];
  const rankings = methods.flatMap((method) => {
    const getName = (row: Row) =>
      method.title + (hasValue(row, "cohort") && row.cohort !== "all" ? ` in ${row.cohort}` : "");
    const groupByName = (rows: Row[]) =>
      Map.groupBy(
        rows.filter((row) => row.method === method.name),
        getName,
      );
    const modulesByName = groupByName(moduleRows);
    return [...groupByName(geneRows)].map(([name, genes]) => ({
      method,
      name,
      genes,
      modules: modulesByName.get(name),
    }));
  });
  return (
    rankings.length > 0 && [
      createHeading("Genes that the whole sweep agrees on", "consensus"),
      createExplanation("The rank of a gene near the top depends least on the choice of network and parameters."),
      createSwitcher({
        label: "Ranking",
        sectionId: "consensus",
        options: rankings,
        getLabel: ({ name }) => name,
        render: ({ method, name, genes, modules }) => [
          renderTable({ title: `Consensus ranking of ${name}`, rows: genes, columns: createRankingColumns(method) }),
          modules &&
            createCollapsible(
              "Consensus modules: genes that share a module at more than half of the points with one cut",
              () =>
                renderTable({
                  title: `Consensus modules of ${name}`,
                  rows: modules,
                  columns: createConsensusModuleColumns(method),
                }),
            ),
        ],
      }),
    ]
  );
}
