"""The exact searches of the Dendrix family against HiGHS, in CPU time on one core, without reading the inputs."""

import csv
import json
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean

from harness import Bench, Result, format_duration, measure_command


def time_search(bench: Bench, mutations: Path, method: str, **settings: object) -> tuple[float, float]:
    """Returns the CPU seconds and the proven optimum of one search."""
    keys = "".join(f"{key} = {value}\n" for key, value in settings.items())
    # HiGHS solves the program on all columns.
    sweep = f'cohort.mutations = {json.dumps(str(mutations))}\n[{method}]\nidentical_alterations = "keep"\n{keys}'
    seconds, *tokens = measure_command([bench.build_directory / "bench/bench_solve", sweep]).output.split()
    cells = dict(token.split("=") for token in tokens)
    if float(cells["max_gap"]) != 0:
        raise RuntimeError(f"{method} on {mutations.name} with {settings} stopped at gap {cells['max_gap']}")
    return float(seconds), float(cells["objective"])


def run_benchmark(bench: Bench) -> Iterator[Result]:
    matrix_directory = bench.data_directory / "dendrix"
    ratios, slow_row_ratios = [], []
    expected_lines = (bench.data_directory.parent / "expected/dendrix.tsv").read_text().splitlines()
    for row in csv.DictReader(expected_lines, delimiter="\t"):
        mutations = matrix_directory / row["file"]
        keys = ("set_count", "min_set_size", "set_size") if row["method"] == "multi_dendrix" else ("set_size",)
        settings = {key: row[key] for key in keys}
        # MDPFinder without expression solves Dendrix's program, and does not also run its sampler.
        method = "mdpfinder" if row["method"] == "dendrix" else row["method"]
        seconds, optimum = time_search(bench, mutations, method, **settings)
        flags = [f"--{key.replace('_', '-')}={value}" for key, value in settings.items()]
        weight, _, baseline, _ = bench.run_reference("dendrix.py", row["method"], mutations, *flags).output.split("\t")
        if float(weight) != optimum:
            raise RuntimeError(f"the optimum of {row} is {optimum}, but HiGHS gives {weight}")
        ratios.append(float(baseline) / seconds)
        if float(baseline) > 1:
            slow_row_ratios.append(ratios[-1])
        job = f"{method}, {mutations.stem}, {' '.join(flags)}"
        yield Result(job, format_duration(seconds), format_duration(float(baseline)), f"{ratios[-1]:.0f}×")
    job = f"geometric mean of the {len(slow_row_ratios)} rows that take HiGHS over a second"
    yield Result(job, "", "", f"{geometric_mean(slow_row_ratios):.0f}×")
    yield Result("minimum of all rows", "", "", f"{min(ratios):.0f}×")

    mutations = matrix_directory / "multi_dendrix_brca.tsv"
    seconds, optimum = time_search(bench, mutations, "multi_dendrix", set_count=4, min_set_size=3, set_size=5)
    yield Result(f"multi_dendrix, BRCA, 4 sets of 3 to 5: proven optimum {optimum:g}", format_duration(seconds))
