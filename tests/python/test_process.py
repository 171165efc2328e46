"""The package's effects on the interpreter: signals, other libraries, launchers and notebooks."""

import os
import re
import signal
import threading
import time
from contextlib import contextmanager

import pandas as pd
import pytest
from package_checks import assert_results_equal, run_script

import driversweep

# no_screen makes it initialize MPI and PETSc.
RUN = "driversweep.run(mutations='mutations.tsv', network='network.tsv', k_total=20, quiet=True, no_screen=True)"


@contextmanager
def expect_interrupt(is_ready):
    """Sends SIGINT to this process once `is_ready()`, and expects KeyboardInterrupt."""
    has_ended = threading.Event()

    def send_signal():
        while not has_ended.wait(0.002):
            if is_ready():
                return os.kill(os.getpid(), signal.SIGINT)

    thread = threading.Thread(target=send_signal)
    thread.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            yield
    finally:
        has_ended.set()
        thread.join()
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def has_shard(directory):
    return any(directory.rglob("*.shard"))


def test_ctrl_c_saves_the_finished_tasks(study, tmp_path):
    output = tmp_path / "results.h5"
    with expect_interrupt(lambda: has_shard(tmp_path)):
        driversweep.run(**study, replicates=100_000, output=output)
    with pytest.warns(driversweep.PartialResultsWarning, match="was stopped"):
        tasks = driversweep.read_results(output).tasks
    assert 0 < len(tasks) < 100_000 and tasks.error.isna().all()


@pytest.fixture
def interrupted_options(study, temporary_directory, capsys):
    """The arguments of a run without `output` that was interrupted after its first tasks."""
    # The first shard is saved after 1 s, so the run is sized to take about 2.5 s.
    start_time = time.process_time()
    driversweep.run(**study, replicates=1000)
    replicate_count = round(1000 * 2.5 / (time.process_time() - start_time))
    mutations = pd.read_csv(study["mutations"], sep="\t")
    options = study | {"mutations": mutations, "replicates": replicate_count, "quiet": False}
    with expect_interrupt(lambda: has_shard(temporary_directory)):
        driversweep.run(**options)
    assert "tasks to run" in capsys.readouterr().err
    assert not any(temporary_directory.rglob("*.tsv"))
    return options


def test_the_same_call_resumes_a_run_without_output(interrupted_options, temporary_directory, capsys):
    results = driversweep.run(**interrupted_options)
    assert "already done" in capsys.readouterr().err
    assert list(temporary_directory.iterdir()) == []
    assert_results_equal(results, driversweep.run(**interrupted_options))


def test_changed_data_restarts_a_run_without_output(interrupted_options, temporary_directory, capsys):
    driversweep.run(**interrupted_options | {"mutations": interrupted_options["mutations"][10:]})
    assert "already done" not in capsys.readouterr().err
    assert list(temporary_directory.iterdir()) == []


def test_ctrl_c_stops_evaluate(study):
    start_time = time.monotonic()
    genes = list(pd.read_csv(study["mutations"], sep="\t")["gene"].value_counts().index[:3])
    with expect_interrupt(lambda: time.monotonic() > start_time + 0.2):
        driversweep.evaluate(genes, mutations=study["mutations"], replicates=1_000_000)
    assert len(driversweep.evaluate(genes, mutations=study["mutations"])) == 1


@pytest.mark.parametrize("replicate_count", [0, 100_000], ids=["while merging", "while saving a shard"])
def test_a_failed_write_raises(inputs, temporary_directory, replicate_count):
    script = f"""
        import resource, driversweep
        resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, resource.RLIM_INFINITY))
        try:
            driversweep.run(mutations="mutations.tsv", network="network.tsv", replicates={replicate_count})
        except RuntimeError as error:
            print(error)
        resource.setrlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        print(len({RUN}.points))
    """
    assert re.fullmatch(r"cannot write.*\n1\n", run_script(script, inputs))
    assert list(temporary_directory.iterdir()) == []


@pytest.mark.parametrize("imports", ["h5py, numpy, pandas, scipy.optimize, driversweep", "driversweep"])
def test_other_libraries_work_before_and_after(inputs, tmp_path, imports):
    """h5py has another HDF5, and pandas and SciPy another libstdc++; SciPy uses pybind11 too."""
    script = f"""
        import {imports}
        {RUN}.save("{tmp_path}/results.h5")
        import h5py, numpy, pandas, pyexpat, scipy.optimize, ssl
        with h5py.File("{tmp_path}/results.h5") as file:
            results = driversweep.read_results("{tmp_path}/results.h5")
            assert list(file["modules/module"]) == list(results.modules.module) != []
        from scipy.spatial.distance import cdist
        for raise_error in (lambda: cdist([[1]], [[1]], w=[-1]), lambda: driversweep.run(beta=2)):
            try:
                raise_error()
            except ValueError:
                print("raised")
        assert numpy.allclose(numpy.linalg.inv(numpy.eye(300) * 2).trace(), 150)
        assert {RUN}.modules.equals(results.modules)
    """
    assert run_script(script, inputs) == "raised\n" * 2


def test_signal_handlers_and_the_environment_are_unchanged(inputs):
    script = f"""
        import re, subprocess, threading
        def read_state():
            signals = re.findall(r"Sig(?:Cgt|Ign|Blk).*", open("/proc/self/status").read())
            return signals, sorted(subprocess.check_output("env").splitlines())
        # The first thread makes glibc install a handler of its own.
        threading.Thread().start()
        expected = read_state()
        import driversweep
        {RUN}
        assert read_state() == expected
    """
    run_script(script, inputs, environment={"OMPI_MCA_pml": "absent", "SLURM_STEP_ID": "0"})


def test_it_runs_under_mpirun_and_in_forked_children(inputs):
    script = f"""
        import multiprocessing, driversweep
        def get_summary(seed):
            return {RUN}.summary
        expected = get_summary(0)
        with multiprocessing.get_context("fork").Pool(2) as pool:
            print(pool.map(get_summary, range(2)) == [expected] * 2)
    """
    launcher = ("mpirun", "--allow-run-as-root", "--oversubscribe", "-n", "1")
    assert run_script(script, inputs, launcher) == "True\n"


def test_a_notebook_shows_progress_and_survives_an_interrupt(inputs, tmp_path, temporary_directory):
    pytest.importorskip("ipykernel")
    from jupyter_client import KernelManager

    manager = KernelManager(transport="ipc", connection_file=str(tmp_path / "kernel.json"), ip=str(tmp_path / "k"))
    manager.start_kernel(cwd=str(inputs), env=os.environ | {"IPYTHONDIR": str(tmp_path / "ipython")})
    client = manager.client()
    outputs = []

    def record_output(message):
        outputs.append(message["content"].get("text") or message["content"].get("data", {}).get("text/plain", ""))
        if "of 100001 tasks" in outputs[-1]:
            manager.interrupt_kernel()

    try:
        client.start_channels()
        client.wait_for_ready(120)
        cell = (
            "import driversweep\ndriversweep.run(mutations='mutations.tsv', network='network.tsv', replicates=100_000)"
        )
        reply = client.execute_interactive(cell, output_hook=record_output, timeout=120, stop_on_error=False)
        assert reply["content"]["ename"] == "KeyboardInterrupt" and has_shard(temporary_directory)
        reply = client.execute_interactive(RUN, output_hook=record_output, timeout=120)
        assert reply["content"]["status"] == "ok" and "Tables: " in "".join(outputs)
    finally:
        client.stop_channels()
        manager.shutdown_kernel()
    assert not any(temporary_directory.glob("driversweep-*"))
