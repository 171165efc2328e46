"""A simulated study whose tasks take milliseconds, and a results reader that depends only on h5py."""

import shutil
import subprocess
import time

import h5py
import numpy as np
from program import build_command, run_driversweep

NON_TABLE_GROUPS = {"gene_lists", "names", "resume", "study"}
MEXCOWALK = "[mexcowalk]\nbeta = [0.3, 0.5]\ntheta = 0.5\nk_total = [10, 20]\n"
CDPMINER = '[cdpminer]\npathways = "pathways.gmt"\npairs = 3\ntop_genes = 60\ndimensions = 8\nepochs = 10\n'
NETWORK = '[networks.first]\nedges = "network.tsv"\n'
INPUTS = (
    '[cohort]\nmutations = "mutations.tsv"\ncancer_types = "cancer_types.tsv"\n'
    '[references]\nknown = "known_genes.txt"\n'
)


def simulate_inputs(directory):
    run_driversweep("simulate", "-o", directory, "--samples", 60, "--genes", 120, "--modules", 2, "--pairs", 1)
    return directory


class SmallStudy:
    """A private copy of the simulated inputs."""

    def __init__(self, source_directory, directory):
        self.directory = shutil.copytree(source_directory, directory)
        self.results = directory / "results.h5"
        self.shards = directory / "results.h5.shards"

    def write_sweep(self, methods=MEXCOWALK, replicates=0, networks=NETWORK):
        """Writes the sweep file, and returns the arguments that run it."""
        path = self.directory / "sweep.toml"
        replicate_section = f"[replicates]\nfixed_margins = {replicates}\n" if replicates else ""
        path.write_text(INPUTS + networks + methods + replicate_section)
        return ["run", path, "-o", self.results]

    def run_uninterrupted(self):
        """Returns the tables of an uninterrupted single-rank run of the sweep file."""
        path = self.directory / "unbroken.h5"
        run_driversweep("run", self.directory / "sweep.toml", "-o", path, "--overwrite")
        return read_tables(path)

    def start_run(self, arguments, ranks=None):
        """Starts a run, and returns its process once the tasks have begun."""
        process = subprocess.Popen(
            build_command(*arguments, ranks=ranks), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        )
        read_until(process, " to run")
        return process

    def wait_for_shard(self):
        deadline = time.monotonic() + 120
        while not list(self.shards.glob("*.shard")):
            assert time.monotonic() < deadline
            time.sleep(0.02)


def read_until(process, message):
    for line in process.stderr:
        if message in line:
            return
    raise AssertionError(f"stderr does not contain {message!r}")


def get_status(results):
    return dict(line.split(None, 1) for line in run_driversweep("status", results).stdout.splitlines())


def read_cells(file, dataset):
    if "indices" in dataset.attrs:
        genes = file["names/genes"].asstr()[:][file[dataset.attrs["indices"]][:]]
        return [" ".join(gene_list) for gene_list in np.split(genes, dataset[1:])][: len(dataset)]
    return list(dataset.asstr()[:]) if dataset.dtype.kind == "S" else list(map(repr, dataset[:].tolist()))


def read_table(results, name):
    with h5py.File(results) as file:
        return {column: read_cells(file, dataset) for column, dataset in file[name].items()}


def read_tables(results):
    """Returns every table as exact text, except `tasks`, which holds timings."""
    with h5py.File(results) as file:
        return {name: read_table(results, name) for name in file if name not in NON_TABLE_GROUPS | {"tasks"}}


def assert_tables_equal(actual, expected):
    """Compares column by column, to keep the failure message short."""
    assert actual.keys() == expected.keys()
    for name, columns in expected.items():
        assert list(actual[name]) == list(columns), name
        assert [column for column in columns if actual[name][column] != columns[column]] == [], name
