// The sections that have no data, with the settings that enable them, and the size limits that were reached.

import { getTable, getText, hasResultsTable, hasValue } from "../data";
import { type Child, createElement, createList } from "../dom";
import { references } from "../genes";
import { calibratedNullModel } from "../glossary";
import { allPoints, featuredPoints, methods } from "../points";
import { listHeatMapAxes } from "./heat_maps";

/** Whether a section is present, its title, and the sweep file setting that enables it. */
type OptionalSection = [isPresent: boolean, title: string, setting: string];

/** Suggests the first method of the program that finds `groupNoun`s. */
function describeMethodSection(groupNoun: string, title: string): OptionalSection {
  const method = getTable("available_methods").find((row) => row.finds === `${groupNoun}s`);
  const setting = `[${getText(method, "name")}]${method?.uses_pathways === 1 ? ' pathways = "FILE.gmt"' : ""}`;
  return [!method || methods.some((sweptMethod) => sweptMethod.groupNoun === groupNoun), title, setting];
}

function listOptionalSections(): OptionalSection[] {
  const limitedMethods = methods.filter(({ sizeLimit }) => sizeLimit);
  const [limitedMethod] = limitedMethods;
  return [
    [hasResultsTable("significance"), "P-values and null distributions", `[replicates] ${calibratedNullModel} = 999`],
    [hasResultsTable("support"), "Stability in other patients", "[replicates] bootstrap = 100"],
    [references.length > 0, "Known genes and ROC curves", '[references] cosmic = "FILE"'],
    [hasResultsTable("cancer_types"), "Cancer types", '[cohort] cancer_types = "FILE"'],
    [hasResultsTable("survival"), "Kaplan–Meier curves", '[cohort] survival = "FILE"'],
    [
      allPoints.some(({ row }) => hasValue(row, "mcas")),
      "Tumour against normal tissue (MCAS)",
      '[cohort] expression = "FILE"',
    ],
    [hasResultsTable("enrichment"), "Enriched gene sets", '[gene_sets] kegg = "FILE.gmt"'],
    describeMethodSection("module", "Driver modules"),
    describeMethodSection("pair", "Pathway pairs"),
    [
      !limitedMethod || limitedMethods.some(({ sweptCoordinates, sizeLimit }) => sweptCoordinates.includes(sizeLimit)),
      `Scores by ${limitedMethod?.sizeLimit}`,
      `several values of [${limitedMethod?.name}] ${limitedMethod?.sizeLimit}`,
    ],
    [
      featuredPoints.some((point) => listHeatMapAxes(point).length > 0),
      "Heat maps",
      "several networks, or several values of a parameter",
    ],
    [
      methods.some(({ sweptCoordinates }) => sweptCoordinates.length > 1),
      "Variance shares",
      "several values of two parameters, or of one and the network",
    ],
  ];
}

export function renderOmissions(): Child {
  const missingSections = listOptionalSections().filter(([isPresent]) => !isPresent);
  const limits = getTable("limits").map((row) => getText(row, "limit"));
  return [
    missingSections.length > 0 && [
      createElement("h2", "Not in this report"),
      createElement(
        "p",
        "The results hold no data for these parts. To fill one, add its setting to the sweep file and run it.",
      ),
      createList(missingSections.map(([, title, setting]) => [`${title}: `, createElement("code", setting)])),
    ],
    limits.length > 0 && [
      createElement("h2", "How the sweep was summarized"),
      createElement(
        "p",
        "The page is kept small enough to mail. ",
        createElement("code", "driversweep export"),
        " prints every table in full.",
      ),
      createList(limits),
    ],
  ];
}
