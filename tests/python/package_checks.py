"""Compares the package's DataFrames with the program's output, and runs scripts in new interpreters."""

import io
import os
import subprocess
import sys
import textwrap

import pandas as pd
from program import run_driversweep

# These hold timings and paths.
VARIABLE_TABLES = {"tasks", "study/inputs"}


def assert_frame_matches_tsv(frame, text):
    expected = pd.read_csv(io.StringIO(text), sep="\t", dtype=str, keep_default_na=False, skip_blank_lines=False)
    assert list(frame.columns) == list(expected.columns)
    for name, column in frame.items():
        parse = {"i": int, "f": float}.get(column.dtype.kind, lambda cell: cell.removeprefix("'"))
        actual_cells = [None if pd.isna(cell) else cell for cell in column]
        assert actual_cells == [parse(cell) if cell else None for cell in expected[name]], name


def assert_results_match_file(results, path):
    """Compares every table with `driversweep export` of the results file at `path`."""
    listed_names = [line.split("\t")[0] for line in run_driversweep("export", path).stdout.splitlines()[1:]]
    assert results.table_names == listed_names
    assert len(results.modules) > 0
    for name in set(listed_names) - VARIABLE_TABLES:
        assert_frame_matches_tsv(getattr(results, name), run_driversweep("export", path, name).stdout)


def assert_results_equal(actual, expected):
    assert actual.table_names == expected.table_names
    assert len(expected.modules) > 0
    for name in set(expected.table_names) - VARIABLE_TABLES - {"study/audit"}:
        pd.testing.assert_frame_equal(actual[name], expected[name], check_exact=True, obj=name)


def run_script(script, directory, launcher=(), environment=None):
    """Returns the standard output of `script`, which must succeed."""
    process = subprocess.run(
        [*launcher, sys.executable, "-c", textwrap.dedent(script)],
        cwd=directory,
        env=os.environ | (environment or {}),
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert process.returncode == 0, process.stderr
    return process.stdout
