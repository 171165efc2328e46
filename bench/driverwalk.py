"""DriverWalk, as a whole process on one core."""

import gzip
from collections.abc import Iterator
from pathlib import Path

from harness import Bench, Measurement, Result, compare_measurements, format_cost

NETWORK_NAMES = ("HINT", "IntAct", "iRefIndex")
COHORTS = ("tcga/LAML.maf.gz", "brca/BRCA_firehose.maf.gz", "tcga/LUAD.maf.gz")


def get_network_flags(bench: Bench, names: tuple[str, ...] = NETWORK_NAMES) -> list[object]:
    flags: list[object] = []
    for name in names:
        edges, index = bench.get_network(name)
        flags += ["--network", f"{name}={edges}", "--index", index]
    return flags


def measure_run(bench: Bench, maf: Path, *flags: object) -> Measurement:
    output = ("-o", bench.scratch_directory / "driverwalk.h5", "--overwrite")
    return bench.run_driversweep("run", "--mutations", maf, *output, *flags, repeat_count=3)


def write_copies(bench: Bench, maf: Path, copy_count: int) -> Path:
    """Writes `copy_count` copies of each row of `maf`, each copy under its own sample names."""
    header, *rows = gzip.decompress(maf.read_bytes()).decode().splitlines(keepends=True)
    text = "".join(rows)
    copies = "".join(text.replace("\tTCGA-", f"\tcopy{index}_") for index in range(copy_count))
    return bench.write_file(f"copies{copy_count}.maf", header + copies)


def run_benchmark(bench: Bench) -> Iterator[Result]:
    flags = [*get_network_flags(bench), "--k-total", 100]
    reference_flags = [token for name in NETWORK_NAMES for token in ("--network", *bench.get_network(name))]
    for cohort in COHORTS:
        maf = bench.data_directory / cohort
        baseline = bench.run_reference("driverwalk.py", maf, *reference_flags)
        yield compare_measurements(f"{maf.name[:4]}, three networks", measure_run(bench, maf, *flags), baseline)
    for copy_count in (1, 10):
        maf = write_copies(bench, bench.data_directory / COHORTS[-1], copy_count)
        yield Result(f"LUAD × {copy_count}, uncompressed, no network", format_cost(measure_run(bench, maf)))
