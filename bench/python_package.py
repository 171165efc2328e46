"""A run through the Python package against the same run through the program.

Needs a build with -DDRIVERSWEEP_PYTHON=ON. Each time is the best of several, and the ratio is Python's over the
program's. A call is the first of its interpreter; a script also starts the interpreter and imports the package.
"""

import gzip
import os
import re
import subprocess
from collections.abc import Iterator, Mapping, Sequence

from harness import Bench, format_duration, measure_command

COLUMNS = ("job", "the program", "a call, with paths", "a call, with a DataFrame", "a script, with paths")
REPEAT_COUNT = 3
SCRIPT = """
import time, driversweep
options = {options!r}
if {uses_frame}:
    import pandas
    options["mutations"] = pandas.read_csv(options["mutations"], sep="\\t", comment="#", low_memory=False)
start_time = time.perf_counter()
driversweep.run(**options, overwrite=True, quiet=True)
print(time.perf_counter() - start_time)
"""


def measure_job(bench: Bench, python: str, options: Mapping[str, str]) -> list[str]:
    """Alternates between the variants, so that a change of load affects them alike."""
    flags = [argument for name, value in options.items() for argument in (f"--{name}", value)]
    environment = {**os.environ, "PYTHONPATH": str(bench.build_directory / "python")}
    rounds = []
    for _ in range(REPEAT_COUNT):
        program = bench.run_driversweep("run", *flags, "--overwrite")
        with_paths, with_frame = (
            measure_command([python, "-c", SCRIPT.format(options=options, uses_frame=uses_frame)], environment)
            for uses_frame in (False, True)
        )
        rounds.append((program.seconds, float(with_paths.output), float(with_frame.output), with_paths.seconds))
    baseline, *times = (min(seconds) for seconds in zip(*rounds))
    return [format_duration(baseline), *(f"{format_duration(time)}, {time / baseline:.2f}×" for time in times)]


def run_benchmark(bench: Bench) -> Iterator[Sequence[str]]:
    cache = (bench.build_directory / "CMakeCache.txt").read_text()
    python = re.search(r"^Python_EXECUTABLE:\w+=(.*)", cache, re.MULTILINE)
    if python is None:
        yield "not measured: run scripts/build -DDRIVERSWEEP_PYTHON=ON", "", "", "", ""
        return
    build_command = ["cmake", "--build", str(bench.build_directory), "--target", "driversweep_python"]
    subprocess.run(build_command, check=True, stdout=subprocess.DEVNULL)
    edges, index = bench.get_network("HINT")
    for title, maf in (("LAML", "formats/tcga_laml.maf.gz"), ("BRCA", "brca/BRCA_firehose.maf.gz")):
        mutations = bench.scratch_directory / f"{title}.maf"
        mutations.write_bytes(gzip.decompress((bench.data_directory / maf).read_bytes()))
        files = {"mutations": mutations, "network": edges, "index": index, "output": mutations.with_suffix(".h5")}
        for replicate_count in (0, 99):
            options = {name: str(path) for name, path in files.items()} | {"replicates": str(replicate_count)}
            yield f"{title} on HINT, {replicate_count} replicates", *measure_job(bench, python[1], options)
