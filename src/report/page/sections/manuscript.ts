// A methods paragraph with the settings, the program version and the citations.

import { cancerTypeCount, hypermutatedCount, sampleNoun, totalSampleCount } from "../cohort";
import { getNumber, getTable, getText, hasResultsTable, hasValue, removeDuplicates, runMetadata } from "../data";
import { type Child, createButton, createElement, createExplanation } from "../dom";
import { formatCount, formatList, formatNumber, quoteName } from "../format";
import { references } from "../genes";
import { calibratedNullModel, getLabel, randomizations } from "../glossary";
import { allPoints, formatNetwork, listCoordinateValues, type Method, methods } from "../points";

const citations: string[] = [];

/** Returns the citation's marker. Citations are numbered in order of first use. */
function addCitation(citation: string): string {
  if (!citations.includes(citation)) citations.push(citation);
  return `[${citations.indexOf(citation) + 1}]`;
}

function formatValues(values: string[]): string {
  if (values.length <= 6 || Number.isNaN(Number(values[0]))) return formatList(values);
  const steps = removeDuplicates(
    values.slice(1).map((value, index) => Number((Number(value) - Number(values[index])).toPrecision(4))),
  );
  return `${values[0]} to ${values.at(-1)} ${steps.length === 1 ? `in steps of ${steps[0]}` : `(${values.length} values)`}`;
}

function describeMethod({ title, citation, groupNoun, parameters, points, ranksDrivers }: Method): string[] {
  const settings = parameters
    .filter((parameter) => hasValue(parameter, "values"))
    .map(
      (parameter) =>
        `${getLabel(getText(parameter, "name"))} = ${formatValues(getText(parameter, "values").split(" "))}`,
    );
  const networks = listCoordinateValues(points, "network").filter(Boolean);
  const moduleSubject = ranksDrivers ? `Driver genes${networks.length > 0 ? " and modules" : ""}` : "Driver modules";
  const subject = groupNoun === "pair" ? "Pairs of cooperating pathways" : moduleSubject;
  const networkNames = getTable("networks").map(formatNetwork);
  const networkClause =
    networks.length === 0
      ? ", without a network"
      : networks.some((name) => !networkNames.includes(name))
        ? ", on each network and on their combination"
        : "";
  return [
    `${subject} were sought with ${title} ${addCitation(citation)}${settings.length > 0 ? ` (${settings.join("; ")})` : ""}${networkClause}.`,
    ranksDrivers
      ? `Genes were ranked by their posterior probability of positive selection, from their alterations against a background fitted to the cohort${networks.length > 0 ? " and a prior from the network" : ""}; a gene's q is the mean of one minus that probability down to its rank.`
      : "",
  ];
}

function describeData(): string[] {
  const networks = getTable("networks").map(
    (row) =>
      `${quoteName(formatNetwork(row))} (${formatCount(getNumber(row, "genes"), "gene")}, ${formatCount(getNumber(row, "edges"), "interaction")})`,
  );
  const networkClause = `, on the interaction ${networks.length === 1 ? "network" : "networks"} ${formatList(networks)}`;
  const excludingMethods = methods.filter(({ usesHypermutated }) => !usesHypermutated).map(({ title }) => title);
  return [
    `Somatic alterations of ${formatCount(totalSampleCount, sampleNoun)}${cancerTypeCount > 1 ? ` with ${cancerTypeCount} cancer types` : ""}`,
    `were analysed with driversweep ${getText(runMetadata, "version")} (random seed ${getText(runMetadata, "seed")})${networks.length > 0 ? networkClause : ""}.`,
    hypermutatedCount > 0
      ? `They include ${formatCount(hypermutatedCount, `hypermutated ${sampleNoun}`)}${excludingMethods.length > 0 ? `, which ${formatList(excludingMethods)} left out` : ""}.`
      : "",
    listCoordinateValues(allPoints, "cohort").length > 1
      ? `These subsets were also analysed on their own: ${listCoordinateValues(allPoints, "cohort")
          .filter((name) => name !== "all")
          .join(", ")}.`
      : "",
  ];
}

/** Describes the replicates of the null models if `isNullModel` is true, else those of the resamplings. */
function describeReplicateSets(isNullModel: boolean): string {
  const descriptions = [...randomizations].flatMap(([name, { description, claims }]) => {
    const rows = getTable("replicates").filter((row) => row.randomization === name);
    if (rows.length === 0 || (claims !== undefined) !== isNullModel) return [];
    const replicateCount = Math.max(...rows.map((row) => getNumber(row, "replicates")));
    const titles = methods.filter((method) => rows.some((row) => row.method === method.name)).map(({ title }) => title);
    return `${formatCount(replicateCount, "data set")} with ${description}${titles.length < methods.length ? ` (${formatList(titles)})` : ""}`;
  });
  return descriptions.join(", and on ");
}

function describeReplicates(): string[] {
  const [nullSets, resampledSets] = [true, false].map(describeReplicateSets);
  const westfallCitation = "Westfall PH, Young SS. Resampling-Based Multiple Testing. Wiley, 1993.";
  const trainedMethods = methods.filter(({ hasRandomStarts }) => hasRandomStarts).map(({ title }) => title);
  return [
    nullSets ? `Significance was assessed by repeating the search on ${nullSets}.` : "",
    nullSets
      ? "Each module or pair was compared with the best one found in each replicate, and p = (b + 1) / (N + 1), where b of N replicates reached the observed value."
      : "",
    sampleNoun === "sample" && getTable("replicates").some((row) => row.randomization === calibratedNullModel)
      ? "In the stratified permutations, the samples of one patient were one unit."
      : "",
    nullSets && allPoints.length > 1
      ? `P-values were also adjusted over all settings by the maximum standardized statistic ${addCitation(westfallCitation)}.`
      : "",
    resampledSets ? `Stability was assessed on ${resampledSets}.` : "",
    (nullSets || resampledSets) && trainedMethods.length > 0
      ? `For ${formatList(trainedMethods)}, the replicates reused the model trained on the observed data.`
      : "",
  ];
}

function describeScores(): string[] {
  const testsByTable = {
    cancer_types: "association with cancer types (Mantel–Haenszel test within deciles of mutation burden)",
    survival: "survival (log-rank test with permutation p-values)",
    enrichment: "gene-set enrichment (hypergeometric test)",
  };
  const tests = Object.entries(testsByTable).flatMap(([table, test]) => (hasResultsTable(table) ? test : []));
  const lists = references.map(({ name, genes }) => `the list ${quoteName(name)} (${formatNumber(genes.size)} genes)`);
  const hochbergCitation =
    "Benjamini Y, Hochberg Y. Controlling the false discovery rate. J R Stat Soc B 57(1):289–300, 1995.";
  return [
    lists.length > 0
      ? `The chosen genes were compared with the known cancer genes of ${formatList(lists)}, beside a ranking by alteration frequency alone.`
      : "",
    tests.length > 0
      ? `Results were tested for ${formatList(tests)}, with control of the false discovery rate ${addCitation(hochbergCitation)}.`
      : "",
  ];
}

export function renderManuscript(): Child {
  const sentences = [
    ...describeData(),
    ...methods.flatMap(describeMethod),
    ...describeReplicates(),
    ...describeScores(),
  ];
  const passage = createElement(
    "div.manuscript",
    createElement("p", sentences.filter(Boolean).join(" ")),
    citations.map((citation) => createExplanation(`${addCitation(citation)} ${citation}`)),
  );
  const copyButton = createButton("Copy", async () => {
    getSelection()?.selectAllChildren(passage);
    copyButton.textContent = await Promise.try(() => navigator.clipboard.writeText(String(getSelection()))).then(
      () => "Copied",
      () => "Selected: now copy it",
    );
  });
  return [
    createExplanation("Add the sources of your own data: the cohort, the networks and the gene lists."),
    passage,
    copyButton,
  ];
}
