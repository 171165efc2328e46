// The search for the points that select a gene, or each gene of a list.

import type { TopLevelSpec } from "vega-lite";
import { sampleNoun } from "../cohort";
import { getTable, getText, loadPack, removeDuplicates } from "../data";
import { loadDetail } from "../detail";
import { type Child, createCollapsible, createElement, createExplanation, createLink, setChildren } from "../dom";
import { fitToWidth, renderFigure, tooltip } from "../figure";
import { capitalizeText, formatCount, formatList, formatNumber, formatPercent } from "../format";
import { listSynonyms } from "../gene_synonyms";
import {
  countAlteredSamples,
  countNetworks,
  createGeneLink,
  describeLinkedEvent,
  findReferenceNames,
  getFrequency,
  getGeneName,
  namedGenes,
  renderGeneList,
  sortByFrequency,
} from "../genes";
import { getLabel } from "../glossary";
import {
  findNearestPoint,
  getFeaturedPoint,
  listCoordinateValues,
  type Method,
  methods,
  navigateToPoint,
  type Point,
} from "../points";
import { type Column, createPercentColumn, renderTable } from "../table";
import { getViewOptions, subscribeToView, updateView } from "../view_state";
import { createCoordinateColumns } from "./trends";

/** Returns the ids of the points that select a gene. */
type SelectionIndex = (gene: number) => Set<number>;

async function loadSelectionIndex(): Promise<SelectionIndex> {
  const { gene: genes = [], first: firstIds = [], length: lengths = [] } = (await loadPack("selections"))?.runs ?? {};
  return (gene) => {
    const pointIds = new Set<number>();
    for (let runIndex = genes.indexOf(gene); runIndex >= 0 && genes[runIndex] === gene; ++runIndex)
      for (let offset = 0; offset < Number(lengths[runIndex]); ++offset)
        pointIds.add(Number(firstIds[runIndex]) + offset);
    return pointIds;
  };
}

const listSearchedPoints = ({ points }: Method) => points.filter(({ row }) => row.searched === 1);

function createFractionSpec(points: Point[], selectingIds: Set<number>, name: string, width: number): TopLevelSpec {
  const formatValue = (value: string) => value || "not set";
  const pointsByValue = Map.groupBy(points, ({ coordinates }) => formatValue(getText(coordinates, name)));
  const values = [...pointsByValue].map(([value, group]) => {
    const count = group.filter(({ id }) => selectingIds.has(id)).length;
    return {
      value,
      fraction: count / group.length,
      tooltip: `${getLabel(name)} ${value}: ${count} of ${group.length} points`,
    };
  });
  const domain = listCoordinateValues(points, name).map(formatValue);
  const labelAngle = Number.isNaN(Number(domain[0])) && domain.length > 3 ? -40 : 0;
  return {
    ...fitToWidth(Math.min(width, 90 + 80 * domain.length), 110),
    data: { values },
    mark: "bar",
    encoding: {
      x: {
        field: "value",
        type: "ordinal",
        title: getLabel(name),
        scale: { domain, paddingInner: 0.15 },
        axis: { labelAngle, labelOverlap: labelAngle === 0, labelSeparation: 6 },
      },
      y: {
        field: "fraction",
        type: "quantitative",
        title: "Fraction of points",
        scale: { domain: [0, 1] },
        axis: { format: ".0%", tickCount: 2 },
      },
      tooltip,
    },
  };
}

function renderSelectingPoints(gene: number, method: Method, selectingIds: Set<number>): Child {
  const geneName = getGeneName(gene);
  const searchedPoints = listSearchedPoints(method);
  const selectingPoints = searchedPoints.filter(({ id }) => selectingIds.has(id));
  const summary = createElement(
    "strong",
    `${method.title} chooses ${geneName} at ${formatNumber(selectingPoints.length)} of ${formatCount(searchedPoints.length, "point")}.`,
  );
  if (selectingPoints.length === 0) return createElement("p", summary);

  const createPointLink = (label: string, point: Point) =>
    createLink(label, async () => {
      const groups = (await loadDetail(point))?.groups ?? [];
      const sectionId = groups.some(({ genes }) => genes.includes(gene)) ? "group" : "point";
      await navigateToPoint(point, sectionId, { "view.group": geneName, "view.number": undefined });
    });
  const renderPanel = (name: string) =>
    renderFigure({
      title: `${geneName} by ${getLabel(name)}`,
      provenance: [["method", method.title]],
      createSpec: (width) => createFractionSpec(searchedPoints, selectingIds, name, width),
    });
  const columns: Column<Point>[] = [
    { label: "Point", getValue: ({ id }) => id, render: (point) => createPointLink("Show", point) },
    ...createCoordinateColumns(method.sweptCoordinates),
  ];
  const nearestPoint = findNearestPoint(getFeaturedPoint(method), selectingPoints);
  return [
    createElement("p", summary, " ", createPointLink("Show it there", nearestPoint)),
    selectingPoints.length < searchedPoints.length &&
      createElement("div.panels.narrow", method.sweptCoordinates.map(renderPanel)),
    method.sweptCoordinates.length > 0 &&
      createCollapsible("List the points", () =>
        renderTable({ title: `Points at which ${method.title} chooses ${geneName}`, rows: selectingPoints, columns }),
      ),
  ];
}

function describeGene(gene: number): string {
  const [referenceNames, event] = [findReferenceNames(gene), describeLinkedEvent(gene)];
  const networkCount = getTable("networks").length;
  const missingCount = networkCount - countNetworks(gene);
  const sentences = [
    `Altered in ${formatCount(countAlteredSamples(gene), sampleNoun)} (${formatPercent(getFrequency(gene))}).`,
    event && `Its calls are mostly a neighbour's: ${event}.`,
    referenceNames.length > 0 && `A known gene in ${formatList(referenceNames)}.`,
    missingCount > 0 &&
      (networkCount === 1
        ? "It is not in the network."
        : `It is missing from ${missingCount} of the ${networkCount} networks.`),
  ];
  return sentences.filter(Boolean).join(" ");
}

function renderGeneTable(genes: number[], findSelectingIds: SelectionIndex): Child {
  const rows = genes.map((gene) => ({ gene, selectingIds: findSelectingIds(gene) }));
  type GeneRow = (typeof rows)[number];
  const methodColumns = methods.map((method) => {
    const points = listSearchedPoints(method);
    const help = `The fraction of its ${formatCount(points.length, "point")} that choose the gene.`;
    const getFraction = ({ selectingIds }: GeneRow) =>
      points.filter(({ id }) => selectingIds.has(id)).length / points.length;
    return createPercentColumn(`Chosen by ${method.title}`, help, getFraction);
  });
  const columns: Column<GeneRow>[] = [
    { label: "Gene", getValue: ({ gene }) => getGeneName(gene), render: ({ gene }) => createGeneLink(gene) },
    { label: `${capitalizeText(sampleNoun)}s altered`, getValue: ({ gene }) => countAlteredSamples(gene) },
    { label: "Known in", getValue: ({ gene }) => findReferenceNames(gene).join(", ") },
    ...methodColumns,
  ];
  return renderTable({ title: "Your genes", rows, columns, initialRowCount: 50 });
}

const genesByFrequency = sortByFrequency(namedGenes);
const genesBySymbol = new Map(namedGenes.map((gene) => [getGeneName(gene).toUpperCase(), gene]));

function renderSuggestions(symbol: string, matchedGenes: number[]): Child {
  const genes = genesByFrequency.filter(
    (gene) => !matchedGenes.includes(gene) && getGeneName(gene).toUpperCase().includes(symbol),
  );
  const label = matchedGenes.length > 0 ? "See also: " : "Did you mean: ";
  return genes.length > 0 && createElement("p", label, renderGeneList(genes.slice(0, 10)));
}

function renderSearchResult(query: string, findSelectingIds: SelectionIndex): Child {
  const normalizedQuery = query.trim().toUpperCase();
  const symbols = genesBySymbol.has(normalizedQuery)
    ? [normalizedQuery]
    : removeDuplicates(normalizedQuery.split(/[\s,;]+/).filter(Boolean));
  // A cohort and a network may use different symbols for one gene, so a query can match several.
  const findGenes = (symbol: string) => listSynonyms(symbol).flatMap((synonym) => genesBySymbol.get(synonym) ?? []);
  const genes = removeDuplicates(symbols.flatMap(findGenes));
  const unknownSymbols = symbols.filter((symbol) => findGenes(symbol).length === 0);
  const synonymNotes = symbols.flatMap((symbol) => {
    const synonyms = findGenes(symbol)
      .map(getGeneName)
      .filter((name) => name.toUpperCase() !== symbol);
    return synonyms.length > 0 ? `${symbol} appears in the inputs as ${formatList(synonyms)}. ` : [];
  });
  const renderGene = (gene: number) => [
    createElement("h3", getGeneName(gene)),
    createElement("p", describeGene(gene)),
    methods.map((method) => renderSelectingPoints(gene, method, findSelectingIds(gene))),
  ];
  return [
    symbols.length === 1 && renderSuggestions(symbols[0] ?? "", genes),
    synonymNotes.length > 0 && createExplanation(synonymNotes),
    unknownSymbols.length > 0 &&
      createExplanation(
        `No gene named ${formatList(unknownSymbols, 20)} is in a network or often altered in the cohort.`,
      ),
    symbols.length === 1 ? genes.map(renderGene) : renderGeneTable(genes, findSelectingIds),
  ];
}

export async function loadGeneSearch(): Promise<HTMLElement> {
  const findSelectingIds = await loadSelectionIndex();
  const input = createElement("input");
  const placeholder = `such as ${genesByFrequency.slice(0, 2).map(getGeneName).join(", ")}`;
  Object.assign(input, { type: "search", id: "gene-query", spellcheck: false, autocomplete: "off", placeholder });
  const result = createElement("div");
  let renderedQuery = "";

  function renderQuery(): void {
    const query = getViewOptions()["view.search"] ?? "";
    if (query === renderedQuery) return;
    renderedQuery = query;
    if (input.value !== query) input.value = query;
    setChildren(result, renderSearchResult(query, findSelectingIds));
  }

  input.addEventListener("input", () => updateView({ "view.search": input.value || undefined }, "genes", "replace"));
  subscribeToView(result, renderQuery);
  renderQuery();
  const label = createElement("span", "Where in the sweep is this gene, or each gene of a list, chosen?");
  return createElement("div", createElement("label.menu", label, input), result);
}
