#!/usr/bin/python3
"""Runs the benchmarks beside their baselines and prints the tables of docs/performance.md."""

import argparse
import importlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import BASELINE_PYTHON, ROOT, Bench, require_openblas

AREAS = sorted({path.stem for path in Path(__file__).parent.glob("*.py")} - {"harness", "run"})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("areas", nargs="*", help=f"any of {', '.join(AREAS)}; default: all")
    parser.add_argument("--torch-python", default=sys.executable, help="a Python that has PyTorch and pandas")
    arguments = parser.parse_args()
    for area in set(arguments.areas) - set(AREAS):
        parser.error(f"there is no benchmark {area}; choose from {', '.join(AREAS)}")
    data_root = os.environ.get("DRIVERSWEEP_TEST_DATA")
    if not data_root:
        parser.error("set DRIVERSWEEP_TEST_DATA to the directory that holds data/ and reference/")
    require_openblas(BASELINE_PYTHON)

    targets = ["--target", "driversweep_program", "benchmarks"]
    subprocess.run(["cmake", "--build", ROOT / "build", *targets], check=True, stdout=sys.stderr)
    with tempfile.TemporaryDirectory() as scratch_directory:
        bench = Bench(Path(data_root).resolve(), Path(scratch_directory), arguments.torch_python)
        for area in arguments.areas or AREAS:
            module = importlib.import_module(area)
            title = str(module.__doc__).splitlines()[0].rstrip(".")
            columns = getattr(module, "COLUMNS", ("job", "driversweep", "baseline", "ratio"))
            print(f"\n### {title}\n\n| {' | '.join(columns)} |\n{'|---' * len(columns)}|")
            for cells in module.run_benchmark(bench):
                print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
