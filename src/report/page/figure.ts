// A figure with its title, caption and download button. Figures are drawn sequentially, nearest to the viewport first.

import type { TooltipHandler, View } from "vega";
import type { TopLevelSpec } from "vega-lite";
import { type Child, createButton, createElement, getElement } from "./dom";
import type { Provenance } from "./provenance";
import { saveFile } from "./save";

export interface Figure {
  title: string;
  /** A caption with elements is a function, so that a figure can be created without a document. */
  caption?: Child | (() => Child);
  /** The column of `points` that it shows, if it is one of several figures of its kind. */
  column?: string;
  provenance: Provenance;
  /** `width` is the available width in pixels. */
  createSpec: (width: number) => TopLevelSpec;
}

interface MountedFigure extends Figure {
  canvas: HTMLElement;
  drawnWidth?: number;
  view?: View;
}

const mountedFigures = new Set<MountedFigure>();
/** A new figure reserves the height of its predecessor with the same title, which prevents a layout shift. */
const heightsByTitle = new Map<string, number>();
let isDrawScheduled = false;

const showTooltip: TooltipHandler = (_handler, event, _item, value) => {
  const tooltip = getElement("tooltip");
  tooltip.hidden = !value;
  if (!value) return;
  tooltip.textContent = String(value);
  tooltip.style.left = `${Math.max(0, Math.min(event.clientX + 12, innerWidth - tooltip.offsetWidth - 20))}px`;
  tooltip.style.top = `${event.clientY + 16}px`;
};

function findNextStaleFigure(): MountedFigure | undefined {
  for (const figure of mountedFigures) {
    if (figure.canvas.isConnected) continue;
    figure.view?.finalize();
    mountedFigures.delete(figure);
  }
  const staleFigures = [...mountedFigures].filter(({ canvas, drawnWidth }) => canvas.clientWidth !== (drawnWidth ?? 0));
  const getDistance = ({ canvas }: MountedFigure) => Math.abs(canvas.getBoundingClientRect().top);
  return staleFigures.sort((a, b) => getDistance(a) - getDistance(b))[0];
}

async function drawFigure(figure: MountedFigure): Promise<void> {
  const { drawChart } = await import("./charts");
  const { canvas, title } = figure;
  figure.drawnWidth = canvas.clientWidth;
  figure.view?.finalize();
  figure.view = await drawChart(canvas, figure.createSpec(figure.drawnWidth), showTooltip);
  // Set after drawChart, because Vega overwrites the container's role and label.
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", title);
  canvas.style.removeProperty("height");
  heightsByTitle.set(title, canvas.offsetHeight);
}

/** Draws the stale figures. The timeout before each lets the browser paint and handle input. */
export function scheduleDraw(): void {
  if (isDrawScheduled) return;
  isDrawScheduled = true;
  setTimeout(async () => {
    const figure = findNextStaleFigure();
    if (figure) await drawFigure(figure).catch(reportError);
    isDrawScheduled = false;
    if (figure) scheduleDraw();
  }, 20);
}

/** The caller must attach the returned element to the document within the current task. */
export function renderFigure(figure: Figure): HTMLElement {
  const { title, caption, provenance } = figure;
  const canvas = createElement("div.canvas");
  if (heightsByTitle.has(title)) canvas.style.height = `${heightsByTitle.get(title)}px`;
  mountedFigures.add({ ...figure, canvas });
  scheduleDraw();
  const saveButton = createButton("Save SVG", async () => {
    const { exportSvg } = await import("./charts");
    saveFile(title, provenance, "svg", await exportSvg(figure, canvas.clientWidth));
  });
  const header = createElement("header", createElement("h4", title), saveButton);
  return createElement(
    "figure",
    header,
    canvas,
    createElement("figcaption", typeof caption === "function" ? caption() : caption),
  );
}

/** Returns the size of a chart whose total width, including axes and legends, is `width`. */
export function fitToWidth(width: number, height = 220) {
  return { width, height, autosize: { type: "fit-x", contains: "padding" } } as const;
}

/** Returns an axis with few ticks, which are integers if all `values` are. */
export function createAxis(values: number[]) {
  const labelExpr = "format(datum.value, ',.4~r')";
  return { tickCount: 4, labelExpr, labelSeparation: 8, tickMinStep: values.every(Number.isInteger) ? 1 : 0 };
}

/** The tooltip encoding of every chart. */
export const tooltip = { field: "tooltip" } as const;
