"""CDPMiner on one core: the breast cancer data, unless a row names others."""

import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from harness import Bench, Result, format_cost, format_duration, measure_command


def write_sweep_file(bench: Bench, cohort: str) -> Path:
    """The inputs of the baseline, which keeps hypermutated samples."""
    text = bench.get_cancer_study(cohort).to_toml("multiplex") + "cohort.max_genes_per_sample = inf\n"
    return bench.write_file(f"{cohort}.toml", text)


def run_native_benchmark(bench: Bench, *arguments: object, instruction_set: str = "") -> list[float]:
    """Returns the numbers that bench_cdpminer prints."""
    environment = dict(os.environ, DRIVERSWEEP_ISA=instruction_set) if instruction_set else None
    output = measure_command([bench.build_directory / "bench" / "bench_cdpminer", *arguments], environment).output
    return [float(token) for token in output.split()]


def read_baseline_value(bench: Bench, pattern: str, *arguments: object) -> float:
    output = bench.run_reference("cdpminer.py", *arguments, python=bench.torch_python).output
    return float(re.findall(pattern, output)[0])


def measure_epochs(bench: Bench, sweep: Path) -> Iterator[Result]:
    baseline = read_baseline_value(bench, r"([\d.]+) s an epoch", "BRCA", "--epochs", 100)
    for job, instruction_set in (("an epoch", ""), ("an epoch, capped at AVX2", "avx2")):
        preparation, seconds, gigaflops = run_native_benchmark(bench, "epoch", sweep, instruction_set=instruction_set)
        measured = f"{format_duration(seconds)}, {gigaflops / seconds:.0f} GFLOP/s"
        yield Result(job, measured, format_duration(baseline), f"{baseline / seconds:.1f}×")
    yield Result("principal components, once for all starts", format_duration(preparation))


def run_benchmark(bench: Bench) -> Iterator[Result]:
    sweep = write_sweep_file(bench, "BRCA")
    yield from measure_epochs(bench, sweep)

    results = bench.scratch_directory / "cdpminer.h5"
    yield Result("the default run", format_cost(bench.run_driversweep("run", sweep, "-o", results)))

    def time_extended_sweep(name: str, *settings: str) -> float:
        copy = shutil.copy(results, bench.scratch_directory / f"cdpminer_{name}.h5")
        return bench.run_driversweep("run", sweep, "-o", copy, *(f"--set={setting}" for setting in settings)).seconds

    point_seconds = time_extended_sweep("point", "cdpminer.alpha=1")
    grid_seconds = time_extended_sweep(
        "grid", *(f'cdpminer.{name}={{from=0.1,to=20,count=20,scale="log"}}' for name in ("alpha", "beta"))
    )
    yield Result("running again with one more α", format_duration(point_seconds))
    yield Result("what a 20 × 20 grid of α and β adds to that", format_duration(grid_seconds - point_seconds))
    replicate_seconds = time_extended_sweep("null", "cdpminer.alpha=1", "replicates.fixed_margins=200")
    yield Result(
        "each `fixed_margins` replicate of two points", format_duration((replicate_seconds - point_seconds) / 200)
    )

    for study in bench.get_studies():
        sweep = bench.write_file("one_start.toml", study.to_toml("pathways") + "cdpminer.starts = 1\n")
        measurement = bench.run_driversweep("run", sweep, "-o", results, "--overwrite")
        yield Result(
            f"a run of one start from mutations, a network and pathways, {study.title}", format_cost(measurement)
        )
