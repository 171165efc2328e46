"""Predictive accuracy of CDPMiner's embedding, and reproducibility of its pairs."""

import io
import itertools
import statistics
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from cdpminer import read_baseline_value, run_native_benchmark, write_sweep_file
from harness import Bench, Result

SEEDS = (1, 2, 3, 4)
STARTS = [1, 8, 16, 32]
COPY_NUMBER = "brca/BRCA_cnv_binary.tsv.gz"


def read_table(text: str) -> pd.DataFrame:
    return pd.read_csv(io.StringIO(text), sep="\t", keep_default_na=False)


def find_pairs(bench: Bench, sweep: Path, name: str, *flags: str) -> pd.DataFrame:
    results = bench.scratch_directory / f"cdpminer_{name}.h5"
    bench.run_driversweep("run", sweep, "-o", results, *flags, ranks=2)
    return read_table(bench.run_driversweep("export", results, "pairs").output)


def measure_hidden_entry_auroc(bench: Bench) -> Iterator[Result]:
    """Both programs hide the same entries: these are the baseline's draws at its default seed."""
    draws = bench.scratch_directory / "draws"
    np.random.default_rng(1).random(1_000_000).tofile(draws)
    for cohort in ("BRCA", "STAD"):
        *single_start_aurocs, mean = run_native_benchmark(bench, "hidden", write_sweep_file(bench, cohort), draws)
        baseline = read_baseline_value(bench, r"hidden entries of P: ([\d.]+)", cohort, "--hide", 0.2)
        measured = f"{statistics.mean(single_start_aurocs):.3f} by one start, {mean:.3f} by {len(single_start_aurocs)}"
        yield Result(f"AUROC of a hidden fifth of P, {cohort}", measured, f"{baseline:.3f} by one start")


def measure_seed_agreement(bench: Bench, sweep: Path) -> Iterator[Result]:
    runs = [
        find_pairs(bench, sweep, f"seed{seed}", f"--seed={seed}", f"--set=cdpminer.starts={STARTS}") for seed in SEEDS
    ]
    for starts in STARTS:
        tables = [pairs[pairs.starts == starts] for pairs in runs]
        selected_pairs = [set(zip(pairs.pathway_a, pairs.pathway_b)) for pairs in tables]
        mean_overlap = statistics.mean(len(a & b) for a, b in itertools.combinations(selected_pairs, 2))
        yield Result(f"pairs that two of {len(SEEDS)} seeds share, `starts = {starts}`", f"{mean_overlap:.1f} of 10")


def compute_single_arm_fraction(
    sides: list[list[str]], calls: pd.DataFrame, altered: pd.DataFrame, arms: pd.Series
) -> float:
    """Returns the largest fraction of co-altered samples whose calls on both sides lie on one chromosome arm."""
    is_coaltered = np.logical_and(*(altered.loc[side].any() for side in sides))
    by_arm = [calls.loc[side].groupby(arms).any() for side in sides]
    common_arms = by_arm[0].index.intersection(by_arm[1].index)
    coaltered_counts = (by_arm[0].loc[common_arms] & by_arm[1].loc[common_arms]).sum(axis=1)
    return float(max(coaltered_counts, default=0) / max(is_coaltered.sum(), 1))


def find_unique_genes(
    genes_a: list[str], genes_b: list[str], calls: pd.DataFrame, keep_linked: bool
) -> list[list[str]]:
    """Returns the genes unique to each pathway. Unless `keep_linked`, excludes those correlated with the other."""
    correlation = calls.loc[sorted({*genes_a, *genes_b})].T.corr()
    return [
        [
            gene
            for gene in pathway_genes
            if gene not in other_genes and (keep_linked or not (correlation[gene][other_genes] >= 0.3).any())
        ]
        for pathway_genes, other_genes in ((genes_a, genes_b), (genes_b, genes_a))
    ]


def measure_copy_number_bias(bench: Bench, sweep: Path) -> Iterator[Result]:
    flag = f"--set=cohort.copy_number={bench.data_directory / COPY_NUMBER}"
    grid = ['--set=cdpminer.shared_genes=["exclude","count"]', "--set=cdpminer.starts=16"]
    pairs = find_pairs(bench, sweep, "copy_number", flag, *grid)
    mutations = read_table(bench.run_driversweep("inspect", sweep, flag, "--table", "mutations").output)
    altered = pd.crosstab(mutations.gene, mutations["sample"]) > 0
    calls = pd.read_csv(bench.data_directory / COPY_NUMBER, sep="\t", index_col=0) == 1
    calls = calls.rename(index=str.upper, columns=lambda barcode: barcode[:12])
    calls = calls.groupby(level=0).any().reindex(index=altered.index, columns=altered.columns, fill_value=False)
    hgnc = pd.read_csv(
        bench.data_directory / "formats/hgnc_complete_set.txt.gz", sep="\t", index_col="symbol", dtype=str
    )
    arms = hgnc.location.str.extract(r"^(\w+?[pq])", expand=False)

    for shared_genes_mode, selected_pairs in pairs.groupby("shared_genes"):
        sides = [
            find_unique_genes(a.split(), b.split(), calls, shared_genes_mode == "count")
            for a, b in zip(selected_pairs.genes_a, selected_pairs.genes_b)
        ]
        fractions = [compute_single_arm_fraction(pair, calls, altered, arms) for pair in sides]
        measured = (
            f"{sum(fraction > 0.5 for fraction in fractions)} of {len(fractions)}; largest share {max(fractions):.0%}"
        )
        yield Result(
            f'pairs that owe most of their samples to one chromosome arm, `shared_genes = "{shared_genes_mode}"`',
            measured,
        )


def run_benchmark(bench: Bench) -> Iterator[Result]:
    yield from measure_hidden_entry_auroc(bench)
    sweep = write_sweep_file(bench, "BRCA")
    yield from measure_seed_agreement(bench, sweep)
    yield from measure_copy_number_bias(bench, sweep)
