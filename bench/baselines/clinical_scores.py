"""MCAS, and survival by alteration, in vectorized NumPy: the baselines of scores.py.

clinical_scores.py mcas MODULES EXPRESSION                       prints the mean accuracy
clinical_scores.py survival MODULES SURVIVAL TYPES MUTATIONS...  prints the tests, and those with p < 0.05
"""

import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

RANDOM = np.random.default_rng(1)
NEIGHBOUR_COUNT = 16  # All of them lie in the tested sample's fold less than once in 10^11.


def compute_mcas(modules: list[list[str]], expression: str) -> None:
    """For classes of equal size, which need no undersampling."""
    table = pd.read_csv(expression, sep="\t", index_col=0)
    is_normal = np.array([name.endswith("-Normal") or name[13:14] == "1" for name in table.columns])
    fold = np.empty((100, len(is_normal)), np.int8)
    for members in (is_normal, ~is_normal):
        fold[:, members] = RANDOM.permuted(np.tile(np.arange(members.sum()) % 5, (100, 1)), axis=1)
    row_by_gene = {gene: row for row, gene in enumerate(table.index)}
    matrix = table.to_numpy()
    accuracies = []
    for module in modules:
        values = matrix[[row_by_gene[gene] for gene in module if gene in row_by_gene]]
        if len(values) == 0:
            continue
        distance = (values**2).sum(0) - 2 * values.T @ values
        nearest = np.argsort(distance, axis=1)[:, :NEIGHBOUR_COUNT]
        first_neighbour = (fold[:, nearest] != fold[:, :, None]).argmax(2)
        accuracies.append((is_normal[nearest[np.arange(len(is_normal)), first_neighbour]] == is_normal).mean())
    print(np.mean(accuracies))


def compute_log_rank_scores(time: Any, event: Any) -> Any:
    _, time_index, exit_counts = np.unique(time, return_inverse=True, return_counts=True)
    return event - np.cumsum(np.bincount(time_index, event) / np.cumsum(exit_counts[::-1])[::-1])[time_index]


def compute_permutation_p(scores: Any, is_altered: Any) -> float:
    """The same stopping rule as the program's, in growing batches."""
    above_count = below_count = permutation_count = 0
    observed = scores[is_altered].sum()
    while min(above_count, below_count) < 30 and permutation_count < 99_999:
        batch_size = min(max(64, permutation_count), 8192)
        keys = RANDOM.random((batch_size, len(scores)), np.float32)
        sums = scores[np.argpartition(keys, is_altered.sum(), axis=1)[:, : is_altered.sum()]].sum(1)
        above_count += (sums >= observed - 1e-9).sum()
        below_count += (sums <= observed + 1e-9).sum()
        permutation_count += batch_size
    return min(1.0, 2 * (min(above_count, below_count) + 1) / (permutation_count + 1))


def compute_survival_tests(modules: list[list[str]], follow_up: str, types: str, *mutations: str) -> None:
    altered_samples = defaultdict(set)
    for path in mutations:
        for sample, *genes in map(str.split, Path(path).read_text().upper().splitlines()):
            for gene in genes:
                altered_samples[gene.split("(")[0]].add(sample)
    patients = pd.read_csv(types, sep="\t", index_col=0).join(pd.read_csv(follow_up, sep="\t", index_col=0))
    covered_samples = [set().union(*(altered_samples[gene] for gene in module)) for module in modules]
    p = []
    for _, stratum in patients.dropna(subset=["OS", "OS.time"]).groupby("type11"):
        scores = compute_log_rank_scores(stratum["OS.time"].to_numpy(), stratum["OS"].to_numpy())
        for samples in covered_samples:
            is_altered = stratum.index.isin(samples)
            if 0 < is_altered.sum() < len(is_altered):
                p.append(compute_permutation_p(scores, is_altered))
    print(len(p), sum(value < 0.05 for value in p))


if __name__ == "__main__":
    score, modules_file, *inputs = sys.argv[1:]
    modules = [line.split() for line in Path(modules_file).read_text().splitlines()]
    if score == "mcas":
        compute_mcas(modules, *inputs)
    else:
        compute_survival_tests(modules, *inputs)
