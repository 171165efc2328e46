// The chart of a gene network whose layout is given.

import type { TopLevelSpec } from "vega-lite";
import { type Cohort, sampleNoun } from "./cohort";
import { getNumber, loadPack, toRows } from "./data";
import { tooltip } from "./figure";
import { capitalizeText, formatList, formatNumber, formatPercent } from "./format";
import { describeLinkedEvent, findReferenceNames, getFrequency, getGeneName, references } from "./genes";
import type { GeneNode } from "./layout";
import { colors } from "./palette";
import type { Point } from "./points";

export interface Interaction {
  a: number;
  b: number;
  /** The diffusion weight; NaN if the page has none. */
  weight: number;
}

export interface Frame {
  title: string;
  left: number;
  top: number;
  width: number;
  height: number;
}

export interface Scene {
  width: number;
  frames: Frame[];
  nodes: (GeneNode & { labelSide?: "left" | "right" })[];
  edges: { source: GeneNode; target: GeneNode; weight: number }[];
}

/** Loads a superset of the interactions within the modules or pairs of `point`; empty if it has no network. */
export async function loadInteractions({ id, row }: Point): Promise<Interaction[]> {
  const weightPack = await loadPack(`weights ${row.weights}`);
  const tables = weightPack?.points?.point?.includes(id) ? weightPack : await loadPack(`network ${row.variant}`);
  return toRows(tables?.edges).map((edge) => ({
    a: getNumber(edge, "a"),
    b: getNumber(edge, "b"),
    weight: getNumber(edge, "weight"),
  }));
}

export const knownGeneLegend = references.length > 0 && " Orange diamonds are known cancer genes.";

const x = { field: "x", type: "quantitative", scale: null } as const;
const y = { field: "y", type: "quantitative", scale: null } as const;
const computeNodeArea = (frequency: number) => 45 + 1500 * frequency;

function createNodeValues({ nodes }: Scene, cohort: Cohort) {
  return nodes.map(({ gene, x, y, labelSide }) => {
    const alterations = cohort.getAlterations(gene);
    const frequency = alterations ? alterations.size / cohort.sampleCount : getFrequency(gene);
    const [referenceNames, event] = [findReferenceNames(gene), describeLinkedEvent(gene)];
    const tooltipLines = [
      getGeneName(gene),
      `Altered in ${formatPercent(frequency)} of ${sampleNoun}s`,
      referenceNames.length > 0 && `Known: ${formatList(referenceNames)}`,
      event,
    ];
    return {
      x,
      y,
      frequency,
      labelSide,
      name: getGeneName(gene) + (event && "†"),
      kind: referenceNames.length > 0 ? "known cancer gene" : "other gene",
      labelOffset: Math.sqrt(computeNodeArea(frequency)) / 2 + 3,
      tooltip: tooltipLines.filter(Boolean).join("\n"),
    };
  });
}

function createEdgeValues({ edges }: Scene) {
  const maxWeight = Math.max(Number.MIN_VALUE, ...edges.map(({ weight }) => weight || 0));
  return edges.map(({ source, target, weight }) => ({
    x: source.x,
    y: source.y,
    x2: target.x,
    y2: target.y,
    width: Number.isNaN(weight) ? 1.2 : 0.6 + 6 * Math.sqrt(weight / maxWeight),
    tooltip: `${getGeneName(source.gene)} – ${getGeneName(target.gene)}${weight >= 0 ? `\nDiffusion weight ${formatNumber(weight, 2)}` : ""}`,
  }));
}

export function createGraphSpec(scene: Scene, cohort: Cohort): TopLevelSpec {
  const corners = { x, y, x2: { field: "x2" }, y2: { field: "y2" } };
  const frames = scene.frames.map(({ title, left, top, width, height }) => ({
    title,
    x: left,
    y: top,
    x2: left + width,
    y2: top + height,
    maxTitleWidth: width - 16,
  }));
  const nodeData = { values: createNodeValues(scene, cohort) };
  const domain = ["known cancer gene", "other gene"];
  const kindEncoding = { field: "kind", title: null, legend: references.length > 0 ? { symbolSize: 110 } : null };
  return {
    width: scene.width,
    height: Math.max(...frames.map(({ y2 }) => y2)),
    padding: 0,
    layer: [
      { data: { values: frames }, mark: { type: "rect", color: "#f4f6f8", cornerRadius: 6 }, encoding: corners },
      {
        data: { values: frames },
        mark: {
          type: "text",
          align: "left",
          dx: 8,
          dy: 14,
          fontSize: 13,
          fontWeight: "bold",
          color: colors.text,
          limit: { expr: "datum.maxTitleWidth" },
        },
        encoding: { x, y, text: { field: "title" } },
      },
      {
        data: { values: createEdgeValues(scene) },
        mark: { type: "rule", color: colors.gray, opacity: 0.45, strokeCap: "round" },
        encoding: { ...corners, strokeWidth: { field: "width", type: "quantitative", scale: null }, tooltip },
      },
      {
        data: nodeData,
        mark: { type: "point", filled: true, opacity: 1, stroke: "white", strokeWidth: 1 },
        encoding: {
          x,
          y,
          tooltip,
          color: { ...kindEncoding, scale: { domain, range: [colors.orange, colors.blue] } },
          shape: { ...kindEncoding, scale: { domain, range: ["diamond", "circle"] } },
          size: {
            field: "frequency",
            type: "quantitative",
            title: `${capitalizeText(sampleNoun)}s altered`,
            scale: { domain: [0, 1], range: [computeNodeArea(0), computeNodeArea(1)] },
            legend: {
              values: [0.01, 0.1, 0.4],
              format: ".0%",
              symbolFillColor: colors.gray,
              titleOrient: "left",
              orient: "top",
            },
          },
        },
      },
      {
        data: nodeData,
        mark: {
          type: "text",
          fontSize: 11,
          color: colors.text,
          align: { expr: "datum.labelSide === 'left' ? 'right' : datum.labelSide ? 'left' : 'center'" },
          dx: { expr: "datum.labelSide === 'left' ? -datum.labelOffset : datum.labelSide ? datum.labelOffset : 0" },
          dy: { expr: "datum.labelSide ? 0 : datum.labelOffset + 5" },
        },
        encoding: { x, y, text: { field: "name" }, tooltip },
      },
    ],
  };
}
