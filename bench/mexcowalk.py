"""MEXCOwalk, as a whole process on one core, against a dense NumPy and SciPy program."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from harness import (
    PAPER_CUTS,
    Bench,
    Measurement,
    Result,
    compare_measurements,
    format_cost,
    format_duration,
    has_avx512,
)

WIDE_CUTS = range(1000, 5001, 1000)


@dataclass(frozen=True)
class Job:
    network: str
    beta: float = 0.4
    theta: float = 0.7
    cuts: Sequence[int] = PAPER_CUTS

    def __str__(self) -> str:
        return f"{self.network}, β {self.beta}, θ {self.theta}, {len(self.cuts)} cuts up to {self.cuts[-1]:,}"


PAPER = Job("HINT")
OTHER_JOBS = [
    Job("HINT", 0.05, 0.7),
    Job("HINT", 0.05, 0, WIDE_CUTS),
    Job("HINT", 0.9, 0, WIDE_CUTS),
    Job("HINT", 0.4, 0.9),
    Job("IntAct"),
    Job("iRefIndex"),
    Job("BioGRID"),
    Job("BioGRID", 0.4, 0),
    Job("BioGRID", 0.05, 0, WIDE_CUTS),
]


class Runner:
    def __init__(self, bench: Bench):
        self.bench = bench
        self.results = bench.scratch_directory / "mexcowalk.h5"

    def measure_driversweep(self, job: Job, *flags: object, repeat_count: int = 1, **environment: str) -> Measurement:
        cuts = ["--k-total", ",".join(map(str, job.cuts))] if job.cuts else []
        arguments = [
            "run",
            *self.bench.get_paper_study(job.network).get_flags(),
            "--beta",
            job.beta,
            "--theta",
            job.theta,
            *cuts,
            *flags,
        ]
        arguments += ["-o", self.results, "--overwrite"]
        return self.bench.run_driversweep(*arguments, repeat_count=repeat_count, environment=environment)

    def measure_baseline(self, job: Job) -> Measurement:
        arguments = [
            *self.bench.get_paper_study(job.network).get_flags("--edges"),
            "--beta",
            job.beta,
            "--theta",
            job.theta,
        ]
        # The headline ratios use this baseline, so repeat it: one slow run would inflate them.
        return self.bench.run_reference(
            "mexcowalk.py", *arguments, "--k-total", *job.cuts, repeat_count=4 if job == PAPER else 1
        )

    def compare_with_baseline(self, title: str, job: Job, repeat_count: int = 2, **environment: str) -> Result:
        """Raises RuntimeError unless both programs find the same modules."""
        measured, baseline = self.measure_driversweep(
            job, repeat_count=repeat_count, **environment
        ), self.measure_baseline(job)
        header, *lines = self.bench.run_driversweep("export", self.results, "modules").output.splitlines()
        actual = [dict(zip(header.split("\t"), line.split("\t"))) for line in lines]
        expected = [line.split("\t") for line in baseline.output.splitlines()]
        if [(row["k_total"], row["genes"]) for row in actual] != [(row[0], row[2]) for row in expected]:
            raise RuntimeError(f"{job}: the modules differ from the baseline's")
        return compare_measurements(title, measured, baseline)


def measure_replicate(runner: Runner, randomization: str, title_suffix: str = "", **environment: str) -> Result:
    """Times a replicate's shuffle, diffusion, cuts, scores and storage, as the difference between two runs."""
    one_replicate_seconds, many_replicate_seconds = (
        runner.measure_driversweep(
            PAPER, "--set", f"replicates.{randomization}={count}", repeat_count=2, **environment
        ).seconds
        for count in (1, 41)
    )
    seconds, baseline = (many_replicate_seconds - one_replicate_seconds) / 40, runner.measure_baseline(PAPER)
    title = f"each further `{randomization}` replicate{title_suffix}"
    return Result(title, format_duration(seconds), format_cost(baseline), f"{baseline.seconds / seconds:.1f}×")


def measure_screening_worst_cases(runner: Runner) -> Iterator[Result]:
    """Times cuts that retain most gene pairs, against the fastest unscreened PETSc solver."""
    cholesky = "-ksp_type preonly -pc_type cholesky -pc_factor_mat_solver_type cholmod"
    cases: list[tuple[str, Job, list[object]]] = [
        ("the paper's run", PAPER, []),
        ("k_total 6,700, nearly all genes", Job("HINT", cuts=[6700]), []),
        ("δ 1e-12", Job("HINT", cuts=[]), ["--delta", 1e-12]),
        ("β 0.001", Job("HINT", 0.001), []),
    ]
    for title, job, flags in cases:
        unscreened = runner.measure_driversweep(job, *flags, "--no-screen", PETSC_OPTIONS=cholesky)
        yield compare_measurements(
            f"{title}, against `--no-screen` with CHOLMOD", runner.measure_driversweep(job, *flags), unscreened
        )


def measure_tenfold_study(bench: Bench) -> Result:
    inputs = [*bench.get_tenfold_study().get_flags(), "--theta", 0]
    cuts = ["--k-total", ",".join(map(str, PAPER_CUTS))]
    measurement = bench.run_driversweep(
        "run", *inputs, *cuts, "-o", bench.scratch_directory / "tenfold.h5", "--overwrite"
    )
    return Result("30,000 samples, 20,000 genes, 2 million edges; θ 0, 25 cuts", format_cost(measurement))


def run_benchmark(bench: Bench) -> Iterator[Result]:
    runner = Runner(bench)
    yield runner.compare_with_baseline("the paper's run", PAPER, repeat_count=10)
    for randomization in ("stratified_permutation", "fixed_margins"):
        yield measure_replicate(runner, randomization)
    if has_avx512():
        yield runner.compare_with_baseline("the paper's run, AVX2", PAPER, repeat_count=10, DRIVERSWEEP_ISA="avx2")
        yield measure_replicate(runner, "fixed_margins", ", AVX2", DRIVERSWEEP_ISA="avx2")
    for job in OTHER_JOBS:
        yield runner.compare_with_baseline(str(job), job)
    yield from measure_screening_worst_cases(runner)
    yield measure_tenfold_study(bench)
