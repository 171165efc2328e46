// Two-dimensional layout of gene networks.

import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";

export interface GeneNode {
  gene: number;
  x: number;
  y: number;
}

export interface Box {
  nodes: GeneNode[];
  width: number;
  height: number;
}

const margin = { x: 34, top: 44, bottom: 38 };

/** Computes a deterministic force-directed layout that is at most `maxWidth` pixels wide. */
export function computeForceLayout(genes: number[], edges: [number, number][], maxWidth: number): Box {
  const nodes = genes.map((gene) => ({ gene })) as GeneNode[];
  const linkForce = forceLink<GeneNode, { source: number | GeneNode; target: number | GeneNode }>(
    edges.map(([source, target]) => ({ source, target })),
  );
  forceSimulation(nodes)
    .force("link", linkForce.id(({ gene }) => gene).distance(52))
    .force("repulsion", forceManyBody().strength(-90))
    .force("collision", forceCollide(29))
    .force("x", forceX().strength(maxWidth < 500 ? 0.2 : 0.04))
    .force("y", forceY().strength(maxWidth < 500 ? 0.04 : 0.12))
    .stop()
    .tick(250);

  const xValues = nodes.map(({ x }) => x);
  const yValues = nodes.map(({ y }) => y);
  const [left, top] = [Math.min(...xValues), Math.min(...yValues)];
  const xExtent = Math.max(...xValues) - left;
  const xScale = Math.min(1, (maxWidth - 2 * margin.x) / xExtent);
  return {
    nodes: nodes.map(({ gene, x, y }) => ({
      gene,
      x: margin.x + (x - left) * xScale,
      y: margin.top + (y - top) / Math.sqrt(xScale),
    })),
    width: xExtent * xScale + 2 * margin.x,
    height: (Math.max(...yValues) - top) / Math.sqrt(xScale) + margin.top + margin.bottom,
  };
}

/** Packs `boxes`, in order, into rows of `width` pixels. The boxes of a row get the row's maximum height. */
export function packIntoRows<T extends Box>(boxes: T[], width: number): (T & { left: number; top: number })[] {
  const gap = 8;
  let [left, top, bottom] = [0, 0, 0];
  const packedBoxes = boxes.map((box) => {
    if (left > 0 && left + box.width > width) [left, top] = [0, bottom + gap];
    left += box.width + gap;
    bottom = Math.max(bottom, top + box.height);
    return { ...box, left: left - box.width - gap, top };
  });
  const getRowHeight = (rowTop: number) =>
    Math.max(...packedBoxes.filter((box) => box.top === rowTop).map((box) => box.height));
  return packedBoxes.map((box) => ({ ...box, height: getRowHeight(box.top) }));
}
