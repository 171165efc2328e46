"""Runs the built program and parses its output."""

import csv
import io
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("DRIVERSWEEP_PROGRAM", ROOT / "build" / "driversweep"))


def build_command(*arguments, ranks=None):
    """Returns the command line, prefixed with mpirun if `ranks` is set."""
    launcher = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "-n", ranks] if ranks else []
    return [str(argument) for argument in (*launcher, PROGRAM, *arguments)]


def run_driversweep(*arguments, ranks=None, expected_status=0, env=None, **options):
    """Runs the program and asserts that it exits with `expected_status`."""
    command_line = build_command(*arguments, ranks=ranks)
    process = subprocess.run(
        command_line, capture_output=True, text=True, timeout=600, env=os.environ | (env or {}), **options
    )
    assert process.returncode == expected_status, process.stderr
    return process


def parse_tsv(text):
    """Parses a TSV table into a list of dictionaries."""
    return list(csv.DictReader(io.StringIO(text), delimiter="\t"))


def export_table(results, table, **where):
    filters = [argument for column, value in where.items() for argument in ("--where", f"{column}={value}")]
    return parse_tsv(run_driversweep("export", results, table, *filters).stdout)


def get_paper_flags(data_root, index="hint_index_file.txt", network="hint_edge_file.txt"):
    """Returns the input flags for the data of the MEXCOwalk paper."""
    data_directory = data_root / "data"
    return [
        *("--mutations", data_directory / "pan12/src_snvs.tsv", "--mutations", data_directory / "pan12/src_cnas.tsv"),
        *("--genes", data_directory / "pan12/pan12gene2freq.txt"),
        *("--network", data_directory / "networks" / network, "--index", data_directory / "networks" / index),
    ]
