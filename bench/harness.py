"""Common benchmark code: the studies, single-core timing, and result rows.

A benchmark is a module in this directory with `def run_benchmark(bench: Bench) -> Iterator[Result]`. A module
with other table columns lists them in `COLUMNS`, and yields rows of that length.
"""

import gzip
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
BASELINE_PYTHON = "/usr/bin/python3"
Command = Sequence[object]
Keys = Mapping[str, object]  # Dotted keys of a sweep file, with their values.

NETWORKS = {  # The edges and their index, in data/networks/.
    "HINT": ("hint_edge_file.txt", "hint_index_file.txt"),
    "IntAct": ("intact_edge_file.txt", "intact_index_file.txt"),
    "iRefIndex": ("irefindex9_edge_list", "irefindex9_index_gene"),
    "BioGRID": ("biogrid_pathfindR_edges.tsv.gz", None),
}
TENFOLD = ("--samples", 30_000, "--genes", 20_000, "--edges", 2_000_000)
PAPER_CUTS = range(100, 2501, 100)
PAPER_CUTS_KEY = f"k_total = {list(PAPER_CUTS)}\n"
ATTRIBUTES = {  # Of genes, miRNAs and lncRNAs, for CDPMiner's two cancers.
    "BRCA": (["BRCA_expr_gene", "BRCA_dawnrank_tumour"], ["BRCA_expr_mirna"], ["BRCA_expr_lncrna"]),
    "STAD": (
        ["STAD_expr_gene_1400x277", "STAD_counts_gene_10samples"],
        ["TCGA-STAD.mirna"],
        ["STAD_counts_lncrna_10samples"],
    ),
}


@dataclass(frozen=True)
class Study:
    """A cohort on a network, with optional inputs that a benchmark selects by name."""

    title: str
    mutations: Sequence[Path]
    edges: Path
    index: Path | None
    genes: Path | None
    extras: Mapping[str, Keys]

    def get_flags(self, network_flag: str = "--network") -> list[object]:
        """Returns the cohort and network flags. The reference programs use `--edges` as `network_flag`."""
        files = {network_flag: self.edges, "--index": self.index, "--genes": self.genes}
        return ["--mutations", *self.mutations, *(argument for item in files.items() if item[1] for argument in item)]

    def to_toml(self, *extras: str) -> str:
        """Returns the input keys of a sweep file. They are dotted, so further keys or sections can follow."""
        keys: dict[str, object] = {"cohort.mutations": self.mutations, "cohort.genes": self.genes}
        keys |= {"networks.network.edges": self.edges, "networks.network.index": self.index}
        for name in extras:
            keys |= self.extras[name]
        return "".join(f"{key} = {json.dumps(value, default=str)}\n" for key, value in keys.items() if value)


@dataclass(frozen=True)
class Measurement:
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str


class Result(NamedTuple):
    """One table row: the job, driversweep's measurement, the baseline's, and their ratio."""

    job: str
    measured: str
    baseline: str = ""
    ratio: str = ""


def format_duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.1 else f"{seconds * 1000:.3g} ms"


def format_cost(measurement: Measurement) -> str:
    return f"{format_duration(measurement.seconds)}, {measurement.megabytes:.0f} MB"


def compare_measurements(job: str, measured: Measurement, baseline: Measurement) -> Result:
    return Result(job, format_cost(measured), format_cost(baseline), f"{baseline.seconds / measured.seconds:.1f}×")


def has_avx512() -> bool:
    return "avx512f" in Path("/proc/cpuinfo").read_text()


def get_baseline_environment() -> dict[str, str]:
    """Selects one thread and this processor's OpenBLAS kernel, which OpenBLAS may misdetect."""
    kernel = "SkylakeX" if has_avx512() else "Haswell"
    environment = {name: value for name, value in os.environ.items() if name != "OPENBLAS_L2_SIZE"}
    return environment | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "OPENBLAS_CORETYPE": kernel}


def require_openblas(python: str) -> None:
    """Exits unless NumPy and SciPy load OpenBLAS. The reference BLAS makes a baseline over 10 times slower."""
    script = "import numpy, scipy.linalg; print(open('/proc/self/maps').read())"
    mappings = subprocess.run([python, "-c", script], capture_output=True, text=True, check=True).stdout
    blas_paths = {
        line.split()[-1] for line in mappings.splitlines() if re.search(r"/lib[^/]*(blas|lapack)[^/]*$", line)
    }
    other_paths = sorted(path for path in blas_paths if "openblas" not in path)
    if other_paths or not blas_paths:
        sys.exit(f"no ratio is reported, because {python} loads {other_paths}; install libopenblas0-pthread")


def measure_command(
    command: Command, environment: Mapping[str, str] | None = None, repeat_count: int = 1
) -> Measurement:
    """Returns the fastest of `repeat_count` runs. Memory is the peak of the largest process."""
    runs = []
    for _ in range(repeat_count):
        # GNU time, because a child forked from here would inherit this process's peak memory.
        with tempfile.NamedTemporaryFile("r") as usage:
            command_line = ["/usr/bin/time", "-f", "%U %S %M", "-o", usage.name, *map(str, command)]
            start_time = time.perf_counter()
            process = subprocess.run(command_line, env=environment, capture_output=True, text=True)
            seconds = time.perf_counter() - start_time
            if process.returncode != 0:
                raise RuntimeError(f"{' '.join(command_line[5:])} failed:\n{process.stderr}")
            user, system, kilobytes = map(float, usage.read().split())
        runs.append(Measurement(seconds, user + system, kilobytes / 1024, process.stdout + process.stderr))
    return min(runs, key=lambda run: run.seconds)


@dataclass
class Bench:
    data_root: Path  # Holds data/ and the baselines in reference/.
    scratch_directory: Path
    torch_python: str
    build_directory: Path = ROOT / "build"
    baselines: dict[tuple[str, ...], Measurement] = field(default_factory=dict)

    @property
    def data_directory(self) -> Path:
        return self.data_root / "data"

    def run_driversweep(
        self, *arguments: object, ranks: int = 0, repeat_count: int = 1, environment: Mapping[str, str] | None = None
    ) -> Measurement:
        launcher = ["mpirun", "--allow-run-as-root", "--oversubscribe", "-n", ranks] if ranks else []
        return measure_command(
            [*launcher, self.build_directory / "driversweep", *arguments],
            {**os.environ, **(environment or {})},
            repeat_count,
        )

    def run_reference(
        self, script: str, *arguments: object, python: str = BASELINE_PYTHON, repeat_count: int = 1
    ) -> Measurement:
        """Times a program of reference/. The measurement is cached by command line."""
        command_line = tuple(map(str, [python, "-B", self.data_root / "reference" / script, *arguments]))
        if command_line not in self.baselines:
            self.baselines[command_line] = measure_command(command_line, get_baseline_environment(), repeat_count)
        return self.baselines[command_line]

    def time_first_start(self, sweep: str) -> Measurement:
        """Times the first random start or permutation of the TOML text `sweep`, excluding input loading."""
        measurement = measure_command([self.build_directory / "bench/bench_start", sweep])
        return replace(measurement, seconds=float(measurement.output), cpu_seconds=float(measurement.output))

    def write_file(self, name: str, text: str) -> Path:
        path = self.scratch_directory / name
        path.write_text(text)
        return path

    def get_network(self, name: str) -> tuple[Path, Path | None]:
        """Returns the edge list and index paths of an entry of NETWORKS."""
        directory = self.data_directory / "networks"
        edges, index = NETWORKS[name]
        if index:
            return directory / edges, directory / index
        plain_path = self.scratch_directory / f"{name}.tsv"  # The baselines read neither gzip nor a header.
        if not plain_path.exists():
            plain_path.write_bytes(gzip.decompress((directory / edges).read_bytes()).split(b"\n", 1)[1])
        return plain_path, None

    def get_paper_study(self, network: str = "HINT") -> Study:
        """The MEXCOwalk paper's cohort."""
        pan12, gene_set_directory = self.data_directory / "pan12", self.data_directory / "genesets"
        extras: dict[str, Keys] = {
            "types": {
                "cohort.cancer_types.file": pan12 / "pan12_patient_cancer_type.tsv",
                "cohort.cancer_types.column": "type11",
            },
            "survival": {"cohort.survival": pan12 / "tcga_cdr_survival.tsv"},
            "expression": {"cohort.expression": self.data_directory / "brca/BRCA_expr_gene.tsv.gz"},
            "known": {"references.cosmic": gene_set_directory / "Census_allTue_May_23_12-08-15_2017.tsv"},
            "gene_sets": {"gene_sets.kegg": gene_set_directory / "c2.cp.kegg.v7.5.1.symbols.gmt"},
            "ontology": {"gene_sets.go": gene_set_directory / "enrichr.GO_Biological_Process_2021.gmt.gz"},
            "pathways": {"cdpminer.pathways": self.data_directory / "pathways/pid_edges.tsv.gz"},
        }
        mutations = [pan12 / "src_snvs.tsv", pan12 / "src_cnas.tsv"]
        return Study(network, mutations, *self.get_network(network), pan12 / "pan12gene2freq.txt", extras)

    def get_cancer_study(self, name: str) -> Study:
        """One of CDPMiner's two cancers, on HINT. The extra `multiplex` has all of the method's inputs."""
        cohort_directory, rna_directory = self.data_directory / name.lower(), self.data_directory / "ncrna"
        multiplex: dict[str, object] = {
            **self.get_paper_study().extras["pathways"],
            "cdpminer.mirnas": cohort_directory / f"{name}_mirnas_hmdd.txt",
            "cdpminer.lncrnas": cohort_directory / f"{name}_lncrnas.txt",
            "cdpminer.mirna_gene": rna_directory / "mirna_gene_mirtarbase.tsv.gz",
            "cdpminer.lncrna_gene": rna_directory / "LncTar.csv.gz",
            "cdpminer.mirna_lncrna": rna_directory / "mirna_lncrna.tsv.gz",
        }
        for kind, tables in zip(("gene", "mirna", "lncrna"), ATTRIBUTES[name]):
            multiplex[f"cdpminer.{kind}_attributes"] = [cohort_directory / f"{table}.tsv.gz" for table in tables]
        return Study(
            name,
            [cohort_directory / f"{name}_firehose.maf.gz"],
            *self.get_network("HINT"),
            None,
            {"multiplex": multiplex},
        )

    def simulate_study(self, name: str, *sizes: object) -> Study:
        """Simulates a study, with its sweep.toml, in the scratch subdirectory `name`, unless it exists."""
        directory = self.scratch_directory / name
        if not directory.exists():
            self.run_driversweep("simulate", "-o", directory, *sizes)
        extras: dict[str, Keys] = {
            "types": {"cohort.cancer_types": directory / "cancer_types.tsv"},
            "survival": {"cohort.survival": directory / "survival.tsv"},
            "expression": {"cohort.expression": directory / "expression.tsv"},
            "known": {"references.known": directory / "known_genes.txt"},
            "gene_sets": {"gene_sets.processes": directory / "gene_sets.gmt"},
            "pathways": {"cdpminer.pathways": directory / "pathways.gmt"},
        }
        return Study(f"the {name} study", [directory / "mutations.tsv"], directory / "network.tsv", None, None, extras)

    def get_demo_study(self) -> Study:
        return self.simulate_study("demo")

    def get_tenfold_study(self) -> Study:
        return self.simulate_study("tenfold", *TENFOLD)

    def get_studies(self) -> list[Study]:
        """The demo, the paper's cohort on each real network, and the tenfold study."""
        return [self.get_demo_study(), *map(self.get_paper_study, NETWORKS), self.get_tenfold_study()]
