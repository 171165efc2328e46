"""Group tests: how many runs find any q <= 0.05 between groups that differ only in burden and cancer type."""

from collections.abc import Iterator, Sequence

from harness import Bench, format_duration, measure_command

COLUMNS = ("cohort", "runs of each", "shuffled", "odds by burden and type", "cut at a burden", "time of a run")


def measure_cohort(bench: Bench, title: str, cohort_keys: str, run_count: int) -> Sequence[str]:
    """Tests the cohort's genes, and the modules that MEXCOwalk finds in it."""
    edges, index = bench.get_network("HINT")
    sweep = f'{cohort_keys}networks.hint = {{ edges = "{edges}", index = "{index}" }}\n'
    results = bench.scratch_directory / "groups.h5"
    sweep_file = bench.write_file("groups.toml", sweep)
    bench.run_driversweep("run", sweep_file, "--method", "mexcowalk", "--k-total", 50, "-o", results, "--overwrite")
    modules = bench.write_file(
        "groups.gmt", bench.run_driversweep("export", results, "modules", "--format", "gmt").output
    )
    output = measure_command([bench.build_directory / "bench/bench_groups", sweep, modules, run_count]).output
    rows = [line.split() for line in output.splitlines()]
    rates = [f"{int(positive_count) / run_count:.1%}" for _, positive_count, _ in rows]
    return (title, str(run_count), *rates, format_duration(max(float(seconds) for _, _, seconds in rows)))


def run_benchmark(bench: Bench) -> Iterator[Sequence[str]]:
    data = bench.data_directory
    for title, path, run_count in (
        ("`lung_msk_2017`, a panel", "formats/cbioportal_lung_msk_2017.tar.gz", 300),
        ("TCGA LAML", "tcga/LAML.maf.gz", 300),
        ("TCGA UCEC, with hypermutated samples", "tcga/UCEC.maf.gz", 30),
    ):
        yield measure_cohort(bench, title, f'cohort.mutations = "{data / path}"\n', run_count)
    pan12 = data / "pan12"
    cohort_keys = (
        f'cohort.mutations = ["{pan12 / "src_snvs.tsv"}", "{pan12 / "src_cnas.tsv"}"]\n'
        f'cohort.cancer_types = {{ file = "{pan12 / "pan12_patient_cancer_type.tsv"}", column = "type11" }}\n'
    )
    yield measure_cohort(bench, "MEXCOwalk's pan-cancer cohort", cohort_keys, 30)
