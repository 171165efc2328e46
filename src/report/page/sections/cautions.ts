// Warnings about the inputs, the run and a point's result.

import { sampleNoun } from "../cohort";
import { getNumber, getTable, getText, hasValue, removeDuplicates, runMetadata } from "../data";
import type { Detail, Group } from "../detail";
import {
  capitalizeText,
  formatCount,
  formatList,
  formatNumber,
  formatPercent,
  formatPValue,
  significanceLevel,
} from "../format";
import { describeLinkedEvent, getGeneName, hasName, references, sortByFrequency } from "../genes";
import { getLabel } from "../glossary";

function formatGroupNumbers(groups: Group[]): string {
  const numbers = groups.map(({ number }) => String(number));
  return formatList(numbers, 8);
}

function checkDegenerateCut({ isDegenerate, groups, point }: Detail): string[] {
  const geneCount = Math.max(...groups.map(({ genes }) => genes.length));
  const advice = point.method.sizeLimit && ` Choose a smaller ${point.method.sizeLimit}.`;
  return isDegenerate
    ? [
        `The cut is degenerate: its module of ${formatCount(geneCount, "gene")} is just a connected part of the network.${advice}`,
      ]
    : [];
}

function checkLinkedGenes({ selectedGenes }: Detail): string[] {
  const genesByEvent = Map.groupBy(sortByFrequency(selectedGenes).filter(describeLinkedEvent), describeLinkedEvent);
  const descriptions = [...genesByEvent].map(([event, genes]) => `${formatList(genes.map(getGeneName), 3)} (${event})`);
  return descriptions.length > 0
    ? [
        `† These genes share most of their calls with a neighbour, so those calls do not single them out: ${formatList(descriptions, 3)}.`,
      ]
    : [];
}

function checkUnnamedGenes({ selectedGenes }: Detail): string[] {
  const unnamedCount = selectedGenes.filter((gene) => !hasName(gene)).length;
  return unnamedCount > 0
    ? [
        `The page does not name ${formatCount(unnamedCount, "rarely altered gene")} that no network or list confirms, since such a name could be a patient's. driversweep export prints all names.`,
      ]
    : [];
}

function checkSingleSampleGenes({ groups }: Detail): string[] {
  const flaggedGroups = groups.filter(({ row, genes }) => 2 * getNumber(row, "single_sample_genes") > genes.length);
  const numbers = formatGroupNumbers(flaggedGroups);
  const subject = flaggedGroups.length === 1 ? `Module ${numbers} is` : `Modules ${numbers} are`;
  return flaggedGroups.length > 0 ? [`${subject} made mostly of genes that are altered in one ${sampleNoun}.`] : [];
}

function checkPairCorrelations({ groups }: Detail): string[] {
  const flaggedGroups = groups.filter(({ row }) => getNumber(row, "correlation") <= 0);
  const subject = `${flaggedGroups.length === 1 ? "pair" : "pairs"} ${formatGroupNumbers(flaggedGroups)}`;
  return flaggedGroups.length > 0
    ? [`The two pathways do not occur together in ${subject}: the correlation is not positive.`]
    : [];
}

function checkReplicateCounts({ getRows }: Detail): string[] {
  const messages = getRows("significance").flatMap((test) => {
    const replicateCount = getNumber(test, "replicates");
    const minP = 1 / (replicateCount + 1);
    const subject = `${formatCount(replicateCount, "replicate")} of ${getLabel(getText(test, "null_model"))}`;
    return minP > significanceLevel ? `With ${subject}, no p can be below ${formatPValue(minP)}.` : [];
  });
  return removeDuplicates(messages);
}

function checkFrequencyBaseline({ point: { row } }: Detail): string[] {
  return references.flatMap(({ name }) => {
    const [hitCount, baselineHitCount] = [getNumber(row, `${name}_hits`), getNumber(row, `${name}_hits_by_frequency`)];
    return baselineHitCount > hitCount
      ? `Ranking genes by frequency alone finds more known genes (${name}): ${baselineHitCount} against ${hitCount}.`
      : [];
  });
}

/** A note that starts with "METHOD used" summarizes the inputs; every other note is a warning. */
export function getNotes({ getRows, point }: Detail, kind: "input summary" | "warning"): string[] {
  const notes = getRows("notes").map((row) => getText(row, "note"));
  return notes.filter((note) => note.startsWith(`${point.method.title} used `) === (kind === "input summary"));
}

export function listPointCautions(detail: Detail): string[] {
  return [
    checkDegenerateCut(detail),
    checkLinkedGenes(detail),
    getNotes(detail, "warning"),
    checkSingleSampleGenes(detail),
    checkPairCorrelations(detail),
    checkReplicateCounts(detail),
    checkFrequencyBaseline(detail),
    checkUnnamedGenes(detail),
  ].flat();
}

export function listRunCautions(): string[] {
  const failedCount = getNumber(runMetadata, "failed_tasks");
  const failedPercent = formatPercent(failedCount / getNumber(runMetadata, "tasks"));
  return [
    getText(runMetadata, "partial"),
    failedCount > 0
      ? `${formatCount(failedCount, "task")} (${failedPercent}) failed, so some points or replicates are missing.`
      : "",
  ].filter(Boolean);
}

export function listInputCautions(): string[] {
  const warnings = getTable("audit").filter((row) => row.warning === 1);
  return warnings.map((row) => {
    const examples = hasValue(row, "examples") ? ` (${getText(row, "examples")})` : "";
    return `${capitalizeText(getText(row, "input"))}: ${formatNumber(getNumber(row, "count"))} ${getText(row, "item")}${examples}.`;
  });
}
