"""Hypotheses: `interactions` against the same test in NumPy, and `evaluate --replicates`."""

from collections.abc import Iterator
from pathlib import Path

from harness import Bench, Result, format_cost, format_duration, get_baseline_environment, measure_command

GENE_COUNT = 500
MAX_RELATIVE_DIFFERENCE = 1e-8


def measure_pairs(bench: Bench, sweep: Path, title: str) -> Iterator[Result]:
    """NumPy starts from the strata and the chosen genes. The library's time includes finding them."""
    model = bench.scratch_directory / "model.tsv"
    program = bench.build_directory / "bench/bench_hypotheses"
    seconds = float(measure_command([program, sweep, "--top-genes", GENE_COUNT, "--time", model]).output)
    command = bench.run_driversweep("interactions", sweep, "--top-genes", GENE_COUNT, repeat_count=3)
    table = bench.write_file("pairs.tsv", "".join(row for row in command.output.splitlines(True) if "\t" in row))
    baseline = ["/usr/bin/python3", Path(__file__).parent / "baselines/interactions.py", model, table]
    numpy_seconds, difference = map(float, measure_command(baseline, get_baseline_environment()).output.split())
    if not difference <= MAX_RELATIVE_DIFFERENCE:
        raise RuntimeError(f"p or q differs from NumPy's by a relative {difference:g}")
    yield Result(
        f"all pairs of {GENE_COUNT} genes, {title}, against NumPy",
        format_duration(seconds),
        format_duration(numpy_seconds),
        f"{numpy_seconds / seconds:.1f}×",
    )
    yield Result("the same as a command, with reading and printing", format_cost(command))


def run_benchmark(bench: Bench) -> Iterator[Result]:
    keys = bench.get_paper_study().to_toml("types")
    sweep = bench.write_file("hypotheses.toml", keys)
    yield from measure_pairs(bench, sweep, "the paper's cohort")
    aliases = bench.data_directory / "formats/hgnc_complete_set.txt.gz"
    located = bench.write_file("located.toml", f'{keys}cohort.aliases = "{aliases}"\n')
    yield from measure_pairs(bench, located, "with HGNC's chromosomes")
    sets = bench.write_file("sets.txt", "PIK3CA PIK3R1 PTEN\nKRAS NRAS BRAF\nCDKN2A RB1 CDK4 CCND1\n")
    measurement = bench.run_driversweep("evaluate", sets, sweep, "--replicates", 999)
    yield Result("`evaluate` of 3 sets with 999 replicates, the paper's cohort", format_cost(measurement))
