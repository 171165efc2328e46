"""The sweep files in sweeps/ are valid for the real data, and `plan` reports the same counts as `run`."""

import re
import tomllib

import pytest

from program import ROOT, run_driversweep, export_table

SWEEPS = sorted((ROOT / "sweeps").glob("*.toml"))
REDUCED_SIZE_FLAGS = {
    "null_study": ["--replicates", "2", "fixed_margins=1", "bootstrap=1", "rewire_network=0", "relabel_genes=0"],
    "methods": ["--set", "memcover.permutations=20"],
    "cdpminer_ablations": ["--epochs", 2, "--starts", 2],
    "cdpminer": ["--epochs", 2, "--starts", 2],
    "sensitivity": ["--theta", 0.7, "--beta", 0.4, 0.5],
    "comparison_brca": ["--epochs", 2, "--starts", 2, "--rounds", 1],
    "comparison_stad": ["--epochs", 2, "--starts", 2, "--rounds", 1],
    "networks": ["--k-total", 100, 200],
}


def find_file_paths(value):
    if isinstance(value, (dict, list)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from find_file_paths(item)
    elif isinstance(value, str) and "/" in value and value != "../data":
        yield value


# docs/published.md gives the origin of the comparison's inputs, which are converted from R data.
@pytest.mark.parametrize(
    "sweep", [path for path in SWEEPS if "comparison" not in path.stem], ids=lambda path: path.stem
)
def test_an_example_uses_only_fetched_files(sweep):
    sources = (ROOT / "data" / "sources.tsv").read_text()
    files = list(find_file_paths(tomllib.loads(sweep.read_text())))
    assert files and all(file in sources for file in files)


@pytest.mark.parametrize("sweep", SWEEPS, ids=lambda path: path.stem)
def test_an_example_can_be_planned(data_root, sweep):
    plan = run_driversweep(
        "plan", sweep, "--data-dir", data_root / "data", *REDUCED_SIZE_FLAGS.get(sweep.stem, [])
    ).stdout
    assert float(re.search(r"^core-hours +(\S+)", plan, re.MULTILINE)[1]) > 0


def test_plan_counts_match_the_run(tmp_path):
    run_driversweep("simulate", "-o", tmp_path, "--samples", 100, "--genes", 200, "--modules", 1, "--pairs", 1)
    flags = "--mutations mutations.tsv --network network.tsv --pathways pathways.gmt --cancer-types cancer_types.tsv"
    flags += " --by-cancer-type --k-total 10 20 --alpha 1 2 3 --starts 2 --epochs 2 --replicates 3 rewire_network=2"
    initial_files = set(tmp_path.iterdir())
    process = run_driversweep("plan", *flags.split(), cwd=tmp_path)
    assert set(tmp_path.iterdir()) == initial_files
    assert "too few replicates" in process.stderr and "rewire_network does not apply to CDPMiner" in process.stderr
    run_driversweep("run", *flags.split(), "-o", "r.h5", cwd=tmp_path)
    for table in ("points", "tasks"):
        assert re.search(rf"^{table} +{len(export_table(tmp_path / 'r.h5', table))}$", process.stdout, re.MULTILINE)
