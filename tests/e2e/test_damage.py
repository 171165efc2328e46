"""Damaged results files. DRIVERSWEEP_CORRUPTIONS raises the number of seeded corruptions."""

import os
import random
import shutil
import subprocess

import h5py
import pytest
from program import ROOT, build_command, run_driversweep
from small_study import read_tables

HEADER_SIZE = 512
FORMAT_1_RESULTS = ROOT / "tests/e2e/format_1/results.h5"


def corrupt_bytes(content, generator):
    """Returns `content` with one flipped bit, one zeroed block or a truncated end; never unchanged."""
    while True:
        corrupted = bytearray(content)
        offset = generator.randrange(len(content))
        kind = generator.choices(["flip", "zero", "truncate"], weights=[10, 10, 1])[0]
        if kind == "flip":
            corrupted[offset] ^= 1 << generator.randrange(8)
        elif kind == "zero":
            size = generator.choice([8, 64, 512, 4096])
            start = offset // size * size
            corrupted[start : start + size] = bytes(len(content[start : start + size]))
        else:
            del corrupted[offset:]
        if corrupted != content:
            return corrupted


def assert_reported_as_damaged(path, *arguments):
    process = subprocess.run(build_command(*arguments), capture_output=True, text=True, timeout=60)
    assert (process.returncode, process.stdout) == (2, ""), process.stderr
    message = process.stderr.splitlines()[-1]
    assert path.name in message and "damaged" in message and "restore" in message and "HDF5" not in message


def test_every_seeded_corruption_is_detected(small_study):
    run_driversweep(*small_study.write_sweep(replicates=19))
    results = small_study.results
    content = results.read_bytes()
    for seed in range(int(os.environ.get("DRIVERSWEEP_CORRUPTIONS", 25))):
        results.write_bytes(corrupt_bytes(content, random.Random(seed)))
        assert_reported_as_damaged(results, "export", results, "significance")


@pytest.mark.parametrize("region", ["p_values", "header", "global_heap"])
def test_no_command_uses_or_replaces_damaged_results(small_study, region):
    run_arguments = small_study.write_sweep(replicates=19)
    run_driversweep(*run_arguments)
    results = small_study.results
    content = bytearray(results.read_bytes())
    with h5py.File(results) as file:
        p_bytes = file["significance/p"][:].tobytes()
    offset = {"p_values": content.index(p_bytes), "header": 0, "global_heap": content.index(b"GCOL") + 16}[region]
    content[offset : offset + 64] = bytes(64)
    results.write_bytes(content)
    for arguments in (run_arguments, ["plan", *run_arguments[1:]], ["status", results], ["export", results]):
        assert_reported_as_damaged(results, *arguments)
    assert results.read_bytes() == content
    if region == "p_values":
        with pytest.raises((KeyError, OSError), match="checksum"), h5py.File(results) as file:
            file["significance/p"][:]
    run_driversweep(*run_arguments, "--overwrite")
    run_driversweep("status", results)


def test_damaged_results_of_the_first_release_are_reported_by_name(tmp_path):
    """They have no checksum. HDF5 1.10 loops forever on a zeroed global heap."""
    content = FORMAT_1_RESULTS.read_bytes()
    results = tmp_path / "old.h5"
    for signature, skipped_size in ((b"GCOL", 16), (b"SNOD", 0), (b"ALPHABETA", 0)):
        offset = content.index(signature) + skipped_size
        results.write_bytes(content[:offset] + bytes(64) + content[offset + 64 :])
        assert_reported_as_damaged(results, "status", results)


def test_a_rerun_adds_the_checksum(small_study):
    run_arguments = small_study.write_sweep()
    run_driversweep(*run_arguments)
    small_study.results.write_bytes(small_study.results.read_bytes()[HEADER_SIZE:])
    assert "0 tasks to run" in run_driversweep(*run_arguments).stderr
    assert small_study.results.read_bytes().startswith(b"driversweep results\nXXH3 ")


def test_opening_results_for_writing_keeps_them_valid(small_study):
    run_driversweep(*small_study.write_sweep())
    with h5py.File(small_study.results, "r+") as file:
        assert file["modules/size"][0] > 0
    run_driversweep("status", small_study.results)


def test_a_copy_without_the_header_can_be_edited(small_study):
    run_driversweep(*small_study.write_sweep())
    copy = small_study.directory / "copy.h5"
    copy.write_bytes(small_study.results.read_bytes()[HEADER_SIZE:])
    with h5py.File(copy, "r+") as file:
        file.attrs["comment"] = "for the second draft"
    assert run_driversweep("export", copy, "modules").stdout == (
        run_driversweep("export", small_study.results, "modules").stdout
    )


def test_rhdf5_reads_results(small_study):
    if (
        not shutil.which("Rscript")
        or subprocess.run(["Rscript", "-e", "library(rhdf5)"], capture_output=True).returncode
    ):
        pytest.skip("rhdf5 is not installed")
    run_driversweep(*small_study.write_sweep(replicates=19))
    script = 'cat(sprintf("%.17g", rhdf5::h5read(commandArgs(TRUE), "significance")$p))'
    output = subprocess.run(["Rscript", "-e", script, small_study.results], capture_output=True, text=True, check=True)
    expected = read_tables(small_study.results)["significance"]["p"]
    assert list(map(float, output.stdout.split())) == list(map(float, expected))
    run_driversweep("status", small_study.results)
