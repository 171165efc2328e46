"""Replicates: each randomization against the diffusion that follows it, and a whole null study."""

from collections.abc import Iterator
from pathlib import Path

from harness import PAPER_CUTS_KEY, Bench, Result, Study, format_cost, format_duration, measure_command

CUTS = "[mexcowalk]\n" + PAPER_CUTS_KEY


def write_sweep_file(bench: Bench, study: Study) -> Path:
    return bench.write_file("replicates.toml", study.to_toml("types", "known") + CUTS)


def measure_randomizations(bench: Bench, study: Study) -> Iterator[Result]:
    lines = measure_command(
        [bench.build_directory / "bench/bench_replicates", "time", write_sweep_file(bench, study)]
    ).output.splitlines()
    seconds = {name: float(value) for name, value in map(str.split, lines)}
    diffusion = seconds.pop("diffusion")
    for name, measured in seconds.items():
        job = f"one `{name}` replicate, {study.title}"
        yield Result(
            job,
            format_duration(measured),
            f"its diffusion: {format_duration(diffusion)}",
            f"{measured / diffusion:.2f} of it",
        )


def measure_mixing(bench: Bench, sweep: Path) -> Iterator[Result]:
    lines = measure_command([bench.build_directory / "bench/bench_replicates", "mixing", sweep]).output.splitlines()
    states = {
        int(rounds): f"{retained:.3%} ± {retained_sd:.3%} of alterations retained; "
        f"co-occurrence {cooccurrence:.3f} ± {cooccurrence_sd:.3f}"
        for rounds, retained, retained_sd, cooccurrence, cooccurrence_sd in (map(float, line.split()) for line in lines)
    }
    *_, default, longest = states
    yield Result(f"`fixed_margins` after its {default} rounds", states[default], f"after {longest}: {states[longest]}")


def run_benchmark(bench: Bench) -> Iterator[Result]:
    for study in bench.get_studies():
        yield from measure_randomizations(bench, study)
    paper = write_sweep_file(bench, bench.get_paper_study())
    yield from measure_mixing(bench, paper)

    results = bench.scratch_directory / "null_study.h5"
    measurement = bench.run_driversweep("run", paper, "--set", "replicates.fixed_margins=1000", "-o", results, ranks=2)
    yield Result("1,000 `fixed_margins` replicates of the paper's run, on 2 ranks", format_cost(measurement))
