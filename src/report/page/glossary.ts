// Labels and descriptions of the results' columns and randomizations.

import { sampleNoun } from "./cohort";
import { getTable } from "./data";
import { quoteName } from "./format";
import { references } from "./genes";

export interface Score {
  column: string;
  label: string;
  help: string;
  /** The column with the same score for a ranking of genes by frequency. */
  baselineColumn?: string;
}

/** The page displays each of these columns of `points` if it has a value. */
export const primaryScores: Score[] = [
  ...references.map(({ name }) => ({
    column: `${name}_hits`,
    label: `Known genes (${name})`,
    help: `How many of the chosen genes are in the list ${quoteName(name)}.`,
    baselineColumn: `${name}_hits_by_frequency`,
  })),
  {
    column: "size_ratio_p",
    label: "p of the largest cluster",
    help: "The method's own test: how often shuffled scores give a cluster as unexpectedly large.",
  },
  { column: "dmss", label: "DMSS", help: "Coverage and mutual exclusivity of the modules in one score, from 0 to 1." },
  {
    column: "ctss",
    label: "CTSS",
    help: "How specific the genes are to a cancer type. It mostly reflects the types' mutation burden.",
  },
  {
    column: "mcas",
    label: "MCAS",
    help: "How well the genes' expression tells tumour from normal tissue; 0.5 is a guess.",
  },
];

/** Scores that appear only in the table of points. */
export const secondaryScores: Score[] = references.flatMap(({ name }) => [
  {
    column: `${name}_precision`,
    label: `Precision (${name})`,
    help: "The fraction of the chosen genes that are in the list.",
  },
  {
    column: `${name}_recall`,
    label: `Recall (${name})`,
    help: "The fraction of the list's eligible genes that were chosen.",
  },
  { column: `${name}_f1`, label: `F1 (${name})`, help: "The harmonic mean of precision and recall." },
]);

const baselineHelp = "Each cut has its own baseline point: the same cut, with the baseline network and parameters.";

export const changeScores: Score[] = [
  {
    column: "gene_change",
    label: "Change in genes",
    help: `The fraction of the genes that the baseline lacks. ${baselineHelp}`,
  },
  { column: "pair_change", label: "Change in pairs", help: "The fraction of the pairs that the baseline point lacks." },
  {
    column: "module_agreement",
    label: "Agreement of modules",
    help: `How alike the modules and those of the baseline are, from 0 to 1. ${baselineHelp}`,
  },
];

export const moduleCountScore: Score = { column: "modules", label: "Modules", help: "How many modules were found." };
export const countScores = [moduleCountScore, { column: "genes", label: "Genes", help: "How many genes were chosen." }];

export const allScores: Score[] = [...countScores, ...primaryScores, ...changeScores, ...secondaryScores];

/** In the order of their code points, from U+03B1. */
const greekLetterNames = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu".split(" ");

/** Returns the display name of a column, parameter or randomization. A cut parameter keeps its spelling. */
export function getLabel(name: string): string {
  if (greekLetterNames.includes(name)) return String.fromCodePoint(0x3b1 + greekLetterNames.indexOf(name));
  if (getTable("parameters").some((parameter) => parameter.name === name && parameter.role)) return name;
  return allScores.find(({ column }) => column === name)?.label ?? name.replaceAll("_", " ");
}

interface Randomization {
  /** Completes "100 replicates with ...". */
  description: string;
  /** The conclusion from a small p. Only null models have one. */
  claims?: { module: string; pair?: string };
  caveat?: string;
}

/** The only null model whose claims may say "than chance". */
export const calibratedNullModel = "stratified_permutation";

export const randomizations = new Map<string, Randomization>([
  [
    calibratedNullModel,
    {
      description: `each gene's mutations, and each chromosome's copy-number calls, permuted among ${sampleNoun}s of the same cancer type and similar burden`,
      claims: { module: "more exclusive than chance", pair: "altered together more often than chance" },
    },
  ],
  [
    "fixed_margins",
    {
      description: `alterations shuffled so that each gene and each ${sampleNoun} keeps its count`,
      claims: {
        module: "more exclusive than if every gene followed mutation burden",
        pair: "altered together more often than if every gene followed mutation burden",
      },
      caveat: `That null model also flags independent drivers: test with ${calibratedNullModel}.`,
    },
  ],
  [
    "frequency_shuffle",
    {
      description: "the genes' frequencies shuffled",
      claims: { module: "more widely altered than with shuffled gene frequencies" },
    },
  ],
  [
    "relabel_genes",
    {
      description: "the genes' alterations moved among network nodes of similar degree",
      claims: { module: "more widely altered than with genes moved around the network" },
    },
  ],
  [
    "rewire_network",
    {
      description: "the network rewired so that each gene keeps its degree",
      claims: { module: "more widely altered than in a rewired network" },
    },
  ],
  ["bootstrap", { description: "the patients resampled with replacement" }],
  ["drop_edges", { description: "a random tenth of the interactions removed" }],
]);
