"""The estimates of `plan`, against measured runs."""

import re
from collections.abc import Iterator

from harness import ROOT, Bench, Result, format_duration

FEWER_REPLICATES = "fixed_margins=60 frequency_shuffle=20 relabel_genes=20 rewire_network=20 bootstrap=20"
SWEEPS: dict[str, list[str]] = {
    "paper": [],
    "null_study": ["--replicates", *FEWER_REPLICATES.split()],
    "sensitivity": [],
    "networks": [],
    "cdpminer_ablations": ["--starts", "4"],
}


def parse_estimate(plan: str, name: str) -> float:
    match = re.search(rf"^{name} +([\d.]+)", plan, re.MULTILINE)
    if not match:
        raise RuntimeError(f"the plan has no {name}:\n{plan}")
    return float(match[1])


def run_benchmark(bench: Bench) -> Iterator[Result]:
    for name, flags in SWEEPS.items():
        sweep = [ROOT / "sweeps" / f"{name}.toml", "--data-dir", bench.data_directory, *flags]
        results = bench.scratch_directory / f"plan_{name}.h5"
        plan = bench.run_driversweep("plan", *sweep).output
        measurement = bench.run_driversweep("run", *sweep, "-o", results)
        estimated = [
            parse_estimate(plan, "core-hours") * 3600,
            parse_estimate(plan, "memory per rank"),
            parse_estimate(plan, "disk"),
        ]
        measured = [measurement.cpu_seconds, measurement.megabytes, results.stat().st_size / 1e6]
        estimate_text, baseline = (
            f"{format_duration(s)}, {memory:.0f} MB, {disk:.1f} MB" for s, memory, disk in (estimated, measured)
        )
        ratios = ", ".join(f"{a / b:.2f}" for a, b in zip(estimated, measured))
        yield Result(f"`sweeps/{name}.toml`: processor time, memory, disk", estimate_text, baseline, ratios)
