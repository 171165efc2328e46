"""Jobs on a real Slurm cluster produce the same tables as an uninterrupted local run."""

import shlex
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import slurm_scenarios
from program import build_command, run_driversweep
from slurm_cluster import find_missing_requirement, run_in_cluster

TABLES = ("points", "modules", "significance", "genes")
SHELL_METACHARACTERS = 'it\'s "100%j" #1 $(touch ran) `touch ran`'


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    return tmp_path_factory.mktemp("slurm")


@pytest.fixture(scope="module")
def sweep(directory):
    if reason := find_missing_requirement():
        pytest.skip(reason)
    run_driversweep("simulate", "-o", directory / SHELL_METACHARACTERS, "--pairs", 0)
    path = directory / SHELL_METACHARACTERS / "slurm.toml"
    path.write_text(
        'cohort.mutations = "mutations.tsv"\nnetworks.only.edges = "network.tsv"\n'
        "mexcowalk.k_total = [20, 40]\nreplicates.fixed_margins = 200\n"
    )
    return path


def export_tables(results):
    exports = [run_driversweep("export", results, table) for table in TABLES]
    assert all(export.stdout and not export.stderr for export in exports)
    return [export.stdout for export in exports]


@pytest.fixture(scope="module")
def expected_tables(sweep, directory):
    run_driversweep("run", sweep, "-o", directory / "local.h5")
    return export_tables(directory / "local.h5")


@pytest.fixture(scope="module")
def scenario_runs(request, sweep, directory):
    """Runs the selected scenarios concurrently, since they mostly wait for Slurm."""

    def run_scenario(name):
        results = sweep.with_name("back\\slash.h5" if name == "preemption" else f"{name}.h5")
        command_line = [sys.executable, "-B", slurm_scenarios.__file__, name, sweep, results]
        return results, run_in_cluster(command_line, cwd=directory)

    names = [item.callspec.params["name"] for item in request.session.items if "scenario_runs" in item.fixturenames]
    with ThreadPoolExecutor(3) as pool:
        yield {name: pool.submit(run_scenario, name) for name in names}


@pytest.mark.parametrize("name", slurm_scenarios.SCENARIOS)
def test_a_job_matches_a_local_run(name, expected_tables, scenario_runs, directory):
    results, process = scenario_runs[name].result()
    logs = [log.read_text() for log in results.parent.iterdir() if log.match(f"{results.name}*.log")]
    assert process.returncode == 0, "\n".join([process.stderr, *logs])
    assert export_tables(results) == expected_tables
    assert not list(directory.rglob("ran"))


@pytest.mark.skipif(not shutil.which("mpiexec.hydra"), reason="MPICH is not installed")
def test_ranks_of_mpich_in_a_one_node_job_do_not_run_alone(sweep, directory):
    """MPICH's mpiexec starts them in a job step of one task. Only a build with MPICH can use them."""
    log = directory / "hydra.log"
    run = shlex.join(["mpiexec.hydra", "-n", "2", *build_command("run", sweep, "-o", directory / "hydra.h5")])
    run_in_cluster(["sbatch", "--wait", "--nodes=1", "--ntasks=2", f"--output={log}", f"--wrap={run}"], cwd=directory)
    assert "on 2 ranks" in log.read_text() or "built with Open MPI" in log.read_text()
    assert "on 1 rank" not in log.read_text()
