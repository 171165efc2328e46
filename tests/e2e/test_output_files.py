"""Every output file is replaced atomically, and symbolic links to it are followed."""

import resource

import pytest
from program import run_driversweep
from small_study import get_status


def limit_file_size(byte_count):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (byte_count, byte_count))


def read_directory(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir()}


@pytest.mark.parametrize("command", ["report", "simulate", "submit"])
def test_a_full_disk_leaves_the_previous_files(small_study, command):
    run_arguments = small_study.write_sweep()
    run_driversweep(*run_arguments)
    (small_study.directory / "results.html").write_text('<meta name="generator" content="driversweep">')
    (small_study.directory / "results.h5.sbatch").write_text("#!/bin/bash\n")
    expected = read_directory(small_study.directory)
    arguments, max_size = {
        "report": (["report", small_study.results], 10_000),
        # The smaller files fit.
        "simulate": (["simulate", "-o", small_study.directory, "--overwrite", "--seed", 2], 50_000),
        "submit": (["submit", *run_arguments[1:], "--", "-n1", "-t1", "--mem=1G"], 100),
    }[command]
    # The empty PATH hides sbatch.
    process = run_driversweep(*arguments, expected_status=1, env={"PATH": ""}, preexec_fn=limit_file_size(max_size))
    assert "the disk is full" in process.stderr
    assert read_directory(small_study.directory) == expected


def test_dangling_symbolic_links_are_followed(small_study):
    storage = small_study.directory / "storage"
    storage.mkdir()
    page = small_study.directory / "results.html"
    small_study.results.symlink_to("storage/first.h5")
    page.symlink_to("storage/page.html")
    run_driversweep(*small_study.write_sweep(), "--part", "1/2")
    assert get_status(small_study.results)["state"] == "stopped"
    run_driversweep(*small_study.write_sweep())
    run_driversweep("report", small_study.results)
    assert small_study.results.is_symlink() and page.is_symlink()
    assert read_directory(storage).keys() == {"first.h5", "page.html"}


def test_a_loop_of_symbolic_links_is_an_input_error(small_study):
    small_study.results.symlink_to(small_study.results.name)
    assert "symbolic links" in run_driversweep(*small_study.write_sweep(), expected_status=2).stderr
    assert small_study.results.is_symlink()


def test_a_report_keeps_its_permissions_and_can_be_piped(small_study):
    run_driversweep(*small_study.write_sweep())
    page = small_study.directory / "results.html"
    page.touch(mode=0o600)
    run_driversweep("report", small_study.results)
    assert page.stat().st_mode & 0o777 == 0o600
    assert run_driversweep("report", small_study.results, "-o", "/dev/stdout").stdout == page.read_text()
