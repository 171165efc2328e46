// Network figures: the interactions within modules, and those between the two pathways of a pair.

import { type Cohort, sampleNoun } from "../cohort";
import type { Group } from "../detail";
import type { Figure } from "../figure";
import { formatCount } from "../format";
import { createGraphSpec, type Interaction, knownGeneLegend, type Scene } from "../graph";
import { computeForceLayout, type GeneNode, packIntoRows } from "../layout";
import { getGroupProvenance, type Provenance } from "../provenance";

const maxGenesPerModule = 80;
const maxGenesPerPathway = 20;

function findEdgesBetween(sources: GeneNode[], targets: GeneNode[], interactions: Interaction[]): Scene["edges"] {
  const indexByGene = (nodes: GeneNode[]) => new Map(nodes.map((node) => [node.gene, node]));
  const [sourceByGene, targetByGene] = [indexByGene(sources), indexByGene(targets)];
  return interactions.flatMap(({ a, b, weight }) => {
    const isForward = sourceByGene.has(a) && targetByGene.has(b);
    const [source, target] = [sourceByGene.get(isForward ? a : b), targetByGene.get(isForward ? b : a)];
    return source && target ? { source, target, weight } : [];
  });
}

function createModuleScene(modules: Group[], interactions: Interaction[], width: number): Scene {
  const boxes = modules.map(({ title, genes }) => {
    const drawnGenes = new Set(genes.slice(0, maxGenesPerModule));
    const moduleInteractions = interactions.filter(({ a, b }) => drawnGenes.has(a) && drawnGenes.has(b));
    const edges = moduleInteractions.map(({ a, b }): [number, number] => [a, b]);
    const box = computeForceLayout([...drawnGenes], edges, width);
    const titleWidth = Math.min(width, 20 + 8.6 * title.length);
    return { ...box, title, moduleInteractions, width: Math.max(box.width, titleWidth) };
  });
  const frames = packIntoRows(boxes, width).map((box) => ({
    ...box,
    nodes: box.nodes.map(({ gene, x, y }) => ({ gene, x: x + box.left, y: y + box.top })),
  }));
  const edges = frames.flatMap(({ nodes, moduleInteractions }) => findEdgesBetween(nodes, nodes, moduleInteractions));
  return { width, frames, edges, nodes: frames.flatMap(({ nodes }) => nodes) };
}

export function createModulesFigure(
  title: string,
  provenance: Provenance,
  modules: Group[],
  interactions: Interaction[],
  cohort: Cohort,
): Figure {
  const caption = [
    `Each dot is a gene, larger where more ${sampleNoun}s have it altered.`,
    knownGeneLegend,
    " Lines are the network's interactions within a module",
    interactions.some(({ weight }) => weight > 0)
      ? ", wider where the diffusion weight, in the stronger direction, is higher."
      : ".",
    modules.some(({ row }) => row.connected === 0) &&
      " A gene without a line is tied to its module through genes that are not drawn.",
    modules.some(({ genes }) => genes.length > maxGenesPerModule) &&
      ` Of a larger module, the first ${maxGenesPerModule} genes are drawn.`,
  ];
  const createSpec = (width: number) => createGraphSpec(createModuleScene(modules, interactions, width), cohort);
  return { title, caption, provenance, createSpec };
}

function createPairScene({ pathways }: Group, interactions: Interaction[], width: number): Scene {
  const rowHeight = 24;
  const [leftNodes = [], rightNodes = []] = pathways.map(({ genes }, side) =>
    genes.slice(0, maxGenesPerPathway).map((gene, index) => ({
      gene,
      x: side === 0 ? 85 : width - 85,
      y: 48 + index * rowHeight,
      labelSide: side === 0 ? ("left" as const) : ("right" as const),
    })),
  );
  const height = 44 + Math.max(leftNodes.length, rightNodes.length) * rowHeight;
  const frames = pathways.map(({ name }, side) => ({
    title: name,
    left: side * (width / 2 + 4),
    top: 0,
    width: width / 2 - 4,
    height,
  }));
  return {
    width,
    frames,
    nodes: [...leftNodes, ...rightNodes],
    edges: findEdgesBetween(leftNodes, rightNodes, interactions),
  };
}

function createPairFigure(pair: Group, interactions: Interaction[], cohort: Cohort): Figure {
  const [firstGenes, secondGenes] = [new Set(pair.pathways[0]?.genes), new Set(pair.pathways[1]?.genes)];
  const isCrossing = (a: number, b: number) => firstGenes.has(a) && secondGenes.has(b);
  const crossingInteractions = interactions.filter(({ a, b }) => isCrossing(a, b) || isCrossing(b, a));
  return {
    title: `Interactions within pair ${pair.number}`,
    caption: [
      `The two pathways are joined by ${formatCount(crossingInteractions.length, "interaction")} and share ${formatCount(firstGenes.intersection(secondGenes).size, "gene")}. `,
      `Up to ${maxGenesPerPathway} genes of each are drawn, the most frequently altered first and largest.`,
      knownGeneLegend,
    ],
    provenance: getGroupProvenance(pair),
    createSpec: (width) => createGraphSpec(createPairScene(pair, crossingInteractions, Math.min(width, 960)), cohort),
  };
}

export function createGroupNetworkFigure(group: Group, interactions: Interaction[], cohort: Cohort): Figure {
  return group.pathways.length > 0
    ? createPairFigure(group, interactions, cohort)
    : createModulesFigure(`${group.title} as a network`, getGroupProvenance(group), [group], interactions, cohort);
}
