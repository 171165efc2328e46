"""Scores, on the MEXCOwalk paper's data."""

import csv
import sys
from collections.abc import Iterator
from pathlib import Path

from harness import (
    PAPER_CUTS_KEY,
    ROOT,
    Bench,
    Measurement,
    Result,
    get_baseline_environment,
    compare_measurements,
    format_duration,
    measure_command,
)

SHUFFLES = 500
RANDOM_SETS = 2000


def write_sweep_file(bench: Bench, extras: str, method_settings: str = "") -> Path:
    """Writes a sweep of the paper's network and cohort, with the space-separated optional inputs `extras`."""
    return bench.write_file("scores.toml", bench.get_paper_study().to_toml(*extras.split()) + method_settings)


def run_native_benchmark(bench: Bench, mode: str, extras: str, argument: object, cuts: str = "") -> list[float]:
    file = write_sweep_file(bench, extras, "[mexcowalk]\n" + cuts)
    return [
        float(token)
        for token in measure_command(
            [bench.build_directory / "bench/bench_scores", mode, file, argument]
        ).output.split()
    ]


def measure_baseline(*arguments: object) -> Measurement:
    script = ROOT / "bench" / "baselines" / "clinical_scores.py"
    return measure_command([sys.executable, script, *arguments], get_baseline_environment())


def measure_scoring_overhead(bench: Bench) -> Iterator[Result]:
    for job, randomization, inputs in [
        ("a `fixed_margins` replicate: DMSS, CTSS, COSMIC, null statistics", "fixed_margins", "types known"),
        ("the observed data: the same, with the tables of modules and cancer types", "none", "types known"),
        ("the observed data, also with 186 KEGG sets", "none", "types known gene_sets"),
        ("the observed data, also with 6,036 GO sets", "none", "types known ontology"),
    ]:
        solve_seconds, score_seconds = run_native_benchmark(bench, "time", inputs, randomization, PAPER_CUTS_KEY)
        yield Result(
            f"25 cuts of {job}",
            format_duration(score_seconds),
            f"the task: {format_duration(solve_seconds)}",
            f"{score_seconds / solve_seconds:.0%}",
        )


def measure_clinical_scores(bench: Bench) -> Iterator[Result]:
    with open(bench.data_root / "expected" / "mexcowalk_hint.tsv") as file:
        k_total_by_module = {row["genes"]: int(row["k_total"]) for row in csv.DictReader(file, delimiter="\t")}
    pan12 = bench.data_directory / "pan12"

    modules = bench.write_file("modules.txt", "\n".join(k_total_by_module) + "\n")
    measured = bench.run_driversweep("evaluate", modules, write_sweep_file(bench, "expression"), repeat_count=3)
    numpy = measure_baseline("mcas", modules, bench.data_directory / "brca" / "BRCA_expr_gene.tsv.gz")
    yield compare_measurements(
        f"MCAS of the {len(k_total_by_module):,} modules of 25 cuts, against NumPy", measured, numpy
    )

    largest_cut = [genes for genes, k_total in k_total_by_module.items() if k_total == 2500]
    modules = bench.write_file("modules.txt", "\n".join(largest_cut) + "\n")
    measured = bench.run_driversweep("evaluate", modules, write_sweep_file(bench, "types survival"), repeat_count=3)
    clinical = [pan12 / "tcga_cdr_survival.tsv", pan12 / "pan12_patient_cancer_type.tsv"]
    numpy = measure_baseline("survival", modules, *clinical, *bench.get_paper_study().mutations)
    yield compare_measurements(
        f"survival of the {len(largest_cut)} modules at k_total 2,500 in 11 cancer types, against NumPy",
        measured,
        numpy,
    )


def measure_calibration(bench: Bench) -> Iterator[Result]:
    _, false_positive_rate = run_native_benchmark(bench, "labels", "types survival", SHUFFLES)
    yield Result(f"{SHUFFLES:,} shuffles of survival: share with a q below 0.05", f"{false_positive_rate:.1%}")
    accuracy, false_positive_rate = run_native_benchmark(bench, "labels", "types survival expression", SHUFFLES)
    yield Result("the same with expression", f"{false_positive_rate:.1%}")
    yield Result(f"{SHUFFLES:,} shuffles of tumour and normal: mean MCAS", f"{accuracy:.3f}")
    fractions = run_native_benchmark(bench, "types", "types", RANDOM_SETS)
    jobs = [f"{RANDOM_SETS:,} random gene sets: share enriched in a cancer type", "the same without copy-number genes"]
    for job, by_fisher, within_deciles in zip(jobs, fractions[::2], fractions[1::2]):
        yield Result(job, f"{within_deciles:.1%}", f"Fisher's test: {by_fisher:.1%}")


def run_benchmark(bench: Bench) -> Iterator[Result]:
    yield from measure_scoring_overhead(bench)
    yield from measure_clinical_scores(bench)
    yield from measure_calibration(bench)
