"""Running a sweep: ranks, partitions, rejected input and the results file."""

import contextlib
import hashlib
import os
import pty
import random
import re
import subprocess

import h5py
import pytest
from program import ROOT, build_command, run_driversweep, export_table
from small_study import CDPMINER, MEXCOWALK, assert_tables_equal, get_status, read_table, read_tables

ALL_GENES = "\t".join(f"G{number:03}" for number in range(1, 120))
TWO_METHODS = MEXCOWALK + "delta = 0.002\n" + CDPMINER + "starts = 3\nalpha = [0.3, 2]\n"


def test_tables_do_not_depend_on_ranks_or_line_order(small_study):
    run_arguments = small_study.write_sweep(TWO_METHODS, replicates=5)
    expected = small_study.run_uninterrupted()
    assert {"points", "modules", "pairs", "losses", "significance"} <= expected.keys()
    for ranks in (1, 2, 3):
        run_driversweep(*run_arguments, "--overwrite", ranks=ranks)
        assert_tables_equal(read_tables(small_study.results), expected)
        assert set(read_table(small_study.results, "tasks")["rank"]) == {str(rank) for rank in range(ranks)}
    for name in ("mutations.tsv", "network.tsv", "cancer_types.tsv", "pathways.gmt"):
        header, *body = (small_study.directory / name).read_text().splitlines(keepends=True)
        random.Random(1).shuffle(body)
        (small_study.directory / name).write_text("".join([header, *body]))
    assert_tables_equal(small_study.run_uninterrupted(), expected)
    assert not small_study.shards.exists()


def test_mpirun_takes_precedence_over_the_enclosing_slurm_step(small_study):
    assert (
        "on 2 ranks" in run_driversweep(*small_study.write_sweep(), ranks=2, env={"SLURM_STEP_NUM_TASKS": "1"}).stderr
    )


def test_rows_are_ordered_and_linked(small_study):
    methods = "[mexcowalk]\nbeta = [0.5, 0.3]\ntheta = 0.5\nk_total = [20, 10]\n"
    run_driversweep(*small_study.write_sweep(methods, replicates=2), "--set", "cohort.by=cancer_type")
    points = export_table(small_study.results, "points")
    order = [(int(p["replicate"]), p["cohort"] != "all", p["cohort"], p["beta"], int(p["k_total"])) for p in points]
    assert order == sorted(set(order)) and len(order) == 3 * 4 * 2 * 2
    for row, point in enumerate(points):
        observed = points[int(point["observed_point"])]
        assert int(point["point"]) == row and observed["randomization"] == "none"
        assert all(point[name] == observed[name] for name in ("cohort", "beta", "k_total"))
    modules = export_table(small_study.results, "modules")
    assert len(modules) == sum(int(point["modules"]) for point in points if point["replicate"] == "0") > 0
    for module in modules:
        assert all(module[name] == points[int(module["point"])][name] for name in ("cohort", "beta", "delta"))


def test_the_last_partition_to_finish_merges(small_study):
    run_arguments = small_study.write_sweep(TWO_METHODS, replicates=4)
    assert "This part is saved" in run_driversweep(*run_arguments, "--part", "2/3").stderr
    assert not small_study.results.exists() and get_status(small_study.results)["state"] == "stopped"
    processes = [
        subprocess.Popen(build_command(*run_arguments, "--part", f"{partition}/3"), stdout=subprocess.PIPE)
        for partition in (1, 3)
    ]
    summaries = [process.communicate()[0] for process in processes]
    assert [process.returncode for process in processes] == [0, 0]
    assert sum(b"Next:" in summary for summary in summaries) == 1
    assert_tables_equal(read_tables(small_study.results), small_study.run_uninterrupted())
    assert not small_study.shards.exists()


@pytest.mark.parametrize("partition", ["0/3", "4/3", "1", "1/", "a/b", "1/2/3", "-1/2"])
def test_an_invalid_partition_is_rejected(small_study, partition):
    assert "from 1 to N" in run_driversweep(*small_study.write_sweep(), f"--part={partition}", expected_status=2).stderr


@pytest.mark.parametrize(
    "ranks, flags, message",
    [(2, ["--beta", "1.5"], "beta"), (3, ["--mutations", "absent.maf"], "absent.maf"), (2, ["--bogus"], "--bogus")],
)
def test_bad_input_gives_one_message_on_any_ranks(small_study, ranks, flags, message):
    stderr = run_driversweep(*small_study.write_sweep(), *flags, ranks=ranks, expected_status=2).stderr
    assert stderr.count("driversweep: ") == 1 and message in stderr
    assert not small_study.results.exists() and not small_study.shards.exists()


def test_other_files_are_not_overwritten_by_default(small_study):
    run_arguments = small_study.write_sweep()
    h5py.File(small_study.results, "w").close()
    for content in (small_study.results.read_bytes(), b"", b"my notes\n"):
        small_study.results.write_bytes(content)
        assert "--overwrite" in run_driversweep(*run_arguments, expected_status=2).stderr
        assert small_study.results.read_bytes() == content and not small_study.shards.exists()
    run_driversweep(*run_arguments, "--overwrite", "--mutations", "absent.maf", expected_status=2)
    assert small_study.results.read_bytes() == b"my notes\n"
    run_driversweep(*run_arguments, "--overwrite")
    assert get_status(small_study.results) == {"state": "complete", "done": "2", "left": "0", "failed": "0"}


@pytest.mark.parametrize("name", ["mutations.tsv", "sweep.toml"])
def test_an_input_is_never_overwritten(small_study, name):
    run_arguments = small_study.write_sweep()[:-1]
    initial_content = (small_study.directory / name).read_bytes()
    assert (
        "is an input"
        in run_driversweep(*run_arguments, name, "--overwrite", cwd=small_study.directory, expected_status=2).stderr
    )
    assert (small_study.directory / name).read_bytes() == initial_content


def test_an_output_that_cannot_be_written_is_rejected_before_any_work(small_study):
    run_arguments = small_study.write_sweep()[:-1]
    assert (
        "not a file" in run_driversweep(*run_arguments, small_study.directory, "--overwrite", expected_status=2).stderr
    )
    assert (
        "no directory"
        in run_driversweep(*run_arguments, small_study.directory / "absent" / "results.h5", expected_status=2).stderr
    )
    assert "no such results" in run_driversweep("status", small_study.results, expected_status=2).stderr


def test_invalid_results_and_table_names_are_usage_errors(small_study):
    run_driversweep(*small_study.write_sweep())
    assert "not a results file" in run_driversweep("export", "", "points", expected_status=2).stderr
    for name in ("gene_lists", "study", "study/", "points/beta"):
        assert "there is no table" in run_driversweep("export", small_study.results, name, expected_status=2).stderr
    assert len(export_table(small_study.results, "study/samples")) == 60


def test_a_newer_format_is_rejected(small_study):
    run_arguments = small_study.write_sweep()
    run_driversweep(*run_arguments)
    with h5py.File(small_study.results, "r+") as file:
        file.attrs["format_version"] = 2
    for arguments in (run_arguments, ["status", small_study.results], ["export", small_study.results, "points"]):
        assert "format version 2" in run_driversweep(*arguments, expected_status=2).stderr


def test_an_empty_cut_yields_a_point_and_one_note(small_study):
    # Where every sample has every gene altered, no neighbourhood is exclusive.
    (small_study.directory / "mutations.tsv").write_text("".join(f"S{n}\t{ALL_GENES}\n" for n in range(3)))
    run_arguments = [
        "run",
        "--mutations",
        small_study.directory / "mutations.tsv",
        "--network",
        small_study.directory / "network.tsv",
    ]
    stderr = run_driversweep(*run_arguments, "--k-total", "10,20", "-o", small_study.results).stderr
    assert [point["modules"] for point in export_table(small_study.results, "points")] == ["0", "0"]
    assert export_table(small_study.results, "modules") == []
    notes = {row["note"] for row in export_table(small_study.results, "notes")}
    assert notes and all(stderr.count(note) == 1 for note in notes)


def test_h5py_alone_reads_the_study_and_its_provenance(small_study):
    run_driversweep(*small_study.write_sweep(), "--seed", 7)
    samples = read_table(small_study.results, "study/samples")
    stored_calls = {
        (sample, gene) for sample, genes in zip(samples["sample"], samples["genes"]) for gene in genes.split()
    }
    inspected_lines = run_driversweep(
        "inspect", small_study.directory / "sweep.toml", "--table", "mutations"
    ).stdout.splitlines()[1:]
    assert stored_calls == {tuple(line.split("\t")) for line in inspected_lines}
    with h5py.File(small_study.results) as file:
        assert file.attrs["format_version"] == 1 and file.attrs["seed"] == 7
        assert list(file["points/beta"]) == [0.3, 0.3, 0.5, 0.5]
        assert hashlib.sha256((small_study.directory / "network.tsv").read_bytes()).hexdigest() in file.attrs["sha256"]
        names = file["names/genes"].asstr()[:]
        edges = zip(names[file["study/edges/gene_a"][:]], names[file["study/edges/gene_b"][:]])
    inspected_lines = run_driversweep(
        "inspect", small_study.directory / "sweep.toml", "--table", "edges"
    ).stdout.splitlines()[1:]
    assert list(edges) == [tuple(line.split("\t")[:2]) for line in inspected_lines]


def test_the_pandas_example_of_the_manual(small_study, monkeypatch):
    run_driversweep(*small_study.write_sweep())
    example = re.search(r"```python\n(.*?)```", (ROOT / "docs" / "results.md").read_text(), re.S).group(1)
    assert len(example.splitlines()) == 5
    monkeypatch.chdir(small_study.directory)
    namespace = {}
    exec(example, namespace)
    exported_modules = export_table(small_study.results, "modules")
    assert [" ".join(genes) for genes in namespace["modules"].genes] == [row["genes"] for row in exported_modules] != []
    assert list(namespace["modules"].method) == [row["method"] for row in exported_modules]
    assert list(namespace["modules"].coverage) == [float(row["coverage"]) for row in exported_modules]


@pytest.mark.parametrize("ranks", [None, 2])
def test_a_terminal_gets_a_progress_bar(small_study, ranks):
    terminal_fd, subordinate_fd = pty.openpty()
    command_line = build_command(*small_study.write_sweep(replicates=100_000), ranks=ranks)
    with subprocess.Popen(
        command_line, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subordinate_fd
    ) as process:
        os.close(subordinate_fd)
        output = b""
        while b" left" not in output:
            output += os.read(terminal_fd, 4096)
        process.terminate()
        # mpirun blocks until its remaining output is read. The read fails once it has exited.
        with contextlib.suppress(OSError):
            while os.read(terminal_fd, 4096):
                pass
    os.close(terminal_fd)
    assert re.search(rb"\r\x1b\[K\[[#.]+\] \d+ of 200002 tasks", output)
