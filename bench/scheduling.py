"""Scheduling and storage.

The projection takes a ten-minute job whose tasks each have 25 points. The ranks are idle during start-up, for half a
task at the end, and while rank 0 finishes the merge and the analysis. Rank 0 dispatches and merges during the job, and
is the bottleneck if that takes longer than the other ranks' computation. Cluster start-up time is excluded.
"""

import os
import signal
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import h5py
from harness import Bench, Result, get_baseline_environment, format_cost, format_duration, measure_command

MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe", "-n", "2"]
CUTS = ["--k-total", "4:100:4"]
MAX_SHARD_BYTES = 16 << 20  # As in src/sweep/execution/recorder.cpp.


@dataclass(frozen=True)
class Costs:
    """Seconds: wall time per job for `startup`, and rank 0's CPU time per task for the other fields."""

    startup: float
    dispatch: float
    merge: float
    analysis: float
    shard_bytes: float  # For each task.


def write_empty_study(bench: Bench) -> list[object]:
    """Four genes, and a θ that leaves no edge between them."""
    mutations = bench.write_file("empty_mutations.tsv", "S1\tA\tB\nS2\tC\nS3\tD\n")
    return [
        "--mutations",
        mutations,
        "--network",
        bench.write_file("empty_network.tsv", "A\tB\nB\tC\nC\tD\n"),
        "--theta",
        1,
    ]


def get_replicate_flags(count: int, randomization: str = "bootstrap") -> list[object]:
    return ["--set", f"replicates.{randomization}={count}"]


def launch_ranks(bench: Bench, *arguments: object) -> subprocess.Popen[str]:
    command_line = [*MPIRUN, *map(str, [bench.build_directory / "driversweep", *arguments])]
    return subprocess.Popen(command_line, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)


def get_rank_pids(launcher: subprocess.Popen[str]) -> list[int]:
    return sorted(map(int, Path(f"/proc/{launcher.pid}/task/{launcher.pid}/children").read_text().split()))


def get_thread_seconds(process: int) -> dict[int, float]:
    threads = Path(f"/proc/{process}/task").iterdir()
    return {int(path.name): int((path / "schedstat").read_text().split()[0]) / 1e9 for path in threads}


def measure_dispatch(bench: Bench, name: str, *cuts: object) -> tuple[float, float]:
    """Returns the tasks dispatched to rank 1 per second, and rank 0's CPU seconds per dispatch."""
    output = bench.scratch_directory / f"{name}.h5"
    long_sweep = [*write_empty_study(bench), *cuts, "--beta", "0.3,0.4", *get_replicate_flags(1_000_000)]
    launcher = launch_ranks(bench, "run", *long_sweep, "--part", "1/2", "-o", output)
    assert launcher.stderr is not None
    next(line for line in launcher.stderr if " to run" in line)
    start_time = time.perf_counter()
    time.sleep(2.5)
    root_pid = get_rank_pids(launcher)[0]
    dispatch_seconds = sum(seconds for thread, seconds in get_thread_seconds(root_pid).items() if thread != root_pid)
    os.kill(root_pid, signal.SIGUSR1)
    seconds = time.perf_counter() - start_time
    launcher.communicate()
    dispatched_count = bench.run_driversweep("export", output, "tasks", "--where", "rank=1").output.count("\nmexcowalk")
    return dispatched_count / seconds, dispatch_seconds / dispatched_count


def measure_idle_utilization(bench: Bench) -> float:
    """Returns rank 1's CPU utilization while rank 0 blocks reading the sweep file from a FIFO."""
    os.mkfifo(bench.scratch_directory / "never.toml")
    launcher = launch_ranks(
        bench, "run", bench.scratch_directory / "never.toml", "-o", bench.scratch_directory / "never.h5"
    )
    with open(bench.scratch_directory / "never.toml", "w"):
        time.sleep(1)
        idle_pid = get_rank_pids(launcher)[1]
        initial_seconds = sum(get_thread_seconds(idle_pid).values())
        time.sleep(4)
        cpu_seconds = sum(get_thread_seconds(idle_pid).values()) - initial_seconds
    launcher.communicate()
    return cpu_seconds / 4


def measure_two_rank_speedup(bench: Bench) -> Result:
    output = bench.scratch_directory / "grid.h5"
    arguments = ["run", *bench.get_paper_study().get_flags()]
    arguments += ["--beta", "0.25:0.7:0.05", "--theta", "0.62:0.8:0.02", "--k-total", "100:2500:100", "-o", output]
    one_rank = bench.run_driversweep(*arguments, "--overwrite", ranks=1, repeat_count=2)
    two_ranks = bench.run_driversweep(*arguments, "--overwrite", ranks=2, repeat_count=2)
    with h5py.File(output) as file:
        task_count, busy_fraction = len(file["tasks/seconds"]), file["tasks/seconds"][:].sum() / 2 / two_ranks.seconds
    job = f"{task_count} diffusions of the paper's data under mpirun: 2 ranks against 1"
    return Result(
        job,
        f"{format_cost(two_ranks)}; {busy_fraction:.0%} in tasks",
        format_cost(one_rank),
        f"{one_rank.seconds / two_ranks.seconds:.2f}×",
    )


def merge_and_export(bench: Bench, task_count: int) -> Result:
    output = bench.scratch_directory / f"merge_{task_count}.h5"
    bench.run_driversweep(
        "run", *write_empty_study(bench), *CUTS, *get_replicate_flags(2 * task_count - 1), "--part", "1/2", "-o", output
    )
    export = ["sh", "-c", '"$@" >/dev/null', "sh", bench.build_directory / "driversweep", "export", output, "points"]
    return Result(
        f"merge, analyse and export {task_count:,} tasks of 25 points from their shards",
        format_cost(measure_command(export)),
    )


def measure_merge_costs(bench: Bench) -> tuple[float, float, float]:
    """Returns the merge seconds, analysis seconds and shard bytes per task of a null study."""
    directory, task_count = bench.scratch_directory / "null", 4000
    bench.run_driversweep("simulate", "-o", directory, "--samples", 60, "--genes", 120, "--modules", 2, "--pairs", 1)
    arguments = [
        "run",
        "--mutations",
        directory / "mutations.tsv",
        "--network",
        directory / "network.tsv",
        "--theta",
        0.9,
        *CUTS,
    ]
    arguments += ["--set", f"references.known={directory / 'known_genes.txt'}", "-o", directory / "null.h5"]
    bench.run_driversweep(*arguments, *get_replicate_flags(2 * task_count - 1, "fixed_margins"), "--part", "1/2")
    shard_bytes = sum(shard.stat().st_size for shard in (directory / "null.h5.shards").glob("*.shard"))
    total_seconds = bench.run_driversweep(*arguments).cpu_seconds - bench.run_driversweep(*arguments).cpu_seconds
    # With one BLAS thread, since idle ones spin at first and would be counted.
    analysis_command = [bench.build_directory / "bench/bench_scheduling", directory / "null.h5"]
    analysis = min(float(measure_command(analysis_command, get_baseline_environment()).output) for _ in range(5))
    return (total_seconds - analysis) / task_count, analysis / task_count, shard_bytes / task_count


def project_efficiency(costs: Costs, rank_count: int, task_seconds: float, job_count: int) -> float:
    """Returns the fraction of core time spent in tasks. In an array, the last job merges while its ranks idle."""
    ranks_per_job = rank_count // job_count
    worker_count = ranks_per_job if ranks_per_job <= 64 else ranks_per_job - 1
    task_count = 600 * worker_count / task_seconds
    root_seconds = task_count * (costs.dispatch + (costs.merge if job_count == 1 else 0))
    run_seconds = 600 + root_seconds / worker_count if worker_count == ranks_per_job else max(600, root_seconds)
    # When the tasks end, the last 4% are not yet saved and so not yet merged, or at most two full shards.
    unmerged_count = min(0.04 * task_count, 2 * MAX_SHARD_BYTES / costs.shard_bytes) if job_count == 1 else task_count
    finalization_seconds = unmerged_count * costs.merge + task_count * costs.analysis
    return 600 * worker_count / ranks_per_job / (costs.startup + run_seconds + task_seconds / 2 + finalization_seconds)


def run_benchmark(bench: Bench) -> Iterator[Result]:
    one_task = ["run", *write_empty_study(bench), "-o", bench.scratch_directory / "one.h5", "--overwrite"]
    yield Result("a run of one empty task, alone", format_cost(bench.run_driversweep(*one_task, repeat_count=5)))
    launched = bench.run_driversweep(*one_task, ranks=2, repeat_count=3)
    yield Result("the same under mpirun, on 2 ranks", format_cost(launched))
    yield Result("empty tasks handed to one other rank", f"{measure_dispatch(bench, 'rate')[0]:,.0f} a second")
    yield Result("a waiting rank", f"{measure_idle_utilization(bench):.1%} of a core")
    yield measure_two_rank_speedup(bench)
    for task_count in (10_000, 100_000):
        yield merge_and_export(bench, task_count)

    costs = Costs(launched.seconds, measure_dispatch(bench, "cost", *CUTS)[1], *measure_merge_costs(bench))
    cost_text = ", ".join(format_duration(seconds) for seconds in (costs.dispatch, costs.merge, costs.analysis))
    yield Result("rank 0's time for a task of 25 points: handing out, merging, analysing", cost_text)
    for rank_count, job_count in ((64, 1), (1024, 1), (1024, 32)):
        efficiencies = ", ".join(
            f"{project_efficiency(costs, rank_count, seconds, job_count):.0%}" for seconds in (0.1, 1)
        )
        layout = f"{rank_count:,} ranks" + (f" as an array of {job_count} jobs" if job_count > 1 else "")
        yield Result(f"projected efficiency of ten minutes on {layout}, with tasks of 0.1 s and of 1 s", efficiencies)
