"""MEMCover, as a whole process on one core."""

from collections.abc import Iterator

from harness import PAPER_CUTS_KEY, Bench, Result, Study, format_cost

VARIANTS = "theta = 40\nf = 0.03\nmin_module_size = [1, 3]\n" + PAPER_CUTS_KEY


def measure_run(bench: Bench, job: str, study: Study, settings: str) -> Result:
    sweep = bench.write_file("memcover.toml", study.to_toml("types") + "[memcover]\n" + settings)
    return Result(
        job,
        format_cost(bench.run_driversweep("run", sweep, "-o", bench.scratch_directory / "memcover.h5", "--overwrite")),
    )


def run_benchmark(bench: Bench) -> Iterator[Result]:
    yield measure_run(
        bench, "10,000 permuted cohorts, the paper's three variants at 25 cuts", bench.get_paper_study(), VARIANTS
    )
    for study in bench.get_studies():
        job = f"100 permuted cohorts and the whole cover, merged and overlapping, {study.title}"
        yield measure_run(bench, job, study, "permutations = 100")
