"""Signals, kills, full disks and corrupt shards. DRIVERSWEEP_KILLS and DRIVERSWEEP_FULL_DISKS set the trial counts."""

import os
import random
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from program import build_command, run_driversweep, parse_tsv
from small_study import CDPMINER, MEXCOWALK, assert_tables_equal, read_until, get_status, read_table, read_tables

UNREACHABLE_REPLICATES = 100_000  # More replicates than any test waits for.


def count_saved_tasks(small_study):
    """Returns the number of saved tasks, after checking that `status` and `export` agree."""
    if not small_study.results.exists() and not list(small_study.shards.glob("*.run")):
        return 0
    if small_study.results.exists():
        assert read_table(small_study.results, "points")["point"]
    saved_count = len(parse_tsv(run_driversweep("export", small_study.results, "tasks").stdout))
    assert int(get_status(small_study.results)["done"]) == saved_count
    return saved_count


def resume_and_compare(small_study):
    """Resumes with one more replicate than is saved, and compares with an uninterrupted run."""
    saved_tasks = parse_tsv(run_driversweep("export", small_study.results, "tasks").stdout)
    replicate_count = max((int(task["replicate"]) for task in saved_tasks), default=0) + 1
    stderr = run_driversweep(*small_study.write_sweep(replicates=replicate_count)).stderr
    assert f"{2 * (replicate_count + 1) - len(saved_tasks)} tasks to run" in stderr
    assert_tables_equal(read_tables(small_study.results), small_study.run_uninterrupted())
    assert not small_study.shards.exists()


def get_rank_pids(launcher):
    return sorted(map(int, Path(f"/proc/{launcher.pid}/task/{launcher.pid}/children").read_text().split()))


@pytest.mark.parametrize(
    "stop_signal, ranks", [(signal.SIGTERM, None), (signal.SIGINT, None), (signal.SIGUSR1, None), (signal.SIGUSR1, 3)]
)
def test_a_stop_signal_saves_and_exits_with_3(small_study, stop_signal, ranks):
    process = small_study.start_run(small_study.write_sweep(replicates=UNREACHABLE_REPLICATES), ranks)
    time.sleep(0.3)
    process.send_signal(stop_signal)
    stderr = process.communicate(timeout=60)[1]
    assert process.returncode == 3
    assert f"Stopped, with {count_saved_tasks(small_study)} more tasks saved" in stderr
    assert get_status(small_study.results)["state"] == "stopped"
    resume_and_compare(small_study)


@pytest.mark.parametrize("stop_signal", [signal.SIGTERM, signal.SIGKILL])
def test_rank_0_saves_when_another_rank_is_stopped_or_killed(small_study, stop_signal):
    launcher = small_study.start_run(small_study.write_sweep(replicates=UNREACHABLE_REPLICATES), ranks=2)
    time.sleep(0.3)
    os.kill(get_rank_pids(launcher)[-1], stop_signal)
    stderr = launcher.communicate(timeout=60)[1]
    assert launcher.returncode == (3 if stop_signal == signal.SIGTERM else 128 + signal.SIGKILL)
    assert f"Stopped, with {count_saved_tasks(small_study)} more tasks saved" in stderr


def test_a_running_sweep_can_be_read_but_not_run_twice(small_study):
    run_arguments = small_study.write_sweep(replicates=UNREACHABLE_REPLICATES)
    with small_study.start_run(run_arguments) as process:
        try:
            small_study.wait_for_shard()
            process.send_signal(signal.SIGSTOP)
            status = get_status(small_study.results)
            assert (
                status["state"] == "running"
                and int(status["done"]) + int(status["left"]) == 2 * UNREACHABLE_REPLICATES + 2
            )
            assert "left on one rank" in status["time"]
            export_process = run_driversweep("export", small_study.results, "points")
            assert "partial" in export_process.stderr and "still running" in export_process.stderr
            assert len(parse_tsv(export_process.stdout)) == 2 * int(status["done"]) > 0
            assert "another run" in run_driversweep(*run_arguments, "--overwrite", expected_status=2).stderr
        finally:
            process.kill()
    assert "was stopped" in run_driversweep("export", small_study.results, "points").stderr
    resume_and_compare(small_study)


def test_a_partition_preserves_the_temporary_files_of_another(small_study):
    """Without file locks, a partition cannot detect that the others are running."""
    run_arguments = small_study.write_sweep(replicates=2)
    small_study.shards.mkdir()
    (small_study.shards / "1-1.draft").touch()
    run_driversweep(*run_arguments, "--part", "1/2")
    assert (small_study.shards / "1-1.draft").exists()
    run_driversweep(*run_arguments, "--part", "2/2")
    assert not small_study.shards.exists()


def test_a_run_continues_saving_after_its_shard_directory_is_removed(small_study):
    """On a file system without locks, another run removes the directory when it ends."""
    with small_study.start_run(small_study.write_sweep(replicates=UNREACHABLE_REPLICATES)) as process:
        process.send_signal(signal.SIGSTOP)
        shutil.rmtree(small_study.shards)
        process.send_signal(signal.SIGCONT)
        small_study.wait_for_shard()
        process.terminate()
        process.communicate()
    assert process.returncode == 3 and count_saved_tasks(small_study) > 0


def test_a_run_survives_a_closed_stderr_pipe(small_study):
    process = small_study.start_run(small_study.write_sweep(replicates=UNREACHABLE_REPLICATES))
    process.stderr.close()
    process.send_signal(signal.SIGINT)
    assert process.wait(timeout=60) == 3


@pytest.mark.parametrize("corruption", ["index", "result", "truncated", "description"])
def test_corrupt_shards_are_detected_and_recomputed(small_study, corruption):
    run_arguments = small_study.write_sweep(replicates=4)
    run_driversweep(*run_arguments, "--part", "1/2")
    (path,) = small_study.shards.glob("*.run" if corruption == "description" else "*.shard")
    content = bytearray(path.read_bytes())
    content[-40 if corruption == "result" else 40] ^= 1
    path.write_bytes(content[:10] if corruption == "truncated" else content)
    stderr = run_driversweep(*run_arguments).stderr
    assert {"result": "6 tasks to run", "description": "5 tasks to run"}.get(corruption, "10 tasks to run") in stderr
    assert ("is damaged" in stderr) == (corruption != "description")
    assert_tables_equal(read_tables(small_study.results), small_study.run_uninterrupted())
    assert not small_study.shards.exists()


def write_mixed_sweep(small_study, saved_count, new_replicate_count):
    """Writes a sweep of four methods with more replicates than `saved_count` tasks cover, and returns its arguments."""
    tasks_per_replicate = 5
    methods = MEXCOWALK + CDPMINER + "starts = 2\n[driverwalk]\nfdr = [0.1, 0.99]\n[multi_dendrix]\n"
    run_arguments = small_study.write_sweep(methods, saved_count // tasks_per_replicate + new_replicate_count)
    samples = [line.split() for line in (small_study.directory / "mutations.tsv").read_text().splitlines()]
    records = [f"{sample}\t{gene}\tMissense_Mutation\n" for sample, *genes in samples for gene in genes]
    header = "Tumor_Sample_Barcode\tHugo_Symbol\tVariant_Classification\n"
    (small_study.directory / "records.maf").write_text(header + "".join(records))
    sweep = run_arguments[1]
    sweep.write_text(sweep.read_text().replace("mutations.tsv", "records.maf"))
    return run_arguments


def kill_at_random_time(small_study, run_arguments, phase, merge_seconds, generator):
    """Sends SIGKILL at a random time in `phase`. Returns whether the process was still running."""
    if phase == "start":
        process = subprocess.Popen(build_command(*run_arguments), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        time.sleep(generator.uniform(0, 0.12))
    elif phase == "save":
        # A shard is written after one second, including time spent stopped.
        process = small_study.start_run(run_arguments)
        time.sleep(0.01)
        process.send_signal(signal.SIGSTOP)
        time.sleep(1)
        previous_files = set(small_study.shards.glob("*.run")) | set(small_study.shards.glob("*.draft"))
        process.send_signal(signal.SIGCONT)
        while process.poll() is None and previous_files >= set(small_study.shards.glob("*.[rd]*")):
            time.sleep(0.001)
        time.sleep(generator.uniform(0, 0.03))
    else:
        process = small_study.start_run(run_arguments)
        read_until(process, "Ran ")
        time.sleep(generator.uniform(0, 1.3 * merge_seconds))
    process.kill()
    process.communicate()
    return process.returncode == -signal.SIGKILL


def test_kills_lose_no_saved_task(small_study):
    generator = random.Random(5)
    with small_study.start_run(write_mixed_sweep(small_study, 0, 2)) as process:
        read_until(process, "Ran ")
        start_time = time.monotonic()
        process.communicate()
    merge_seconds = time.monotonic() - start_time
    run_driversweep(*write_mixed_sweep(small_study, count_saved_tasks(small_study), 2), "--part", "1/2")
    kill_count, saved_count = 0, count_saved_tasks(small_study)
    assert small_study.results.exists() and list(small_study.shards.glob("*.shard"))
    while kill_count < int(os.environ.get("DRIVERSWEEP_KILLS", 6)):
        run_arguments = write_mixed_sweep(small_study, saved_count, 4)
        kill_count += kill_at_random_time(
            small_study, run_arguments, ["merge", "save", "start"][kill_count % 3], merge_seconds, generator
        )
        saved_count, previous_count = count_saved_tasks(small_study), saved_count
        assert saved_count >= previous_count
    run_driversweep(*write_mixed_sweep(small_study, saved_count, 4))
    assert_tables_equal(read_tables(small_study.results), small_study.run_uninterrupted())
    assert not small_study.shards.exists()


def test_a_file_size_limit_is_reported_as_a_full_disk(small_study):
    run_arguments = small_study.write_sweep(replicates=3)
    process = run_driversweep(
        *run_arguments, expected_status=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000,) * 2)
    )
    assert "the disk is full" in process.stderr
    assert "0 tasks to run; 8 already done" in run_driversweep(*run_arguments).stderr
    assert_tables_equal(read_tables(small_study.results), small_study.run_uninterrupted())


# Runs a command with its results on a tmpfs of $1 bytes, then copies the tmpfs to persistent/.
SMALL_DISK_SCRIPT = """
size=$1; shift
mount -t tmpfs -o "size=$size" tmpfs disk && cp -a persistent/. disk || exit 99
"$@"; status=$?
rm -r persistent && cp -a disk persistent && exit $status
"""


def test_full_disks_lose_no_saved_task(small_study):
    unshare_command = ["unshare", "--map-root-user", "--mount"]
    if not shutil.which("unshare") or subprocess.run([*unshare_command, "true"]).returncode != 0:
        pytest.skip("cannot mount a small file system")
    for name in ("disk", "persistent"):
        (small_study.directory / name).mkdir()
    small_study.results, small_study.shards = (
        small_study.directory / "persistent/results.h5",
        small_study.directory / "persistent/results.h5.shards",
    )
    generator = random.Random(3)
    full_disk_count = saved_count = 0
    while full_disk_count < int(os.environ.get("DRIVERSWEEP_FULL_DISKS", 4)):
        run_arguments = write_mixed_sweep(small_study, saved_count, 2)[:-1]
        used_bytes = sum(path.stat().st_size + 4096 for path in (small_study.directory / "persistent").rglob("*"))
        size = used_bytes + int(2 ** generator.uniform(12, 20))
        command_line = [
            *unshare_command,
            "sh",
            "-c",
            SMALL_DISK_SCRIPT,
            "sh",
            str(size),
            *build_command(*run_arguments, "disk/results.h5"),
        ]
        process = subprocess.run(command_line, cwd=small_study.directory, capture_output=True, text=True)
        assert process.returncode == 0 or (
            process.returncode == 1 and "the disk is full" in process.stderr
        ), process.stderr
        full_disk_count += process.returncode
        saved_count, previous_count = count_saved_tasks(small_study), saved_count
        assert saved_count >= previous_count
    run_driversweep(*write_mixed_sweep(small_study, saved_count, 2))
    assert_tables_equal(read_tables(small_study.results), small_study.run_uninterrupted())
