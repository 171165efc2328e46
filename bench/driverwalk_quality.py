"""DriverWalk's genes and modules, as means over 10 TCGA cohorts."""

import csv
import gzip
import importlib
import io
import math
import random
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from typing import Any

from driverwalk import get_network_flags
from harness import Bench

COLUMNS = ("measure", "ranking", "value")
NEUTRAL_SEEDS = (1, 2)
MIN_REPLICATING_LOG_BAYES_FACTOR = math.log(3)
Rows = list[dict[str, str]]


def run_driverwalk(bench: Bench, maf: Path, *flags: object) -> Rows:
    """Returns the table `drivers`."""
    results = bench.scratch_directory / "quality.h5"
    bench.run_driversweep("run", "--mutations", maf, "--method", "driverwalk", "-o", results, "--overwrite", *flags)
    return list(csv.DictReader(io.StringIO(bench.run_driversweep("export", results, "drivers").output), delimiter="\t"))


def select_rows(rows: Rows, **cells: str) -> Rows:
    return [row for row in rows if all(row[column] == cell for column, cell in cells.items())]


def split_cohort(bench: Bench, maf: Path) -> list[Path]:
    """Writes two MAFs, each with a random half of the patients."""
    header, *lines = gzip.decompress(maf.read_bytes()).decode().splitlines(keepends=True)
    column = header.split("\t").index("Tumor_Sample_Barcode")
    lines_by_patient = defaultdict(list)
    for line in lines:
        lines_by_patient[line.split("\t")[column][:12]].append(line)
    patients = sorted(lines_by_patient)
    random.Random(1).shuffle(patients)
    return [
        bench.write_file(f"half{half}.maf", header + "".join("".join(lines_by_patient[p]) for p in patients[half::2]))
        for half in (0, 1)
    ]


def count_replications(bench: Bench, maf: Path) -> Counter[str]:
    """Counts the calls in one half, and as many of its most frequent genes, that show selection in the other half."""
    discovery, validation = split_cohort(bench, maf)
    calls = select_rows(run_driverwalk(bench, discovery, *get_network_flags(bench)), network="combined")
    by_frequency = sorted(run_driverwalk(bench, discovery, "--k-total", 100_000), key=lambda row: -int(row["samples"]))
    selected = {
        row["gene"]
        for row in run_driverwalk(bench, validation, "--k-total", 100_000)
        if float(row["log_bayes_factor"]) > MIN_REPLICATING_LOG_BAYES_FACTOR
    }
    return Counter(
        calls=len(calls),
        replicated=sum(row["gene"] in selected for row in calls),
        frequent=sum(row["gene"] in selected for row in by_frequency[: len(calls)]),
    )


def count_neutral_calls(bench: Bench, maf: Path, seed: int) -> int:
    directory = bench.scratch_directory / "neutral"
    tool = bench.data_root / "tools/make_null_cohort.py"
    subprocess.run([sys.executable, "-B", tool, "neutral", maf, directory, "--seed", str(seed)], check=True)
    rows = run_driverwalk(bench, directory / "cohort.maf", *get_network_flags(bench))
    return len(select_rows(rows, network="combined"))


def run_benchmark(bench: Bench) -> Iterator[tuple[str, str, str]]:
    sys.dont_write_bytecode = True
    sys.path.append(str(bench.data_root / "tools"))
    scorer: Any = importlib.import_module("score_drivers")
    scores: dict[str, list[dict[str, int]]] = defaultdict(list)
    totals: Counter[str] = Counter()
    for cohort, cancer_types in scorer.COHORTS.items():
        maf = bench.data_directory / cohort
        replicate_flags = ("--replicates", "rewire_network=1", "--keep-modules")
        rows = run_driverwalk(bench, maf, *get_network_flags(bench), "--k-total", 100, "--fdr", 0.1, *replicate_flags)
        for title, ranking in {
            "three networks": select_rows(rows, network="combined", k_total="100", replicate="0"),
            "three networks, rewired": select_rows(rows, network="combined", k_total="100", replicate="1"),
            "HINT": select_rows(rows, network="HINT", k_total="100", replicate="0"),
            "no network": run_driverwalk(bench, maf, "--k-total", 100),
        }.items():
            scores[title].append(scorer.score_ranking(ranking, cancer_types))
        calls = select_rows(rows, network="combined", k_total="", replicate="0")
        totals["all_calls"] += len(calls)
        totals["known"] += sum(scorer.score_ranking([row], cancer_types)["known_at_100"] for row in calls)
        totals["neutral"] += sum(count_neutral_calls(bench, maf, seed) for seed in NEUTRAL_SEEDS)
        totals += count_replications(bench, maf)

    for title, cohort_scores in scores.items():
        for measure in cohort_scores[0]:
            yield measure, title, f"{mean(score[measure] for score in cohort_scores):.1f}"
    cohort_count = len(scorer.COHORTS)
    yield "calls", "fdr 0.1", f"{totals['all_calls'] / cohort_count:.1f}"
    yield "known among the calls", "fdr 0.1", f"{totals['known'] / totals['all_calls']:.0%}"
    yield "calls on a neutral cohort", "fdr 0.1", f"{totals['neutral'] / cohort_count / len(NEUTRAL_SEEDS):.2f}"
    yield "selected in the other half", "fdr 0.1", f"{totals['replicated']} of {totals['calls']}"
    yield "selected in the other half", "frequency", f"{totals['frequent']} of {totals['calls']}"
