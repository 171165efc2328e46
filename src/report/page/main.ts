// The entry point: renders the findings first, then the other sections, and follows the view state.

import { createElement, createExplanation, getElement, setChildren } from "./dom";
import { scheduleDraw } from "./figure";
import { type PlotRequest, runPlot } from "./plot";
import { decodePoint, type Point } from "./points";
import { loadConsensusSection } from "./sections/consensus";
import { loadFindingsSection } from "./sections/findings";
import { loadGenePairSection } from "./sections/gene_pairs";
import { loadGeneSearch } from "./sections/gene_search";
import { renderInputs } from "./sections/inputs";
import { renderManuscript } from "./sections/manuscript";
import { renderOmissions } from "./sections/omissions";
import { renderAddressNotice, updatePicker } from "./sections/picker";
import { loadResultRenderer } from "./sections/result";
import { loadTrendsRenderer } from "./sections/trends";
import { focusSection, getViewOptions, registerNavigationHandlers, subscribeToView } from "./view_state";

declare global {
  /** Defined by `driversweep plot`. */
  var plotRequest: PlotRequest | undefined;
}

let currentPoint: Point | undefined;

async function updatePointSections(): Promise<void> {
  const point = decodePoint(getViewOptions());
  setChildren(getElement("address-notice"), renderAddressNotice(point));
  if (point === currentPoint) return;
  currentPoint = point;
  getElement("result").setAttribute("aria-busy", "true");
  updatePicker(point);
  const [renderResult, renderTrends] = await Promise.all([loadResultRenderer(point), loadTrendsRenderer(point)]);
  if (point !== currentPoint) return;
  setChildren(getElement("result"), renderResult());
  setChildren(getElement("trends"), renderTrends());
  getElement("result").removeAttribute("aria-busy");
}

async function renderPage(): Promise<void> {
  addEventListener("resize", scheduleDraw);
  registerNavigationHandlers();
  setChildren(getElement("findings"), await loadFindingsSection());
  await new Promise((resolve) => setTimeout(resolve, 30)); // Lets the browser paint the findings.
  performance.mark("findings");
  subscribeToView(getElement("point"), updatePointSections);
  await updatePointSections();
  getElement("genes").append(await loadGeneSearch());
  getElement("genes").append(createElement("div", await loadConsensusSection()));
  getElement("genes").append(createElement("div", await loadGenePairSection()));
  getElement("methods").append(createElement("div", renderManuscript()));
  getElement("inputs").append(createElement("div", renderInputs()));
  setChildren(getElement("omissions"), renderOmissions());
  focusSection();
}

function handleRenderError(error: unknown): void {
  getElement("findings").append(createExplanation("The page failed to render completely."));
  reportError(error);
}

if (globalThis.plotRequest) runPlot(globalThis.plotRequest);
else renderPage().catch(handleRenderError);
