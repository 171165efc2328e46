// The columns of a point's table of modules or pairs.

import { sampleNoun } from "../cohort";
import { getNumber, getText, removeDuplicates } from "../data";
import { type Detail, encodeGroup, findTest, type Group, getExclusiveGenes } from "../detail";
import { createElement, createLink } from "../dom";
import { capitalizeText } from "../format";
import { joinGeneNames, renderGeneList } from "../genes";
import { calibratedNullModel, getLabel, randomizations } from "../glossary";
import { navigateToPoint } from "../points";
import { type Column, createPercentColumn, createPValueColumn } from "../table";

const createGetter = (name: string) => (group: Group) => getNumber(group.row, name);

function createIdentityColumns({ point, groupNoun }: Detail, maxGeneCount: number): Column<Group>[] {
  const label = capitalizeText(groupNoun);
  const numberColumn: Column<Group> = {
    label,
    getValue: ({ number }) => number,
    render: (group) =>
      createLink(`${label}\u00a0${group.number}`, () => navigateToPoint(point, "group", encodeGroup(group))),
  };
  const pathwayColumn: Column<Group> = {
    label: "Pathways",
    help: "Below each pathway are its most frequently altered genes that the other pathway lacks.",
    getValue: ({ key }) => key,
    render: ({ pathways }) =>
      pathways.map(({ name, genes }, index) => {
        const unsharedGenes = new Set(genes).difference(new Set(pathways[1 - index]?.genes));
        return [
          createElement("div", index > 0 && "+ ", name),
          createElement("div.side-genes", renderGeneList([...unsharedGenes].slice(0, maxGeneCount / 2))),
        ];
      }),
    isWide: true,
  };
  const geneColumn: Column<Group> = {
    label: "Genes",
    help: "The strongest or most frequently altered first. Known cancer genes are bold.",
    getValue: ({ genes }) => joinGeneNames(genes),
    render: (group) => {
      const exclusiveGenes = getExclusiveGenes(group);
      const isSubset = exclusiveGenes.length > 0 && exclusiveGenes.length < group.genes.length;
      return [
        renderGeneList(group.genes, maxGeneCount),
        isSubset && createElement("div.side-genes", "p rests on ", renderGeneList(exclusiveGenes, maxGeneCount)),
      ];
    },
    isWide: true,
  };
  return [numberColumn, groupNoun === "pair" ? pathwayColumn : geneColumn];
}

function createTestColumns({ nullModels, groupNoun, point }: Detail): Column<Group>[] {
  return nullModels.flatMap((nullModel) => {
    const suffix = nullModel === calibratedNullModel ? "" : `, ${getLabel(nullModel)}`;
    const createColumn = (label: string, name: string, help: string) =>
      createPValueColumn<Group>(label + suffix, help, (group) => getNumber(findTest(group, nullModel), name));
    const description = randomizations.get(nullModel)?.description;
    const pColumn = createColumn("p", "p", `How often the best ${groupNoun} does as well in data with ${description}.`);
    const adjustedColumn = createColumn(
      "p over grid",
      "p_grid",
      "The same p, allowing for all the points that were tried.",
    );
    return point.method.points.length > 1 ? [pColumn, adjustedColumn] : [pColumn];
  });
}

function createSupportColumns({ getRows, groupNoun }: Detail): Column<Group>[] {
  return removeDuplicates(getRows("support").map((row) => getText(row, "resampling"))).map((resampling) =>
    createPercentColumn(
      `Stability, ${getLabel(resampling)}`,
      `How often the ${groupNoun} is found again, at least roughly, with ${randomizations.get(resampling)?.description}.`,
      (group) => {
        const supportRow = group.getRows("support").find((row) => row.resampling === resampling);
        return getNumber(supportRow, "support");
      },
    ),
  );
}

const briefModuleColumns = [
  createPercentColumn(
    `${capitalizeText(sampleNoun)}s`,
    `The fraction of ${sampleNoun}s with any of these genes altered.`,
    createGetter("coverage"),
  ),
  createPercentColumn(
    "Exclusivity",
    `The ${sampleNoun}s covered, divided by alterations: 100% where none has two of the genes altered. Rare genes score high by chance.`,
    createGetter("mex"),
  ),
];

const briefPairColumns: Column<Group>[] = [
  {
    label: "Correlation",
    help: `Of the two pathways' alterations over the ${sampleNoun}s, given their burden. Only a positive value means that they occur together.`,
    getValue: createGetter("correlation"),
  },
  {
    label: "Link",
    help: "The weight's term for how closely the model links the pathways.",
    getValue: createGetter("link_term"),
  },
  {
    label: "Overlap",
    help: `The weight's term for the ${sampleNoun}s altered in both.`,
    getValue: createGetter("coverage_term"),
  },
  {
    label: "Driver",
    help: "The weight's term for the driver scores of their genes.",
    getValue: createGetter("driver_term"),
  },
];

/** Returns the columns of the first screen. */
export function createBriefColumns(detail: Detail, maxGeneCount = 6): Column<Group>[] {
  return [
    ...createIdentityColumns(detail, maxGeneCount),
    ...createTestColumns(detail),
    ...createSupportColumns(detail),
    ...(detail.groupNoun === "pair" ? briefPairColumns : briefModuleColumns),
  ];
}

const extraModuleColumns: Column<Group>[] = [
  {
    label: "Alterations",
    help: "The mutations and copy-number events that the method chose.",
    getValue: ({ row }) => getText(row, "alterations"),
    isWide: true,
  },
  {
    label: "Weight",
    help: "The samples covered, less a penalty for those with several of the alterations.",
    getValue: createGetter("weight"),
  },
  {
    label: "Gap",
    help: "How far the optimum could lie above the search's result; 0 is proven optimal.",
    getValue: createGetter("gap"),
  },
  { label: "Size", getValue: ({ genes }) => genes.length },
  {
    label: `One-${sampleNoun} genes`,
    help: `Genes that are altered in one ${sampleNoun} only.`,
    getValue: createGetter("single_sample_genes"),
  },
];

const connectedColumn: Column<Group> = {
  label: "Connected",
  help: "Whether the network's interactions join all of the module's genes.",
  getValue: ({ row, point }) => (point.coordinates.network ? (["no", "yes"][getNumber(row, "connected")] ?? "") : ""),
};

const extraPairColumns: Column<Group>[] = [
  {
    label: "Weight",
    help: "The sum of the terms before it; pairs are ranked by it.",
    getValue: createGetter("weight"),
  },
  createPercentColumn(
    "Stability, random starts",
    "How often the pair is chosen when the random starts are resampled.",
    createGetter("stability"),
  ),
];

export function createFullColumns(detail: Detail): Column<Group>[] {
  return [
    ...createBriefColumns(detail, 14),
    ...(detail.groupNoun === "pair" ? extraPairColumns : [...extraModuleColumns, connectedColumn]),
    {
      label: "MCAS",
      help: "How well the genes' expression tells tumour from normal tissue.",
      getValue: createGetter("mcas"),
    },
  ];
}
