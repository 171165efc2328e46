"""Every command on one core: a MAF with the default method, unless a row names another."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from harness import TENFOLD, Bench, Measurement, Study, format_cost

COLUMNS = ("command", "the demo study", "LUAD on HINT", "the tenfold study")
SET_METHODS = ("dendrix", "mdpfinder", "multi_dendrix", "comdp", "mcss")
REPLICATE_COUNT = 19


def write_random_groups(bench: Bench, results: Path) -> Path:
    """Assigns each sample of `results` to one of two groups."""
    rows = bench.run_driversweep("export", results, "study/samples").output.splitlines()[1:]
    generator = random.Random(1)
    lines = (f"{row.split()[0]}\t{generator.choice('AB')}\n" for row in rows)
    return bench.write_file("groups.tsv", "sample\tgroup\n" + "".join(lines))


def measure_commands(bench: Bench, study: Study, simulated_sizes: Sequence[object] | None) -> dict[str, Measurement]:
    """Runs the commands in workflow order, since each reads the output of an earlier one."""
    sweep = bench.write_file("commands.toml", study.to_toml(*study.extras.keys() - {"pathways"}))
    results = bench.scratch_directory / f"commands of {study.title}.h5"
    run = ("run", sweep, "-o", results)
    null_study = (*run, "--replicates", REPLICATE_COUNT)
    export = ("export", results, "modules", "--format")
    measurements: dict[str, Measurement] = {}

    def measure(title: str, *arguments: object) -> str:
        measurements[title] = bench.run_driversweep(*arguments)
        return measurements[title].output

    if simulated_sizes is not None:
        measure("`simulate`", "simulate", "-o", results.with_suffix(""), *simulated_sizes)
    measure("`inspect`", "inspect", sweep)
    measure("`plan`", "plan", sweep, "--replicates", 999)
    measure("`run`", *run)
    measure(f"adding {REPLICATE_COUNT} replicates", *null_study)
    measure("adding two groups", *null_study, "--groups", write_random_groups(bench, results))
    measure("`status`", "status", results)
    modules = bench.write_file("commands.gmt", measure("`export` of the modules", *export, "gmt"))
    measure("`export` of GraphML", *export, "graphml")
    measure("`export` of `patients`", "export", results, "patients")
    measure("`evaluate --replicates 99` of the modules", "evaluate", modules, sweep, "--replicates", 99)
    measure("`interactions`", "interactions", sweep)
    measure("`report`", "report", results)
    measure("`plot` of an oncoprint", "plot", results, "oncoprint", "-o", results.with_suffix(".pdf"))
    other_run = ("run", sweep, "-o", results.with_suffix(".other.h5"), "--overwrite", "--method")
    for method in SET_METHODS:
        measure(f"`run --method {method}`", *other_run, method)
    measure("`run --method cdpathway`", *other_run, "cdpathway", "--pathways", *study.extras["pathways"].values())
    return measurements


def use_simulated_maf(study: Study) -> Study:
    return replace(study, mutations=[study.edges.with_name("mutations.maf")])


def run_benchmark(bench: Bench) -> Iterator[Sequence[str]]:
    extras = {name: bench.get_paper_study().extras[name] for name in ("known", "gene_sets", "pathways")}
    lung_study = Study("LUAD", [bench.data_directory / "tcga/LUAD.maf.gz"], *bench.get_network("HINT"), None, extras)
    columns = [
        measure_commands(bench, use_simulated_maf(bench.get_demo_study()), ()),
        measure_commands(bench, lung_study, None),
        measure_commands(bench, use_simulated_maf(bench.get_tenfold_study()), TENFOLD),
    ]
    for command in columns[0]:
        yield command, *(format_cost(column[command]) if command in column else "" for column in columns)
