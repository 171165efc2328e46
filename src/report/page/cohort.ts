// The alteration matrix. A sample is an anonymous index.

import { computeSum, getNumber, getTable, getText, loadPack, runMetadata, toRows } from "./data";
import type { Point } from "./points";

/** The labels of EventKind, in the order of its enumerators. */
export const alterationKinds = ["mutation", "amplification", "deletion", "copy-number change", "fusion"];

export interface CancerType {
  name: string;
  /** False for the samples without a cancer type. */
  isSpecified: boolean;
  /** The samples have consecutive indices from `firstSample`, the hypermutated ones last. */
  firstSample: number;
  sampleCount: number;
}

/** The index into `alterationKinds` for each altered sample. */
export type Alterations = Map<number, number>;

export interface Cohort {
  types: CancerType[];
  sampleCount: number;
  /** Returns undefined if the page size limit excludes `gene`. */
  getAlterations: (gene: number) => Alterations | undefined;
}

/** The unit of the cohort: "sample" if a patient has several. */
export const sampleNoun = runMetadata?.has_repeated_patients === 1 ? "sample" : "patient";

function listCancerTypes(includesHypermutated: boolean): CancerType[] {
  const types = getTable("types").map((row) => ({
    name: getText(row, "cancer_type") || (getTable("types").length > 1 ? "no type" : `all ${sampleNoun}s`),
    isSpecified: getText(row, "cancer_type") !== "",
    firstSample: getNumber(row, "first"),
    sampleCount: getNumber(row, "samples") + (includesHypermutated ? getNumber(row, "hypermutated") : 0),
  }));
  return types.filter(({ sampleCount }) => sampleCount > 0);
}

export const cancerTypeCount = listCancerTypes(true).filter(({ isSpecified }) => isSpecified).length;
/** Zero unless a method of the sweep uses the hypermutated samples. */
export const hypermutatedCount = computeSum(getTable("types").map((row) => getNumber(row, "hypermutated")));
export const totalSampleCount = getNumber(runMetadata, "samples") + hypermutatedCount;

/** Loads the samples on which `point` ran. */
export async function loadCohort({ method, coordinates }: Point): Promise<Cohort> {
  const tables = await loadPack("alterations");
  const rowRanges = new Map(toRows(tables?.genes).map((row) => [row.gene, row]));
  const { step: indexDeltas = [], kind: kinds = [] } = tables?.alterations ?? {};
  const groupMembers = new Set(
    toRows(tables?.members)
      .filter((row) => row.cohort === coordinates.cohort)
      .map((row) => getNumber(row, "index")),
  );
  /** Maps the page's sample indices to those of the cohort, in which each type's are consecutive. */
  const samples = new Map<number, number>();
  const types = listCancerTypes(method.usesHypermutated).flatMap((type) => {
    const isWholeType = coordinates.cohort === "all" || (groupMembers.size === 0 && coordinates.cohort === type.name);
    const firstSample = samples.size;
    for (let sample = type.firstSample; sample < type.firstSample + type.sampleCount; ++sample)
      if (isWholeType || groupMembers.has(sample)) samples.set(sample, samples.size);
    return samples.size > firstSample ? [{ ...type, firstSample, sampleCount: samples.size - firstSample }] : [];
  });

  function getAlterations(gene: number): Alterations | undefined {
    const rowRange = rowRanges.get(gene);
    if (!rowRange) return undefined;
    const alterations: Alterations = new Map();
    for (let rowIndex = Number(rowRange.first), sample = 0; rowIndex < Number(rowRange.end); ++rowIndex) {
      sample += Number(indexDeltas[rowIndex]);
      const cohortIndex = samples.get(sample);
      if (cohortIndex !== undefined) alterations.set(cohortIndex, Number(kinds[rowIndex]));
    }
    return alterations;
  }

  return { types, sampleCount: samples.size, getAlterations };
}
