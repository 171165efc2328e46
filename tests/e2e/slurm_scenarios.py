"""Job life-cycle scenarios. Each runs in a separate Slurm cluster: slurm_scenarios.py NAME SWEEP RESULTS"""

import os
import re
import shlex
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from program import PROGRAM, ROOT, build_command, run_driversweep


def run_slurm_command(*arguments):
    return subprocess.run(
        [str(argument) for argument in arguments], check=True, capture_output=True, text=True
    ).stdout.strip()


def wait_until(condition, poll_interval=0.2):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline, run_slurm_command("scontrol", "show", "job")
        time.sleep(poll_interval)


def wait_for_job(job):
    """Waits for the queue to empty, and returns the job's fields."""
    wait_until(lambda: not run_slurm_command("squeue", "--noheader"), poll_interval=0.5)
    return dict(re.findall(r"(\w+)=(\S*)", run_slurm_command("scontrol", "show", "job", job)))


def submit_job(sweep, results, *arguments):
    return run_driversweep("submit", sweep, "-o", results, *arguments).stdout.strip()


def find_ranks():
    """Returns the /proc entries of the ranks. The cluster's PID namespace hides other tests' processes."""
    processes = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if (process / "cmdline").read_bytes().split(b"\0")[:2] == [os.fsencode(PROGRAM.resolve()), b"run"]:
                processes.append(process)
    return processes


def signal_ranks(signal_number):
    for process in find_ranks():
        with suppress(ProcessLookupError):
            os.kill(int(process.name), signal_number)


def count_saved_tasks(results):
    status = subprocess.run(build_command("status", results), capture_output=True, text=True).stdout
    match = re.search(r"^done\s+(\d+)", status, re.MULTILINE)
    return int(match[1]) if match else 0


def pause_after_progress(results):
    """Alternates SIGCONT and SIGSTOP until a task is saved, so that a small sweep outlasts Slurm's timers."""

    def run_time_slice():
        signal_ranks(signal.SIGCONT)
        time.sleep(0.03)
        signal_ranks(signal.SIGSTOP)
        assert find_ranks(), "the job ended before it could be paused"
        return count_saved_tasks(results) > 0

    wait_until(find_ranks, poll_interval=0.02)
    wait_until(run_time_slice)


def resume_after_usr1():
    def has_pending_usr1(process):
        return int(re.search(r"ShdPnd:\s*(\w+)", (process / "status").read_text())[1], 16) >> signal.SIGUSR1 - 1 & 1

    wait_until(lambda: all(map(has_pending_usr1, find_ranks())))
    signal_ranks(signal.SIGCONT)


def check_two_nodes(sweep, results):
    job = wait_for_job(submit_job(sweep, results, "--", "-N", 2, "--ntasks=3", "--job-name", 'a "b" #c'))
    assert (job["JobState"], job["NumNodes"]) == ("COMPLETED", "2")
    assert run_slurm_command("squeue", "--noheader", "--states=all", "--format=%j") == 'a "b" #c'
    assert "starting" in Path(f"{results}.log").read_text()
    assert Path(f"{results}.sbatch").read_text().startswith("#!/bin/bash\n#SBATCH")


def check_array(sweep, results):
    """Only two of the three array elements can run concurrently."""
    wait_for_job(submit_job(sweep, results, "--array", 3, "--", "--nodelist=n1"))
    assert run_slurm_command("squeue", "--noheader", "--states=all", "--format=%T").split() == ["COMPLETED"] * 3


def check_plain_scripts(sweep, results):
    os.environ["DRIVERSWEEP"] = str(PROGRAM.resolve())
    run_slurm_command("sbatch", "--wait", "--array=1-2", ROOT / "slurm" / "array.sbatch", sweep, results)
    run_slurm_command("sbatch", "--wait", "--ntasks=2", ROOT / "slurm" / "run.sbatch", sweep, results)


def check_interactive_shell(sweep, results):
    """Consecutive runs in a single-task step, as after `srun --pty bash`."""
    run_arguments = build_command("run", sweep, "-o", results)
    first_command = shlex.join([*run_arguments, "--replicates", "0", "--no-screen", "--overwrite"])
    run_slurm_command("srun", "--mpi=none", "--ntasks=1", "sh", "-c", first_command)
    run_slurm_command("srun", "--mpi=pmix", "--ntasks=1", "sh", "-c", f"{first_command} && {shlex.join(run_arguments)}")


def check_preemption(sweep, results):
    job = submit_job(sweep, results, "--", "--nodelist=n1")
    pause_after_progress(results)
    run_slurm_command("sbatch", "--partition=urgent", "--nodelist=n1", "--exclusive", "--wrap=true")
    fields = wait_for_job(job)
    assert (fields["JobState"], fields["Restarts"]) == ("COMPLETED", "1")
    assert re.search(r"starting, with [1-9]\d* tasks saved", Path(f"{results}.log").read_text())


def check_preemption_with_grace(sweep, results):
    run_slurm_command("scontrol", "update", "PartitionName=normal", "GraceTime=100")
    check_preemption(sweep, results)


def check_time_limit(sweep, results):
    job = submit_job(sweep, results, "--", "--time=1")
    pause_after_progress(results)
    resume_after_usr1()
    assert wait_for_job(job)["JobState"] == "COMPLETED"
    assert "near the time limit; requeueing" in Path(f"{results}.log").read_text()


def check_no_progress(sweep, results):
    """A job that receives USR1 before any task completes must not requeue indefinitely."""
    job = submit_job(sweep, results)
    wait_until(find_ranks, poll_interval=0.005)
    signal_ranks(signal.SIGSTOP)
    run_slurm_command("scancel", "--batch", "--signal=USR1", job)
    resume_after_usr1()
    fields = wait_for_job(job)
    assert (fields["JobState"], fields["Restarts"]) == ("FAILED", "0")
    assert "a longer --time" in Path(f"{results}.log").read_text()
    assert wait_for_job(submit_job(sweep, results))["JobState"] == "COMPLETED"


def check_node_failure(sweep, results):
    job = submit_job(sweep, results)
    pause_after_progress(results)
    node = run_slurm_command("squeue", "--noheader", "--format=%N")
    run_slurm_command("scontrol", "update", f"NodeName={node}", "State=DOWN", "Reason=test")
    signal_ranks(signal.SIGKILL)
    fields = wait_for_job(job)
    assert (fields["JobState"], fields["Restarts"]) == ("COMPLETED", "1")


def check_cancellation(sweep, results):
    job = submit_job(sweep, results)
    pause_after_progress(results)
    run_slurm_command("scancel", job)
    fields = wait_for_job(job)
    assert (fields["JobState"], fields["Restarts"]) == ("CANCELLED", "0")
    assert "partial" in run_driversweep("export", results, "points").stderr
    assert wait_for_job(run_slurm_command("sbatch", "--parsable", f"{results}.sbatch"))["JobState"] == "COMPLETED"


def check_nested_submission(sweep, results):
    """The memory and layout of the enclosing allocation conflict with those of the new job."""
    submit = build_command("submit", sweep, "-o", results, "--", "--ntasks=2", "--nodes=1")
    allocation = ["--mem=1G", "--nodes=2", "--ntasks-per-node=1", "--cpus-per-task=2"]
    step = ["srun", "--mpi=none", "--nodes=1", "--ntasks=1"]
    job = run_slurm_command("salloc", *allocation, *step, *submit)
    assert wait_for_job(job)["JobState"] == "COMPLETED"
    assert "on 2 ranks" in Path(f"{results}.log").read_text()

    os.environ["DRIVERSWEEP"] = str(PROGRAM.resolve())
    for script in ([f"{results}.sbatch"], ["--ntasks=1", ROOT / "slurm" / "run.sbatch", sweep, results]):
        job = run_slurm_command("salloc", "--mem=1G", "sbatch", "--parsable", *script)
        assert wait_for_job(job)["JobState"] == "COMPLETED"

    run_slurm_command("sbatch", "--wait", "--mem=1G", f"--wrap={shlex.join(submit)}")
    wait_for_job(job)
    assert set(run_slurm_command("squeue", "--noheader", "--states=all", "--format=%T").split()) == {"COMPLETED"}


def check_squeue_filters(sweep, results):
    filters = {"SQUEUE_PARTITION": "urgent", "SQUEUE_STATES": "PENDING", "SQUEUE_NAMES": "other"}
    job = run_driversweep("submit", sweep, "-o", results, env=filters).stdout.strip()
    pause_after_progress(results)
    run_slurm_command("scancel", "--batch", "--signal=USR1", job)
    resume_after_usr1()
    fields = wait_for_job(job)
    assert (fields["JobState"], fields["Restarts"]) == ("COMPLETED", "1")


def check_sbatch_options(sweep, results):
    def get_rejection(*arguments):
        return run_driversweep("submit", sweep, "-o", results, *arguments, expected_status=1).stderr

    assert "--array 1001 is not below the cluster's MaxArraySize" in get_rejection("--array", 1001)
    # The cluster has no GPU. Conflicting memory options would be rejected before that.
    assert "generic resource" in get_rejection("--", "--mem-per-gpu=1G")
    submit_job(sweep, results, "--", "-HQ", "--time-min=30")
    job, reason = run_slurm_command("squeue", "--noheader", "--format=%i %r").split()
    assert reason == "JobHeldUser"
    run_slurm_command("scontrol", "release", job)
    fields = wait_for_job(job)
    assert (fields["JobState"], fields["TimeMin"]) == ("COMPLETED", "00:30:00")


SCENARIOS = {
    scenario.__name__.removeprefix("check_"): scenario
    for scenario in (
        check_time_limit,
        check_preemption,
        check_preemption_with_grace,
        check_node_failure,
        check_no_progress,
        check_cancellation,
        check_two_nodes,
        check_array,
        check_plain_scripts,
        check_interactive_shell,
        check_nested_submission,
        check_squeue_filters,
        check_sbatch_options,
    )
}

if __name__ == "__main__":
    SCENARIOS[sys.argv[1]](*sys.argv[2:])
