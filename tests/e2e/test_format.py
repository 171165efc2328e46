"""format_1/results.h5 was written by the first release, and every later release must open it. Never regenerate it."""

import shutil
from pathlib import Path

import h5py
from program import run_driversweep, export_table
from small_study import get_status

FORMAT_1 = Path(__file__).parent / "format_1"


def test_results_of_format_1_can_be_read():
    results = FORMAT_1 / "results.h5"
    assert get_status(results) == {"state": "complete", "done": "3", "left": "0", "failed": "0"}
    assert [
        (row["k_total"], row["delta"], row["coverage"], row["genes"]) for row in export_table(results, "modules")
    ] == [
        ("3", "0.020109304932735432", "0.75", "ALPHA BETA GAMMA"),
        ("6", "0", "1", "ALPHA BETA DELTA GAMMA KAPPA OMEGA"),
    ]


def test_results_of_format_1_can_be_extended(tmp_path):
    directory = shutil.copytree(FORMAT_1, tmp_path / "copy")
    run_arguments = [
        "run",
        directory / "sweep.toml",
        "--set",
        "replicates.fixed_margins=3",
        "-o",
        directory / "results.h5",
    ]
    assert "1 task to run on 1 rank; 3 already done" in run_driversweep(*run_arguments).stderr
    assert [point["replicate"] for point in export_table(directory / "results.h5", "points", k_total=3)] == [
        "0",
        "1",
        "2",
        "3",
    ]


def test_replicates_of_a_release_without_events_are_not_mixed_with_new_ones(tmp_path):
    run_driversweep("simulate", "-o", tmp_path, "--samples", 100, "--genes", 200)
    results = tmp_path / "results.h5"
    arguments = ["run", "--mutations", "mutations.tsv", "--copy-number", "copy_number.tsv", "--network", "network.tsv"]
    run_driversweep(*arguments, "-o", results, "--replicates", "fixed_margins=2", cwd=tmp_path)
    # Without its checksum block and its events, the file has the layout of 0.2.0.
    results.write_bytes(results.read_bytes()[512:])
    with h5py.File(results, "r+") as file:
        del file["study/events"], file["study/event_samples"]
    rejected = run_driversweep(
        *arguments, "-o", results, "--replicates", "fixed_margins=3", cwd=tmp_path, expected_status=2
    )
    assert "no fixed_margins task can be added" in rejected.stderr
    extended = run_driversweep(*arguments, "-o", results, "--replicates", "fixed_margins=2", "3", cwd=tmp_path)
    assert "3 tasks to run on 1 rank; 3 already done" in extended.stderr
    # The rewritten file has events, and still records which replicates have none.
    run_driversweep(*arguments, "-o", results, "--replicates", "fixed_margins=3", cwd=tmp_path, expected_status=2)
    for count in (1, 2):
        run_driversweep(*arguments, "-o", results, "--replicates", f"frequency_shuffle={count}", cwd=tmp_path)
