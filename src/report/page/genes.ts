// Gene metadata, and gene names as links.

import { sampleNoun, totalSampleCount } from "./cohort";
import { getGenes, getNumber, getTable, getText, hasValue } from "./data";
import { type Child, createElement, createLink } from "./dom";
import { formatPercent } from "./format";
import { navigateTo } from "./view_state";

const indexByGene = (table: string) => new Map(getTable(table).map((row) => [getNumber(row, "gene"), row]));
const metadataByGene = indexByGene("gene_facts");
const linkedGenes = indexByGene("linked_genes");

/** The program omits a name that could be a patient's id. */
export const hasName = (gene: number) => hasValue(metadataByGene.get(gene), "name");
export const namedGenes = metadataByGene.keys().filter(hasName).toArray();
export const getGeneName = (gene: number) => getText(metadataByGene.get(gene), "name") || `unnamed-${gene}`;
export const joinGeneNames = (genes: number[]) => genes.map(getGeneName).join(" ");
export const countNetworks = (gene: number) => getNumber(metadataByGene.get(gene), "networks");
const countRegularSamples = (gene: number) => getNumber(metadataByGene.get(gene), "altered") || 0;
export const countAlteredSamples = (gene: number) =>
  countRegularSamples(gene) + (getNumber(metadataByGene.get(gene), "hypermutated") || 0);
export const getFrequency = (gene: number) => countAlteredSamples(gene) / totalSampleCount;

/** Returns the event that explains the calls of `gene`, such as "17q12 amplification, with ERBB2", or "". */
export function describeLinkedEvent(gene: number): string {
  const row = linkedGenes.get(gene);
  return hasValue(row, "neighbour")
    ? `${getText(row, "event")}, with ${getGeneName(getNumber(row, "neighbour"))}`
    : getText(row, "event");
}

export const references = getTable("references").map((row) => ({
  name: getText(row, "name"),
  genes: new Set(getGenes(row)),
}));

/** Returns the names of the references that contain `gene`. */
export function findReferenceNames(gene: number): string[] {
  return references.filter(({ genes }) => genes.has(gene)).map(({ name }) => name);
}

/** Sorts in descending order. Hypermutated samples are not counted. */
export function sortByFrequency(genes: number[]): number[] {
  return genes.toSorted((a, b) => countRegularSamples(b) - countRegularSamples(a) || a - b);
}

/** Returns a link to the gene search. It is bold for a reference gene, and has a dagger for a linked gene. */
export function createGeneLink(gene: number): HTMLElement {
  const [name, event] = [getGeneName(gene), describeLinkedEvent(gene)];
  const link = hasName(gene)
    ? createLink([name, event && "†"], () => navigateTo("genes", { "view.search": name }))
    : createElement("span", name);
  link.classList.add("gene");
  link.classList.toggle("known", findReferenceNames(gene).length > 0);
  link.title = `Altered in ${formatPercent(getFrequency(gene))} of all ${sampleNoun}s${event && `; † ${event}`}`;
  return link;
}

export function renderGeneList(genes: number[], maxCount = 10): Child {
  const displayedGenes = genes.length > maxCount + 1 ? genes.slice(0, maxCount) : genes;
  const links = displayedGenes.map((gene, index) => [
    index > 0 && " ",
    createElement("span.nowrap", createGeneLink(gene), index + 1 < displayedGenes.length && ","),
  ]);
  return [links, displayedGenes.length < genes.length && ` and ${genes.length - displayedGenes.length} more`];
}
