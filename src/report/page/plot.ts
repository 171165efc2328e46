// The headless entry point of `driversweep plot`: exports one of the page's figures as SVG.

import { loadCohort } from "./cohort";
import { getTable, getText } from "./data";
import { type Detail, type Group, loadDetail, sortBySignificance } from "./detail";
import type { Figure } from "./figure";
import { formatList } from "./format";
import { loadInteractions } from "./graph";
import { getFeaturedPoint, methods, type Point } from "./points";
import { createEvidenceFigure } from "./sections/drivers";
import { createInteractionFigure, loadPairsByCohort } from "./sections/gene_pairs";
import { createHeatMaps, listHeatMapAxes } from "./sections/heat_maps";
import { createGroupNetworkFigure } from "./sections/network";
import { createNullHistograms } from "./sections/nulls";
import { createDriverOncoprint, createGroupOncoprint } from "./sections/oncoprint";
import { createOverviewFigure } from "./sections/result";
import { createVarianceFigures } from "./sections/sensitivity";
import { createScoreFigures } from "./sections/series";

/** The values of the command's options. An absent value selects the page's default. */
export interface PlotRequest {
  figure: string;
  width: number;
  module?: string;
  score?: string;
  nullModel?: string;
  axes?: string;
}

/** The request names something that the results lack. */
class RequestError extends Error {}

/** Returns the candidate whose key is `requestedKey`, or the first one if no key is requested. */
function selectCandidate<T>(candidates: T[], getKey: (candidate: T) => unknown, flag: string, requestedKey?: string) {
  if (requestedKey === undefined || candidates.length === 0) return candidates[0];
  const keys = candidates.map((candidate) => String(getKey(candidate)));
  if (!keys.includes(requestedKey))
    throw new RequestError(`${flag} ${requestedKey} does not exist at this point, which has ${formatList(keys, 20)}`);
  return candidates[keys.indexOf(requestedKey)];
}

function requireValue<T>(value: T | undefined, requirement: string): T {
  if (value === undefined) throw new RequestError(`this figure requires ${requirement}`);
  return value;
}

async function createFigure(request: PlotRequest, point: Point): Promise<Figure | undefined> {
  const [detail, cohort, interactions] = await Promise.all([
    loadDetail(point) as Promise<Detail>,
    loadCohort(point),
    loadInteractions(point),
  ]);
  const selectGroup = (): Group =>
    requireValue(
      selectCandidate(sortBySignificance(detail), ({ number }) => number, "--module", request.module),
      "a point with a module or pair",
    );
  const selectScore = (figures: Figure[], requirement: string) =>
    requireValue(
      selectCandidate(figures, ({ column }) => column, "--score", request.score),
      requirement,
    );
  switch (request.figure) {
    case "oncoprint":
      return createGroupOncoprint(selectGroup(), cohort);
    case "gene-oncoprint":
      requireValue(detail.selectedGenes[0], "a point that chooses a gene");
      return createDriverOncoprint(detail, cohort);
    case "evidence":
      return requireValue(createEvidenceFigure(detail), "a point with mutated genes in the table drivers");
    case "network":
      requireValue(point.coordinates.network, "a point with a network");
      return createGroupNetworkFigure(selectGroup(), interactions, cohort);
    case "modules":
      return requireValue(createOverviewFigure(detail, interactions, cohort), "a point with a network and modules");
    case "interactions": {
      const pairs = (await loadPairsByCohort()).get(getText(point.coordinates, "cohort"));
      return requireValue(createInteractionFigure(pairs ?? []), "two altered genes");
    }
    case "null": {
      const nullModel = selectCandidate(detail.nullModels, String, "--null-model", request.nullModel);
      const requirement = detail.isDegenerate
        ? "a cut that is not degenerate"
        : "replicates of a null model; run with --replicates";
      return selectScore(nullModel ? createNullHistograms(detail, nullModel) : [], requirement);
    }
    case "scores":
      return selectScore(createScoreFigures(point), "several cuts, networks or methods");
    case "heat-map": {
      const axes = selectCandidate(listHeatMapAxes(point), (names) => names.join(","), "--axes", request.axes);
      return selectScore(
        axes ? createHeatMaps(point, axes) : [],
        "a score that varies with a swept parameter or network",
      );
    }
    default:
      return selectScore(createVarianceFigures(point), "a full grid over two or more settings");
  }
}

/** Writes the SVG to standard output. If the request is invalid, writes the reason instead and sets exit status 2. */
export async function runPlot(request: PlotRequest): Promise<void> {
  try {
    // The program lists the method of the requested point first. `interactions --plot` has no method.
    const [method] = methods;
    const figure = method
      ? await createFigure(request, getFeaturedPoint(method))
      : createInteractionFigure(getTable("gene_pairs"));
    const { exportSvg } = await import("./charts");
    process.stdout.write(
      await exportSvg(requireValue(figure, "fewer alterations; choose a smaller cut"), request.width),
    );
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    process.stdout.write(error.message);
    process.exitCode = 2;
  }
}
