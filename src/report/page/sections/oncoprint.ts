// Oncoprints: the alterations of a list of genes in each sample.

import type { TopLevelSpec } from "vega-lite";
import { type Alterations, alterationKinds, type CancerType, type Cohort, sampleNoun } from "../cohort";
import type { Detail, Group } from "../detail";
import { type Child, createExplanation } from "../dom";
import { type Figure, renderFigure, tooltip } from "../figure";
import { formatCount, formatPercent, uncapitalizeText } from "../format";
import { describeLinkedEvent, getGeneName } from "../genes";
import { colors } from "../palette";
import { getGroupProvenance, getPointProvenance } from "../provenance";

const maxGeneTrackCount = 35;
const maxDriverTrackCount = 20;
const unalteredKind = "not altered";
/** Parallel to `alterationKinds`. */
const kindColors = [colors.green, colors.vermilion, colors.blue, colors.orange, colors.purple];

/** One row of an oncoprint. */
interface Track {
  label: string;
  alterations: Alterations;
}

/** Sorts the samples of a type lexicographically by their alterations in `tracks`, altered samples first. */
function sortSamples({ firstSample, sampleCount }: CancerType, tracks: Track[]): number[] {
  const getSortKey = (sample: number) =>
    tracks.map(({ alterations }) => (alterations.has(sample) ? "0" : "1")).join("") +
    tracks.map(({ alterations }) => alterations.get(sample) ?? 0).join("");
  return Array.from({ length: sampleCount }, (_, index) => ({
    sample: firstSample + index,
    key: getSortKey(firstSample + index),
  }))
    .sort((a, b) => Number(a.key > b.key) - Number(a.key < b.key))
    .map(({ sample }) => sample);
}

/** Run-length encodes a track, which limits the number of SVG elements. `offset` is the x of the first sample. */
function createBars({ label, alterations }: Track, samples: number[], offset: number, typeName: string) {
  const alteredCount = samples.filter((sample) => alterations.has(sample)).length;
  const tooltipText = `${label}\n${typeName}: ${alteredCount} of ${formatCount(samples.length, sampleNoun)} (${formatPercent(alteredCount / samples.length)})`;
  const bars = [{ label, tooltip: tooltipText, start: offset, end: offset + samples.length, kind: unalteredKind }];
  for (const [index, sample] of samples.entries()) {
    const kind = alterationKinds[alterations.get(sample) ?? -1];
    if (!kind) continue;
    const lastBar = bars.at(-1);
    if (lastBar?.kind === kind && lastBar.end === offset + index) lastBar.end += 1;
    else bars.push({ label, tooltip: tooltipText, kind, start: offset + index, end: offset + index + 1 });
  }
  return bars;
}

function createOncoprintSpec(tracks: Track[], cohort: Cohort, width: number): TopLevelSpec {
  const gap = cohort.sampleCount / 250;
  let nextOffset = 0;
  const blocks = cohort.types.map((type) => {
    const offset = nextOffset;
    nextOffset += type.sampleCount + gap;
    const samples = sortSamples(type, tracks);
    const coveredCount = samples.filter((sample) => tracks.some(({ alterations }) => alterations.has(sample))).length;
    return {
      bars: tracks.flatMap((track) => createBars(track, samples, offset, type.name)),
      heading: {
        start: offset + type.sampleCount / 2,
        name: `${type.name} ${formatPercent(coveredCount / type.sampleCount)}`,
      },
    };
  });
  const bars = blocks.flatMap((block) => block.bars);
  const kinds = [...alterationKinds, unalteredKind].filter((kind) => bars.some((bar) => bar.kind === kind));
  const range = kinds.map((kind) => kindColors[alterationKinds.indexOf(kind)] ?? colors.lightGray);
  const domain = [0, nextOffset - gap];
  const x = {
    field: "start",
    type: "quantitative",
    axis: null,
    scale: { domain, nice: false },
  } as const;
  // Below this width the figure scrolls, so that the type headings do not overlap.
  const minWidth = Math.min(170 + 40 * blocks.length, 1100);
  return {
    width: Math.max(width, minWidth),
    height: 17 * tracks.length,
    autosize: { type: "fit-x", contains: "padding" },
    layer: [
      {
        data: { values: bars },
        mark: "rect",
        encoding: {
          x,
          x2: { field: "end" },
          tooltip,
          y: {
            field: "label",
            type: "nominal",
            axis: { title: null, ticks: false, domain: false, labelPadding: 6 },
            scale: { domain: tracks.map(({ label }) => label), paddingInner: 0.15 },
          },
          color: {
            field: "kind",
            title: null,
            legend: { columns: width < 620 ? 1 : 6 },
            scale: { domain: kinds, range },
          },
        },
      },
      {
        data: { values: blocks.map(({ heading }) => heading) },
        mark: {
          type: "text",
          fontSize: 12,
          color: colors.text,
          limit: blocks.length > 1 ? 130 : width / 2,
          ...(blocks.length > 3 ? { angle: 305, align: "left" } : {}),
        },
        encoding: { x, y: { value: -9 }, text: { field: "name" } },
      },
    ],
  };
}

/** Returns the union of the alterations of `genes`. A sample gets its first kind in `alterationKinds`. */
function createTrack(name: string, genes: number[], cohort: Cohort): Track {
  const entries = genes.flatMap((gene) => [...(cohort.getAlterations(gene) ?? [])]);
  const alterations = new Map(entries.sort(([, kindA], [, kindB]) => kindB - kindA));
  return { label: `${name} ${formatPercent(alterations.size / cohort.sampleCount)}`, alterations };
}

function createGeneTrack(gene: number, cohort: Cohort): Track {
  return createTrack(getGeneName(gene) + (describeLinkedEvent(gene) && "†"), [gene], cohort);
}

function describeOncoprint(cohort: Cohort): string {
  const scrollHint = cohort.types.length > 4 ? "On a narrow screen, scroll sideways for the other cancer types. " : "";
  return `Each ${sampleNoun} is a thin column and each gene a row. The heading gives the fraction of ${sampleNoun}s altered in any row. ${scrollHint}`;
}

/** Returns undefined if the page size limit excludes one of the genes. */
export function createGroupOncoprint(group: Group, cohort: Cohort): Figure | undefined {
  const alteredCounts = new Map(group.genes.map((gene) => [gene, cohort.getAlterations(gene)?.size ?? -1]));
  if (alteredCounts.values().some((count) => count < 0)) return undefined;
  const genes = group.genes.toSorted((a, b) => (alteredCounts.get(b) ?? 0) - (alteredCounts.get(a) ?? 0));
  const remainingGenes = genes.slice(maxGeneTrackCount);
  const pathwayTracks = group.pathways.map((pathway, side) => {
    const unsharedGenes = new Set(pathway.genes).difference(new Set(group.pathways[1 - side]?.genes));
    return createTrack(`${side === 0 ? "First" : "Second"} pathway`, [...unsharedGenes], cohort);
  });
  const tracks = [
    ...pathwayTracks,
    ...genes.slice(0, maxGeneTrackCount).map((gene) => createGeneTrack(gene, cohort)),
    ...(remainingGenes.length > 0
      ? [createTrack(formatCount(remainingGenes.length, "other gene"), remainingGenes, cohort)]
      : []),
  ];
  return {
    title: `Oncoprint of ${uncapitalizeText(group.title)}`,
    caption: [
      describeOncoprint(cohort),
      pathwayTracks.length > 0
        ? "The top two rows sum up each pathway without the genes that both hold; they overlap where both are altered."
        : "Mutually exclusive genes form a staircase.",
      remainingGenes.length > 0 && " The last row sums up the less frequently altered genes.",
    ],
    provenance: getGroupProvenance(group),
    createSpec: (width) => createOncoprintSpec(tracks, cohort, width),
  };
}

/** Returns the oncoprint of the first selected genes, or undefined if the page size limit excludes one of them. */
export function createDriverOncoprint({ selectedGenes, point }: Detail, cohort: Cohort): Figure | undefined {
  const genes = selectedGenes.slice(0, maxDriverTrackCount);
  if (!genes.every(cohort.getAlterations)) return undefined;
  const tracks = genes.map((gene) => createGeneTrack(gene, cohort));
  tracks.sort((a, b) => b.alterations.size - a.alterations.size);
  return {
    title: `Oncoprint of the first ${formatCount(genes.length, "gene")}`,
    caption: describeOncoprint(cohort),
    provenance: getPointProvenance(point),
    createSpec: (width) => createOncoprintSpec(tracks, cohort, width),
  };
}

export function renderOncoprint(figure: Figure | undefined): Child {
  return figure
    ? renderFigure(figure)
    : createExplanation("The page size limit excludes the oncoprint of these genes.");
}
