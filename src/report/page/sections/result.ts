// The section on the selected point.

import { type Cohort, loadCohort } from "../cohort";
import { computeSum, getNumber, hasValue, removeDuplicates } from "../data";
import { type Detail, decodeGroup, encodeGroup, findSignificantGroups, type Group, loadDetail } from "../detail";
import { type Child, createElement, createExplanation, createHeading, createList } from "../dom";
import { type Figure, renderFigure } from "../figure";
import { capitalizeText, formatNumber, formatPercent } from "../format";
import { renderGeneList } from "../genes";
import { changeScores, countScores, primaryScores, type Score } from "../glossary";
import { type Interaction, loadInteractions } from "../graph";
import { describePoint, type Point } from "../points";
import { getPointProvenance } from "../provenance";
import { renderTable } from "../table";
import { createSwitcher } from "../view_state";
import { getNotes, listPointCautions } from "./cautions";
import { renderDrivers } from "./drivers";
import { renderGroup } from "./group";
import { createFullColumns } from "./group_table";
import { createGroupNetworkFigure, createModulesFigure } from "./network";
import { renderNullDistributions } from "./nulls";
import { renderSurvivalCurves } from "./survival";

const overviewLimits = { moduleCount: 12, geneCount: 150 };

function renderScoreCards({ row, id }: Point): Child {
  const renderCard = (score: Score, formatValue = formatNumber) => {
    const { column, label, help, baselineColumn } = score;
    const baselineNote =
      baselineColumn && `Ranking by frequency alone gives ${formatNumber(getNumber(row, baselineColumn))}.`;
    const note = createElement("span.explanation", baselineNote ?? (countScores.includes(score) ? "" : help));
    return (
      hasValue(row, column) &&
      createElement("div", label, createElement("strong", formatValue(getNumber(row, column))), note)
    );
  };
  return createElement(
    "div.scores",
    [...countScores, ...primaryScores].map((score) => renderCard(score)),
    row.baseline_point !== id && changeScores.map((score) => renderCard(score, formatPercent)),
  );
}

/** Returns the modules of the overview figure: the significant ones, then the others, within `overviewLimits`. */
function selectOverviewModules(detail: Detail): Group[] {
  if (detail.groupNoun !== "module" || !detail.point.coordinates.network) return [];
  const modules = removeDuplicates([...findSignificantGroups(detail), ...detail.groups]).slice(
    0,
    overviewLimits.moduleCount,
  );
  return modules.filter(
    (_, index) => computeSum(modules.slice(0, index).map(({ genes }) => genes.length)) < overviewLimits.geneCount,
  );
}

/** Returns undefined if the point has no module or no network. */
export function createOverviewFigure(detail: Detail, interactions: Interaction[], cohort: Cohort): Figure | undefined {
  const modules = selectOverviewModules(detail);
  if (modules.length === 0) return undefined;
  const quantifier = modules.length < detail.groups.length ? `${modules.length} of the ${detail.groups.length}` : "The";
  return createModulesFigure(
    `${quantifier} modules as networks`,
    getPointProvenance(detail.point),
    modules,
    interactions,
    cohort,
  );
}

function renderGroupSection(detail: Detail, interactions: Interaction[], cohort: Cohort): Child {
  const { groups, groupNoun, point, getRows } = detail;
  const overviewModules = selectOverviewModules(detail);
  const render = (group: Group) => {
    const needsNetworkFigure = hasValue(point.coordinates, "network") && !overviewModules.includes(group);
    return renderGroup(
      group,
      cohort,
      needsNetworkFigure && renderFigure(createGroupNetworkFigure(group, interactions, cohort)),
    );
  };
  return [
    createHeading(`A closer look at one ${groupNoun}`, "group"),
    createSwitcher({
      label: capitalizeText(groupNoun),
      sectionId: "group",
      options: groups,
      getLabel: ({ title }) => title,
      render,
      encode: encodeGroup,
      decode: (viewOptions) => decodeGroup(detail, viewOptions),
    }),
    getRows("abridged").map((row) =>
      createExplanation(`For this point the page has only the ${row.tests} strongest tests of each kind.`),
    ),
  ];
}

function renderDetail(detail: Detail, interactions: Interaction[], cohort: Cohort): Child {
  const { groups, groupNoun, drivers, selectedGenes, point } = detail;
  const cautions = listPointCautions(detail);
  const overviewFigure = createOverviewFigure(detail, interactions, cohort);
  const ungroupedGenes = new Set(selectedGenes).difference(new Set(groups.flatMap(({ genes }) => genes)));
  return [
    getNotes(detail, "input summary").map((note) => createExplanation(note)),
    cautions.length > 0 && createList(cautions, "ul.cautions"),
    renderDrivers(detail, cohort),
    drivers.length === 0 &&
      ungroupedGenes.size > 0 &&
      createElement("p", `Chosen, but in no ${groupNoun}: `, renderGeneList([...ungroupedGenes], 150), "."),
    drivers.length > 0 && groups.length > 0 && createElement("h3", "The modules"),
    overviewFigure && renderFigure(overviewFigure),
    renderTable({
      title: `All ${groupNoun}s at this point`,
      rows: groups,
      columns: createFullColumns(detail),
      provenance: getPointProvenance(point),
    }),
    groups.length > 0 && renderGroupSection(detail, interactions, cohort),
    renderNullDistributions(detail),
    renderSurvivalCurves(detail),
  ];
}

/** Resolves to a render function, so that the caller can discard a stale point before any figure is created. */
export async function loadResultRenderer(point: Point): Promise<() => Child> {
  const [detail, interactions, cohort] = await Promise.all([
    loadDetail(point),
    loadInteractions(point),
    loadCohort(point),
  ]);
  return () => [
    createElement("h3", describePoint(point)),
    renderScoreCards(point),
    detail
      ? renderDetail(detail, interactions, cohort)
      : createExplanation(
          "The page size limit leaves only this point's scores. To see it in full, name it with --where in a new report.",
        ),
  ];
}
