"""The examples of docs/pipelines.md, run as written."""

import os
import re
import shutil
import subprocess

import pytest
from program import PROGRAM, ROOT, export_table, parse_tsv, run_driversweep
from test_docs import ALLOW_ROOT_ENVIRONMENT


def read_examples(language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs/pipelines.md").read_text(), re.DOTALL)


def run_tool(command, directory):
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    environment = os.environ | ALLOW_ROOT_ENVIRONMENT | {"PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"}
    # Open MPI rejects more ranks than cores.
    environment |= {"OMPI_MCA_rmaps_base_oversubscribe": "1", "XDG_CACHE_HOME": str(directory / "cache")}
    process = subprocess.run(command, cwd=directory, env=environment, capture_output=True, text=True, timeout=300)
    if "there is no package called" in process.stderr:
        pytest.skip("rhdf5 is not installed")
    assert process.returncode == 0, process.stderr
    return process.stdout


@pytest.mark.parametrize("example_index, where", [(0, {"k_total": 20}), (1, {})], ids=["export", "rhdf5"])
def test_r_reads_the_modules(small_study, example_index, where):
    run_driversweep(*small_study.write_sweep())
    printing = 'cat(paste(modules$module, sapply(genes, paste, collapse = " ")), sep = "\\n")\n'
    (small_study.directory / "example.R").write_text(read_examples("r")[example_index] + printing)
    expected = [f"{row['module']} {row['genes']}" for row in export_table(small_study.results, "modules", **where)]
    assert len(expected) > 1
    assert run_tool(["Rscript", "example.R"], small_study.directory).splitlines() == expected


def test_snakemake_runs_each_cohort(small_study):
    directory = small_study.directory
    (directory / "Snakefile").write_text(read_examples("snakemake")[0])
    (directory / "cohorts").mkdir()
    mutations = shutil.copy(directory / "mutations.tsv", directory / "cohorts/first cohort.maf")
    run_tool(["snakemake", "--cores", "2"], directory)
    inputs = ("--mutations", mutations, "--network", directory / "network.tsv")
    run_driversweep("run", *inputs, "--replicates", 99, "-o", small_study.results)
    modules = parse_tsv((directory / "results/first cohort.modules.tsv").read_text())
    assert modules and modules == export_table(small_study.results, "modules")
