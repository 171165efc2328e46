"""HotNet2 and Hierarchical HotNet, on one core."""

from collections.abc import Iterator

from harness import PAPER_CUTS, Bench, Measurement, Result, Study, compare_measurements, format_cost

AUTHORS_HIERARCHY = "620 s (the authors' program, timed apart)"
CUTS = ["--k-total", ",".join(map(str, PAPER_CUTS))]


def measure_run(bench: Bench, study: Study, method: str, *flags: object, repeat_count: int = 1) -> Measurement:
    output = ["-o", bench.scratch_directory / "hotnet.h5", "--overwrite"]
    return bench.run_driversweep(
        "run", *study.get_flags(), "--method", method, *flags, *output, repeat_count=repeat_count
    )


def measure_hierarchical_runs(bench: Bench) -> Iterator[Result]:
    job = "Hierarchical HotNet choosing β and its cut from 100 permutations"
    for network in ("HINT", "BioGRID"):
        measurement = measure_run(bench, bench.get_paper_study(network), "hierarchical_hotnet")
        yield Result(f"{job}, {network}", format_cost(measurement))
    large, small = (
        measure_run(bench, study, "hierarchical_hotnet", repeat_count=2)
        for study in (bench.simulate_study("10000-gene", "--genes", 10_000), bench.get_demo_study())
    )
    ratio = f"{large.seconds / small.seconds:.1f} times as long"
    yield Result(f"{job}, 10 times the demo study's genes and edges", format_cost(large), format_cost(small), ratio)


def run_benchmark(bench: Bench) -> Iterator[Result]:
    paper = bench.get_paper_study()
    dense = bench.run_reference("hotnet.py", "hotnet2", *paper.get_flags("--edges"))
    yield compare_measurements(
        "HotNet2 at 25 cuts, against dense SciPy", measure_run(bench, paper, "hotnet2", *CUTS, repeat_count=3), dense
    )
    yield Result(
        "HotNet2 choosing its cut: 100 networks, 100 shuffles", format_cost(measure_run(bench, paper, "hotnet2"))
    )
    yield Result(
        "Hierarchical HotNet choosing β, at 25 cuts",
        format_cost(measure_run(bench, paper, "hierarchical_hotnet", *CUTS)),
    )
    yield from measure_hierarchical_runs(bench)

    for study in bench.get_studies():
        if study != paper:
            yield Result(f"HotNet2 at 25 cuts, {study.title}", format_cost(measure_run(bench, study, "hotnet2", *CUTS)))
    for study in bench.get_studies():
        yield Result(
            f"one of HotNet2's permuted networks, {study.title}",
            format_cost(bench.time_first_start(study.to_toml() + "[hotnet2]")),
        )
    for study in bench.get_studies():
        hierarchy = bench.time_first_start(study.to_toml() + "[hierarchical_hotnet]\nbeta = 0.43")
        job = f"Hierarchical HotNet's first hierarchy, with the shared solve, {study.title}"
        yield Result(job, format_cost(hierarchy), AUTHORS_HIERARCHY if study == paper else "")
