"""The installed program and library, outside the source tree."""

import re
import subprocess
from pathlib import Path

import pytest
from program import PROGRAM, ROOT, export_table


def run_command(*arguments, cwd=None):
    process = subprocess.run([str(argument) for argument in arguments], cwd=cwd, capture_output=True, text=True)
    assert process.returncode == 0, process.stdout + process.stderr
    return process.stdout


def is_sanitized_build():
    return "-fsanitize" in (PROGRAM.parent / "compile_commands.json").read_text()


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    directory = tmp_path_factory.mktemp("prefix")
    run_command("cmake", "--install", PROGRAM.parent, "--prefix", directory)
    return directory


def test_the_manual_and_the_examples_are_installed(prefix):
    data_directory = prefix / "share"
    assert "submit" in (data_directory / "man/man1/driversweep.1").read_text()
    assert "driversweep" in run_command(
        "bash", "-c", 'source "$0" && complete -p', data_directory / "bash-completion/completions/driversweep"
    )
    assert (data_directory / "driversweep/sweeps/paper.toml").is_file()
    assert (data_directory / "driversweep/slurm/run.sbatch").is_file()


def test_the_program_is_independent_of_the_compiler_runtime(prefix):
    """scripts/test-package is the full check, in a minimal Debian 12 root."""
    if is_sanitized_build():
        pytest.skip("the sanitizers require the shared libstdc++")
    program = prefix / "bin/driversweep"
    headers = run_command("objdump", "--private-headers", program)
    assert re.search(r"NEEDED +libgcc_s", headers)
    assert re.findall(r"(?:GLIBCXX|CXXABI)_[\d.]+", headers) == []
    assert max(map(int, re.findall(r"\bGCC_(\d+)", headers))) <= 12
    # An exported libstdc++ would interpose on the system's, which PETSc's dependencies load.
    assert "std::ios_base::" not in run_command("nm", "--dynamic", "--defined-only", "--demangle", program)
    for search_path in re.findall(r"R(?:UN)?PATH +(.*)", headers):
        for entry in map(Path, search_path.split(":")):
            # A conda environment holds the libraries as well as the compiler.
            assert entry.is_absolute() and (not any(entry.glob("libstdc++*")) or any(entry.glob("libpetsc*"))), entry


def test_the_example_links_the_library_and_finds_the_same_modules(prefix, tmp_path):
    if is_sanitized_build():
        pytest.skip("a sanitized library needs a sanitized program")
    run_command(
        "cmake", "-G", "Ninja", "-S", ROOT / "examples", "-B", tmp_path / "build", f"-DCMAKE_PREFIX_PATH={prefix}"
    )
    run_command("cmake", "--build", tmp_path / "build")
    program = prefix / "bin/driversweep"
    run_command(program, "simulate", "-o", "cohort", cwd=tmp_path)
    inputs = "cohort/mutations.tsv", "cohort/network.tsv"
    run_command(program, "run", "--mutations", inputs[0], "--network", inputs[1], "-o", "results.h5", cwd=tmp_path)
    expected = [row["genes"] for row in export_table(tmp_path / "results.h5", "modules")]
    assert expected
    assert run_command("build/find_modules", *inputs, cwd=tmp_path).splitlines() == expected
