// The first screen: each method's result at its featured point, and the cautions.

import { cancerTypeCount, hypermutatedCount, sampleNoun, totalSampleCount } from "../cohort";
import { getNumber, getTable, getText, removeDuplicates, runMetadata } from "../data";
import { type Detail, findSignificantGroups, loadDetail, sortBySignificance } from "../detail";
import {
  type Child,
  createCollapsible,
  createElement,
  createExplanation,
  createHeading,
  createLink,
  createList,
  focusElement,
} from "../dom";
import {
  capitalizeText,
  formatCount,
  formatList,
  formatNumber,
  formatPercent,
  formatPValue,
  quoteName,
  significanceLevel,
  uncapitalizeText,
} from "../format";
import { references, renderGeneList } from "../genes";
import { getLabel, randomizations } from "../glossary";
import { describeCoordinates, featuredPoints, methods, type Point } from "../points";
import { getPointProvenance } from "../provenance";
import { renderTable } from "../table";
import { navigateTo } from "../view_state";
import { listInputCautions, listPointCautions, listRunCautions } from "./cautions";
import { falseDiscoveryLevel, findSignificantDrivers, renderDriverTable } from "./drivers";
import { createBriefColumns } from "./group_table";

function describeStudy(): string {
  const networks = removeDuplicates(getTable("networks").map((row) => quoteName(getText(row, "network"))));
  return [
    formatCount(totalSampleCount, sampleNoun) +
      (hypermutatedCount > 0 ? ` (${formatNumber(hypermutatedCount)} hypermutated)` : "") +
      (cancerTypeCount > 1 ? ` with ${cancerTypeCount} cancer types` : ""),
    formatList(methods.map(({ title }) => title)),
    networks.length === 0
      ? "no network"
      : `${networks.length === 1 ? "network" : "networks"} ${formatList(networks, 4)}`,
    formatCount(getNumber(runMetadata, "points"), "point"),
  ].join(" · ");
}

/** Completes a sentence that starts with the method's title. */
function describeResult(detail: Detail): string {
  const { groups, groupNoun, drivers, selectedGenes } = detail;
  const groupCount = groups.length === 0 ? `no ${groupNoun}s` : formatCount(groups.length, groupNoun);
  const geneCount = formatCount(selectedGenes.length, "gene");
  if (drivers.length > 0) {
    const discoveryCount = findSignificantDrivers(detail).length;
    return discoveryCount === drivers.length
      ? `found ${formatCount(discoveryCount, "driver gene")} (q ≤ ${falseDiscoveryLevel}) and ${groupCount}`
      : `ranked ${geneCount}, ${discoveryCount || "none"} with q ≤ ${falseDiscoveryLevel}, and found ${groupCount}`;
  }
  if (groups.length === 0)
    return selectedGenes.length > 0 ? `chose ${geneCount} and found ${groupCount}` : `found ${groupCount}`;
  return `found ${groupCount}${groupNoun === "pair" ? " of pathways" : ""}, with ${geneCount} in all`;
}

function getReplicateCount({ getRows }: Detail, nullModel: string): number {
  const test = getRows("significance").find((row) => row.null_model === nullModel);
  return getNumber(test, "replicates");
}

/** Returns a clause such as "2 modules are more exclusive than chance". */
function describeTestResult(detail: Detail, nullModel: string): string {
  const { groupNoun } = detail;
  const claims = randomizations.get(nullModel)?.claims;
  const claim = claims?.[groupNoun] ?? claims?.module ?? `significant against ${getLabel(nullModel)}`;
  const significantCount = findSignificantGroups(detail, nullModel).length;
  if (significantCount === 0) return `no ${groupNoun} is shown to be ${claim}`;
  return `${formatCount(significantCount, groupNoun)} ${significantCount === 1 ? "is" : "are"} ${claim}`;
}

function describeMissingTest({ groupNoun, isDegenerate }: Detail): string {
  return isDegenerate
    ? "the cut is degenerate, so it gets no verdict"
    : `the ${groupNoun}s were not tested against chance, so take them as leads`;
}

function renderTestResult(detail: Detail, nullModel: string): Child {
  const titles = findSignificantGroups(detail, nullModel).map(({ title }) => uncapitalizeText(title));
  const replicateCount = getReplicateCount(detail, nullModel);
  const resolution = `with ${formatCount(replicateCount, "replicate")} of ${getLabel(nullModel)}, the smallest possible p is ${formatPValue(1 / (replicateCount + 1))}.`;
  const claim = [
    createElement("strong", capitalizeText(describeTestResult(detail, nullModel))),
    ` (p ≤ ${significanceLevel})`,
  ];
  if (titles.length === 0) return [claim, `; ${resolution}`];
  const adjustedCount = findSignificantGroups(detail, nullModel, "p_grid").length;
  const caveat = randomizations.get(nullModel)?.caveat;
  return [
    claim,
    `: ${formatList(titles, detail.groupNoun === "pair" ? 2 : 4)}. `,
    detail.point.method.points.length > 1
      ? `Allowing for all the points tried leaves ${adjustedCount || "none"}; ${resolution}`
      : capitalizeText(resolution),
    caveat && ` ${caveat}`,
  ];
}

function describeKnownGenes({ row }: Point): string[] {
  const counts = references
    .filter(({ name }) => getNumber(row, `${name}_hits`) >= 0)
    .map(
      ({ name }) =>
        `${formatNumber(getNumber(row, `${name}_hits`))} in the list ${quoteName(name)} (${formatNumber(getNumber(row, `${name}_hits_by_frequency`))} by frequency alone)`,
    );
  return counts.length > 0 ? [`Known cancer genes among those chosen: ${formatList(counts)}.`] : [];
}

/** Describes the change of one coordinate, other than the cohort or the cut, that replaces the most genes or pairs. */
function describeLargestChange({ method, coordinates, row, id }: Point): string[] {
  if (row.baseline_point !== id) return [];
  const noun = method.groupNoun === "pair" ? "pair" : "gene";
  const changes = method.points.flatMap((neighbor) => {
    const [name, ...otherNames] = method.sweptCoordinates.filter(
      (key) => neighbor.coordinates[key] !== coordinates[key],
    );
    const fraction = getNumber(neighbor.row, `${noun}_change`);
    return name && name !== "cohort" && otherNames.length === 0 && fraction > 0 ? { name, neighbor, fraction } : [];
  });
  const [largestChange] = changes.sort((a, b) => b.fraction - a.fraction);
  if (!largestChange) return [];
  const { name, neighbor, fraction } = largestChange;
  const [oldValue, newValue] = [coordinates, neighbor.coordinates].map(
    (values) => getText(values, name) || "its default",
  );
  const cut = method.cutParameters.find((key) => key in coordinates && method.sweptCoordinates.includes(key));
  const condition = cut ? `With ${getLabel(cut)} held at ${coordinates[cut]}, changing` : "Changing";
  return [
    `${condition} ${getLabel(name)} from ${oldValue} to ${newValue} replaces ${formatPercent(fraction)} of the ${noun}s; no other single change replaces more.`,
  ];
}

function renderMethodFindings(detail: Detail): Child {
  const { point, groups, groupNoun, nullModels, selectedGenes } = detail;
  const { title, sweptCoordinates, usesHypermutated } = point.method;
  const testResults =
    nullModels.length > 0
      ? nullModels.map((nullModel) => renderTestResult(detail, nullModel))
      : [`${capitalizeText(describeMissingTest(detail))}.`];
  const statements = [
    ...(groups.length > 0 ? testResults : []),
    ...describeKnownGenes(point),
    ...describeLargestChange(point),
  ];
  const coordinates = describeCoordinates(point);
  return [
    createHeading(`${title} ${describeResult(detail)}`, `findings-${point.method.name}`),
    createExplanation(
      coordinates && `With ${coordinates}.`,
      hypermutatedCount > 0 && ` Hypermutated ${sampleNoun}s are ${usesHypermutated ? "included" : "left out"}.`,
      sweptCoordinates.includes("cohort") && " The next section has each cancer type or group on its own.",
    ),
    selectedGenes.length > 0 && createList(statements),
    renderDriverTable(detail, true),
    groups.length === 0 && detail.drivers.length === 0 && createElement("p", renderGeneList(selectedGenes, 30)),
    renderTable({
      title: `${title}'s ${groupNoun}s${nullModels.length > 0 ? ", the most significant first" : ""}`,
      rows: sortBySignificance(detail),
      columns: createBriefColumns(detail),
      provenance: getPointProvenance(point),
      initialRowCount: 6,
    }),
  ];
}

/** Returns one line with the method's result and its test against the first null model. */
function renderOverviewLine(detail: Detail): Child {
  const [nullModel] = detail.nullModels;
  const testResult = nullModel ? describeTestResult(detail, nullModel) : describeMissingTest(detail);
  const { name, title } = detail.point.method;
  return [
    createElement(
      "strong",
      createLink(title, () => navigateTo(`findings-${name}`)),
    ),
    ` ${describeResult(detail)}${detail.groups.length > 0 ? `; ${testResult}` : ""}.`,
  ];
}

function createCautionPanel(details: Detail[]): HTMLElement {
  const entries = details.flatMap((detail) =>
    listPointCautions(detail).map((message) => ({ message, title: detail.point.method.title })),
  );
  const methodCautions = [...Map.groupBy(entries, ({ message }) => message)].map(([message, duplicates]) => [
    duplicates.length < details.length &&
      createElement("strong", `${formatList(duplicates.map(({ title }) => title))}. `),
    message,
  ]);
  const isTruncated = getTable("limits").some((row) => row.severe === 1);
  const cautions = [
    ...listRunCautions(),
    ...methodCautions,
    ...listInputCautions(),
    ...(isTruncated ? ["The sweep is summarized; the end of the page says how."] : []),
  ];
  const visibleCount = cautions.length > 9 ? 7 : cautions.length;
  return createElement(
    "aside.cautions",
    createElement("h3", "Read with care"),
    cautions.length === 0
      ? createElement("p", "The checks of the inputs and the results raised nothing.")
      : createList(cautions.slice(0, visibleCount)),
    visibleCount < cautions.length &&
      createCollapsible(`${cautions.length - visibleCount} more`, () => createList(cautions.slice(visibleCount))),
  );
}

export async function loadFindingsSection(): Promise<Child> {
  const details = (await Promise.all(featuredPoints.map(loadDetail))).filter((detail) => detail !== null);
  const cautionPanel = createCautionPanel(details);
  const cautionLink = createLink("What to read with care ↓", () => focusElement(cautionPanel));
  const overview = details.length > 1 && createList(details.map(renderOverviewLine), "ul.overview");
  return [
    createExplanation(describeStudy()),
    createElement("p.cautions-link", cautionLink),
    createElement(
      "div.findings-layout",
      createElement("div", overview, details.map(renderMethodFindings)),
      cautionPanel,
    ),
  ];
}
