// Renders Vega-Lite specifications. The page evaluates this module after the first paint.

// @ts-expect-error Vega's type declarations omit textMetrics.
import { parse, type TooltipHandler, textMetrics, View } from "vega";
import { expressionInterpreter } from "vega-interpreter";
import { type Config, compile, type TopLevelSpec } from "vega-lite";
import type { Figure } from "./figure";
import { categoryColors, colors } from "./palette";

const labelStyle = { labelFontSize: 12, titleFontSize: 12, labelColor: colors.text, titleColor: colors.text };

const config: Config = {
  aria: false,
  font: "Helvetica, Arial, sans-serif",
  background: "white",
  view: { stroke: null },
  axis: { ...labelStyle, titleFontWeight: "normal", gridColor: colors.lightGray, domainColor: colors.gray },
  legend: { ...labelStyle, orient: "bottom", labelLimit: 300, titleLimit: 300 },
  title: { anchor: "start", frame: "bounds", fontSize: 14, subtitleFontSize: 11, offset: 12, color: colors.text },
  range: { category: categoryColors },
  mark: { color: colors.blue },
};

/** Estimates the width of `text` in pixels. Vega's own estimate, 0.8 em per character, truncates labels that fit. */
function estimateTextWidth({ fontSize = 11, limit = 0 }, text: unknown): number {
  const characters = String(text ?? "");
  const wideCount = characters.match(/[A-Z%\dmw]/g)?.length ?? 0;
  return Math.min(limit || Number.POSITIVE_INFINITY, fontSize * (0.54 * characters.length + 0.16 * wideCount));
}

// Without a document, there is no canvas to measure text.
if (typeof document === "undefined") textMetrics.width = estimateTextWidth;

function createView(spec: TopLevelSpec, options: ConstructorParameters<typeof View>[1]): View {
  // Expressions are interpreted, because the Content-Security-Policy forbids eval.
  return new View(parse(compile(spec, { config }).spec, {}, { ast: true }), {
    ...options,
    expr: expressionInterpreter,
  });
}

export function drawChart(container: HTMLElement, spec: TopLevelSpec, tooltip: TooltipHandler): Promise<View> {
  return createView(spec, { container, renderer: "svg", tooltip }).runAsync();
}

/** Joins `items` with `separator` into lines of at most `maxLength` characters, unless one item is longer. */
function wrapItems(items: string[], separator: string, maxLength: number): string[] {
  const lines: string[] = [];
  for (const item of items) {
    const line = lines.at(-1);
    if (line === undefined || line.length + item.length >= maxLength) lines.push(item);
    else lines[lines.length - 1] = line + separator + item;
  }
  return lines;
}

/** Returns a standalone SVG document, with the figure's title and provenance above the chart. */
export async function exportSvg({ title, provenance, createSpec }: Figure, width: number): Promise<string> {
  const entries = provenance.map(([name, value]) => (name === "method" ? String(value) : `${name} = ${value}`));
  const heading = {
    text: wrapItems(title.split(" "), " ", width / 8.5),
    subtitle: wrapItems(entries, ", ", width / 6.5),
  };
  const view = createView({ ...createSpec(width), title: heading, padding: 8 }, { renderer: "none" });
  const svg = await view.toSVG();
  view.finalize();
  return svg;
}
