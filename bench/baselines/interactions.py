"""The exact pair test of `driversweep interactions` in vectorized NumPy: the baseline and oracle of hypotheses.py.

interactions.py MODEL TABLE

MODEL has the strata and lesions that `bench_hypotheses --time` writes. Prints the CPU seconds from the parsed model to
the q-values, and the largest relative difference from the p and q in TABLE, the program's output.
"""

import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

Array = Any


@dataclass
class Model:
    strata: Array  # By kind of strata (mutation, copy number, joint) and patient.
    odds_ratios: list[Array]  # By kind of strata and stratum: of mutations, and the range of copy number.
    gene_names: Array
    lesions: Array  # Rows of gene, block, patient, is_copy_number, lacks_chromosome and is_background.


def read_model(path: Path) -> Model:
    rows: dict[str, list[list[str]]] = {}
    for line in path.read_text().splitlines():
        kind, *cells = line.split("\t")
        rows.setdefault(kind, []).append(cells)
    lesions = np.array(rows["lesion"])
    names, genes = np.unique(lesions[:, 0], return_inverse=True)
    lesion_numbers = np.column_stack([genes, lesions[:, 1:].astype(int)])
    strata = np.array([rows[f"patient {kind}"] for kind in range(3)], int)[:, :, 0]
    return Model(strata, [np.array(rows[f"stratum {kind}"], float) for kind in range(3)], names, lesion_numbers)


def compute_carrier_shares(model: Model) -> Array:
    """By kind, patient and gene: 1 for a carrier, and the shares of background mutations and of copy number."""
    gene, _, patient, is_copy_number, _, is_background = model.lesions.T
    shape = (model.strata.shape[1], len(model.gene_names))
    cells, inverse, counts = np.unique(patient * shape[1] + gene, return_inverse=True, return_counts=True)
    shares = np.zeros((3, shape[0] * shape[1]))
    for kind, weights in enumerate((None, is_background * (1 - is_copy_number), is_copy_number)):
        shares[kind, cells] = np.bincount(inverse, weights) / counts
    return shares.reshape(3, *shape)


def find_linked_patients(model: Model) -> Any:
    """A sparse matrix of patients by pairs; the pair of the genes i < j has the index i * gene_count + j."""
    lesions, gene_count = model.lesions, len(model.gene_names)
    keys = lesions[:, 0] * (lesions[:, 1].max() + 1) + lesions[:, 1]
    _, first_rows, alteration, sizes = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
    gene, block, _, is_copy_number, lacks_chromosome, _ = lesions[first_rows].T
    may_share_chromosome = np.outer(lacks_chromosome, is_copy_number) > 0
    is_linked = (block[:, None] == block) | may_share_chromosome | may_share_chromosome.T
    first, second = np.nonzero(is_linked & (gene[:, None] < gene))
    rarer = np.where(sizes[first] <= sizes[second], first, second)
    pairs = gene[first] * gene_count + gene[second]
    selection = sparse.csr_matrix((np.ones(len(pairs), bool), (rarer, pairs)), (len(sizes), gene_count**2))
    shape = (model.strata.shape[1], len(sizes))
    return sparse.csr_matrix((np.ones(len(lesions), bool), (lesions[:, 2], alteration)), shape) @ selection


class OverlapDistributions:
    """For each pair, the probabilities of the overlaps up to the observed one, and of exceeding it.

    Pairs are bucketed by the power of 2 above their observed overlap, which is the last row of the bucket's matrix.
    """

    def __init__(self, observed: Array) -> None:
        self.buckets = np.ceil(np.log2(observed + 1)).astype(np.uint8)
        self.columns = np.empty(len(observed), int)
        self.exceedance = np.zeros(len(observed))
        self.matrices = {}
        for bucket in map(int, np.unique(self.buckets)):
            pairs = np.flatnonzero(self.buckets == bucket)
            self.columns[pairs] = np.arange(len(pairs))
            self.matrices[bucket] = np.zeros((2**bucket, len(pairs)))
            self.matrices[bucket][-1 - observed[pairs], self.columns[pairs]] = 1

    def convolve(self, pairs: Array, probabilities: Array, term_counts: Array) -> None:
        """`probabilities` is by overlap and pair. Row k is non-zero only for the first `term_counts[k]` pairs."""
        buckets = self.buckets[pairs]
        for bucket, matrix in self.matrices.items():
            members = np.flatnonzero(buckets == bucket)
            if len(members) == 0:
                continue
            columns, weights = self.columns[pairs[members]], probabilities.take(members, axis=1)
            previous = matrix.take(columns, axis=1)
            result = previous * weights[0]
            exceeding, exceedance = np.zeros((2, len(members)))
            for overlap, count in enumerate(np.searchsorted(members, term_counts[1:]), 1):
                if count == 0:
                    break
                if overlap <= len(matrix):
                    exceeding[:count] += previous[-overlap, :count]
                    result[overlap:, :count] += previous[:-overlap, :count] * weights[overlap, :count]
                exceedance[:count] += exceeding[:count] * weights[overlap, :count]
            matrix[:, columns] = result
            self.exceedance[pairs[members]] += exceedance

    def compute_p_values(self) -> Array:
        tails = np.empty(len(self.buckets))
        for bucket, matrix in self.matrices.items():
            members = self.buckets == bucket
            tails[members] = np.minimum(matrix.sum(axis=0), matrix[-1] + self.exceedance[members])
        return np.clip(2 * tails, np.finfo(float).tiny, 1)


def compute_probabilities(size: Array, first: Array, second: Array, odds_ratio: Array, term_counts: Array) -> Array:
    """Fisher's noncentral hypergeometric distribution, by overlap above the minimum and by pair."""
    minimum = np.maximum(first + second - size, 0)
    weights = np.zeros((len(term_counts), len(size)))
    weights[0] = 1
    for step, count in enumerate(term_counts[1:]):
        both, a, b = minimum[:count] + step, first[:count], second[:count]
        ratio = odds_ratio[:count] * (a - both) * (b - both) / ((both + 1) * (size[:count] - a - b + both + 1))
        weights[step + 1, :count] = weights[step, :count] * ratio
    return weights / weights.sum(axis=0)


def select_strata_kinds(shares: Array) -> Array:
    """By the two genes: 0 for the mutation strata, 1 for the copy-number strata and 2 for their intersections."""
    counts = shares[0].sum(axis=0)
    mutation_only = 1 - (shares[2] > 0).sum(axis=0) / counts
    is_mutated = 1 - (shares[2] < shares[0]).sum(axis=0) / counts <= 0.1
    return np.where(np.outer(is_mutated, is_mutated), 0, np.where(np.outer(mutation_only, mutation_only) <= 0.01, 1, 2))


def compute_margins(shares: Array, linked: Any, odds_ratios: Array, is_tested: Array) -> tuple[Array, Array]:
    """For one stratum: the tested pairs whose genes are both altered, and their sizes, counts and odds ratio range."""
    gene_count = shares.shape[2]
    sums = shares.sum(axis=1)
    genes = np.flatnonzero(sums[0])
    first_genes, second_genes = (genes[indices] for indices in np.nonzero(is_tested[genes][:, genes]))
    pairs = first_genes * gene_count + second_genes
    first, second = sums.take(first_genes, axis=1), sums.take(second_genes, axis=1)
    size = np.full(len(pairs), float(shares.shape[1]))
    position_by_pair = np.zeros(gene_count**2, np.int32)
    position_by_pair[pairs] = np.arange(1, len(pairs) + 1)
    positions = position_by_pair[linked.indices]
    entries = np.flatnonzero(positions)
    if len(entries) > 0:
        positions = positions[entries] - 1
        offsets = np.repeat(np.arange(shares.shape[1]) * gene_count, np.diff(linked.indptr))[entries]
        size -= np.bincount(positions, minlength=len(size))
        for counts, cells in ((first, offsets + first_genes[positions]), (second, offsets + second_genes[positions])):
            for kind in range(3):
                counts[kind] -= np.bincount(positions, shares[kind].take(cells), len(size))
    weights = first[1:] * second[1:] / np.maximum(first[0] * second[0], 1)
    return pairs, np.vstack([size, first[0], second[0], 1 + (odds_ratios[[[0, 1], [0, 2]]] - 1) @ weights])


def generate_margins(model: Model, shares: Array, linked: Any) -> Iterator[tuple[Array, Array]]:
    kinds = select_strata_kinds(shares)
    for kind, strata in enumerate(model.strata):
        is_tested = np.triu(kinds == kind, 1)
        for stratum, odds_ratios in enumerate(model.odds_ratios[kind]):
            patients = np.flatnonzero(strata == stratum)
            yield compute_margins(shares.take(patients, axis=1), linked[patients], odds_ratios, is_tested)


def test_overlaps(tables: list[tuple[Array, Array]], observed: Array, bound: int) -> Array:
    """Returns the excess over the expected overlap, z and p. `bound` is 0 for the minimum odds ratios, else 1."""
    excess, variance = observed.astype(float), np.zeros(len(observed))
    distributions = OverlapDistributions(observed)
    for rows, margins in tables:
        if len(rows) == 0:
            continue
        term_counts = np.bincount(count_overlap_steps(margins))[::-1].cumsum()[::-1]
        probabilities = compute_probabilities(margins[0], margins[1], margins[2], margins[3 + bound], term_counts)
        mean, square_mean = np.arange(len(term_counts), dtype=float) ** np.array([[1], [2]]) @ probabilities
        excess[rows] -= mean
        variance[rows] += square_mean - mean**2
        distributions.convolve(rows, probabilities, term_counts)
    z = np.divide(excess, np.sqrt(variance), out=np.zeros(len(excess)), where=variance > 0)
    return np.stack([excess, z, distributions.compute_p_values()])


def count_overlap_steps(margins: Array) -> Array:
    """The maximum minus the minimum overlap."""
    size, first, second = margins[:3]
    return np.minimum(np.minimum(first, second), size - np.maximum(first, second)).astype(np.int16)


def test_pairs(model: Model) -> pd.DataFrame:
    gene_count = len(model.gene_names)
    shares, linked = compute_carrier_shares(model), find_linked_patients(model)
    carriers = shares[0].astype(np.float32)
    both = (carriers.T @ carriers).astype(int).ravel()
    entries = linked.tocoo()
    is_shared = carriers[entries.row, entries.col // gene_count] * carriers[entries.row, entries.col % gene_count]
    observed = both - np.bincount(entries.col, is_shared, len(both)).astype(int)
    gene_a, gene_b = np.triu_indices(gene_count, 1)
    tested = gene_a * gene_count + gene_b
    row_by_pair = np.empty(len(both), int)
    row_by_pair[tested] = np.arange(len(tested))
    observed, has_range, tables = observed[tested], np.zeros(len(tested), bool), []
    for pairs, margins in generate_margins(model, shares, linked):
        rows, steps = row_by_pair[pairs], count_overlap_steps(margins)
        observed[rows] -= np.maximum(margins[1] + margins[2] - margins[0], 0).astype(int)
        has_range[rows[margins[3] < margins[4]]] = True
        order = np.argsort(-steps, kind="stable")[: np.count_nonzero(steps)]
        tables.append((rows[order], margins.take(order, axis=1)))

    results = test_overlaps(tables, observed, 1)
    is_retested = has_range & (results[1] < 0)
    if is_retested.any():
        subset_rows = np.cumsum(is_retested) - 1
        tables = [(subset_rows[rows[is_retested[rows]]], margins[:, is_retested[rows]]) for rows, margins in tables]
        lower_results = test_overlaps(tables, observed[is_retested], 0)
        results[:, is_retested] = np.where(lower_results[1] < 0, lower_results, [[0], [0], [1]])
    excess, z, p = results
    expected = both[tested] - excess
    order = np.argsort(p)
    q = np.minimum.accumulate((p[order] * len(p) / np.arange(1, len(p) + 1))[::-1])[::-1]
    columns = {"gene_a": gene_a, "gene_b": gene_b, "both": both[tested], "expected": expected, "z": z, "p": p}
    return pd.DataFrame({name: values[order] for name, values in columns.items()} | {"q": q})


def main() -> None:
    model = read_model(Path(sys.argv[1]))
    start_time = time.process_time()
    table = test_pairs(model)
    seconds = time.process_time() - start_time
    genes = ["gene_a", "gene_b"]
    table[genes] = model.gene_names[table[genes]]
    printed = pd.read_csv(sys.argv[2], sep="\t", keep_default_na=False).set_index(genes).sort_index()
    table = table.set_index(genes).sort_index()
    if not table["both"].equals(printed["both"]):
        sys.exit("the tables differ in their pairs or in `both`")
    print(seconds, (table[["p", "q"]] / printed[["p", "q"]] - 1).abs().to_numpy().max())


if __name__ == "__main__":
    main()
