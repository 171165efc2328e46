"""The report, for 1,000 observed points with 1,000 replicates."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import h5py
import numpy as np
from harness import PAPER_CUTS_KEY, ROOT, Bench, Result, format_cost, format_duration, measure_command

REPLICATES = 1000
RUN_REPLICATES = 2

SWEEP = f"""
[mexcowalk]
beta = {{ from = 0.2, to = 0.65, step = 0.05 }}
theta = [0.5, 0.6, 0.7, 0.8]
{PAPER_CUTS_KEY}
[replicates]
fixed_margins = {RUN_REPLICATES}
"""


def repeat_replicates(results: Path) -> None:
    """Copies the replicates' rows of `points`, which are all that the report reads, to save a core-hour."""
    results.write_bytes(results.read_bytes()[512:])  # Removes the checksum header.
    with h5py.File(results, "r+") as file:
        points = file["points"]
        observed_count = int(np.count_nonzero(points["replicate"][:] == 0))
        for name in list(points):
            cells = points[name][:]
            del points[name]
            points[name] = np.concatenate(
                [cells[:observed_count], np.tile(cells[observed_count:], REPLICATES // RUN_REPLICATES)]
            )
        points["replicate"][:] = np.repeat(np.arange(REPLICATES + 1), observed_count)
        points["point"][:] = np.arange(observed_count * (REPLICATES + 1))


def measure_page(bench: Bench, results: Path) -> Iterator[Result]:
    page = bench.scratch_directory / "report.html"
    measurement = bench.run_driversweep("report", results, "-o", page, repeat_count=3)
    yield Result("write the page: the paper's data, 40 diffusions of 25 cuts, every test", format_cost(measurement))
    yield Result("size of the page", f"{page.stat().st_size / 1e6:.1f} MB")
    browser_command = ["node", ROOT / "bench" / "first_screen.js", shutil.which("chromium"), page]
    yield Result(
        "first screen in Chromium",
        format_duration(min(float(measure_command(browser_command).output) for _ in range(3))),
    )


def run_benchmark(bench: Bench) -> Iterator[Result]:
    results = bench.scratch_directory / "report.h5"
    inputs = bench.get_paper_study().to_toml("types", "survival", "known", "gene_sets")
    bench.run_driversweep("run", bench.write_file("report.toml", inputs + SWEEP), "-o", results, ranks=2)
    repeat_replicates(results)
    yield from measure_page(bench, results)
