"""CDPMiner, from input files to exported pairs."""

import random

import pytest
from program import run_driversweep, export_table, parse_tsv

SMALL_EMBEDDING_FLAGS = ["--set=cdpminer.top_genes=300", "--set=cdpminer.dimensions=20", "--set=cdpminer.epochs=100"]
TABLES = ["points", "pairs", "losses", "matrix_weights", "pathway_vectors", "pathway_network", "cdpminer_inputs"]

REFERENCE_CLASSES = """Missense_Mutation Nonsense_Mutation Nonstop_Mutation Frame_Shift_Del Frame_Shift_Ins In_Frame_Del
In_Frame_Ins Splice_Site Translation_Start_Site""".split()


def run_cdpminer(directory, results, *flags, starts=4, ranks=None):
    """Runs a small embedding on the minimal input: mutations, a network and a GMT file."""
    inputs = ["--mutations", "mutations.tsv", "--network", "network.tsv", "--pathways", "pathways.gmt"]
    flags = [*SMALL_EMBEDDING_FLAGS, f"--set=cdpminer.starts={starts}", *flags]
    return run_driversweep("run", "--method", "cdpminer", *inputs, *flags, "-o", results, cwd=directory, ranks=ranks)


def get_pathway_names(pairs):
    return [(pair["pathway_a"], pair["pathway_b"]) for pair in pairs]


@pytest.fixture(scope="module")
def simulated_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("simulated")
    run_driversweep("simulate", "-o", directory)
    return directory


@pytest.mark.parametrize("cohort, alpha, beta", [("BRCA", 0.3, 0.3), ("STAD", 12, 7)])
def test_pairs_without_the_embedding_match_the_reference(data_root, tmp_path, cohort, alpha, beta):
    flags = [
        f"--mutations={cohort.lower()}/{cohort}_firehose.maf.gz",
        "--network=networks/hint_edge_file.txt",
        "--index=networks/hint_index_file.txt",
        "--pathways=pathways/pid_edges.tsv.gz",
        f"--alpha={alpha}",
        f"--beta={beta}",
        "--set=cohort.max_genes_per_sample=inf",
        "--set=cdpminer.without=embedding",
        *(f"--classes={name}" for name in REFERENCE_CLASSES),
    ]
    run_driversweep("run", "--method", "cdpminer", *flags, "-o", tmp_path / "results.h5", cwd=data_root / "data")

    pairs = export_table(tmp_path / "results.h5", "pairs")
    expected = parse_tsv((data_root / "expected" / f"cdpminer_{cohort.lower()}_no_embedding.tsv").read_text())
    assert get_pathway_names(pairs) == get_pathway_names(expected)
    for pair, expected_pair in zip(pairs, expected):
        assert float(pair["weight"]) == pytest.approx(float(expected_pair["weight"]), abs=1e-5)
        terms = sum(float(pair[f"{term}_term"]) for term in ("link", "coverage", "driver"))
        assert terms == pytest.approx(float(pair["weight"]))


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_planted_pairs_rank_first(tmp_path, seed):
    run_driversweep("simulate", "-o", tmp_path, "--seed", seed)
    run_cdpminer(tmp_path, "results.h5", "--seed", seed)

    planted_pairs = [row for row in parse_tsv((tmp_path / "truth.tsv").read_text()) if row["kind"] == "pair"]
    assert planted_pairs
    top_pairs = export_table(tmp_path / "results.h5", "pairs")[: len(planted_pairs)]
    assert set(map(frozenset, get_pathway_names(top_pairs))) == set(map(frozenset, get_pathway_names(planted_pairs)))
    assert all(float(pair["correlation"]) > 0 and float(pair["stability"]) > 0.5 for pair in top_pairs)


def test_tables_are_the_same_at_any_rank_count(simulated_directory, tmp_path):
    grid = ['--set=cdpminer.without=["none","embedding"]', "--set=replicates.fixed_margins=3"]
    for ranks in (None, 3):
        run_cdpminer(simulated_directory, tmp_path / f"{ranks}.h5", *grid, ranks=ranks)
    for table in TABLES:
        single_rank_rows = export_table(tmp_path / "None.h5", table)
        assert single_rank_rows and single_rank_rows == export_table(tmp_path / "3.h5", table)


def test_an_extended_sweep_trains_only_its_new_starts(simulated_directory, tmp_path):
    def get_start_tasks():
        return [
            (task["start"], task["seconds"]) for task in export_table(tmp_path / "grown.h5", "tasks") if task["start"]
        ]

    extended_grid = ["--set=cdpminer.alpha=[0.3,2]", '--set=cdpminer.shared_genes=["exclude","count"]']
    run_cdpminer(simulated_directory, tmp_path / "grown.h5", starts=2)
    initial_tasks = get_start_tasks()
    run_cdpminer(simulated_directory, tmp_path / "grown.h5", *extended_grid, starts=[2, 3])
    assert len(initial_tasks) == 2 and len(get_start_tasks()) == 3 and get_start_tasks()[:2] == initial_tasks

    run_cdpminer(simulated_directory, tmp_path / "fresh.h5", *extended_grid, starts=[2, 3])
    assert export_table(tmp_path / "grown.h5", "pairs") == export_table(tmp_path / "fresh.h5", "pairs")


def test_one_amplified_region_does_not_make_a_pair(tmp_path):
    """NEAR1 and NEAR2 are amplified together; TRUE1 and TRUE2 are mutated together, less often."""
    generator = random.Random(1)
    samples = [f"S{number}" for number in range(100)]
    amplified, cooperating = set(generator.sample(samples, 40)), set(generator.sample(samples, 30))
    mutated = {sample: ["OTHER", *(["TRUE1", "TRUE2"] if sample in cooperating else [])] for sample in samples}
    calls = [[gene, *(str(int(sample in amplified)) for sample in samples)] for gene in ("NEAR1", "NEAR2")]
    files = {
        "mutations.tsv": [[sample, *genes] for sample, genes in mutated.items()],
        "calls.tsv": [["gene", *samples], *calls],
        "network.tsv": [["OTHER", gene] for gene in ("NEAR1", "NEAR2", "TRUE1", "TRUE2")],
        "pathways.gmt": [[gene.lower(), "set", gene] for gene in ("NEAR1", "NEAR2", "TRUE1", "TRUE2")],
    }
    for name, lines in files.items():
        (tmp_path / name).write_text("".join("\t".join(line) + "\n" for line in lines))

    grid = ['--set=cdpminer.shared_genes=["exclude","count"]', "--set=cdpminer.without=embedding"]
    run_cdpminer(tmp_path, "results.h5", "--set=cohort.copy_number=calls.tsv", "--set=cdpminer.beta=0", *grid)
    assert get_pathway_names(export_table(tmp_path / "results.h5", "pairs", shared_genes="exclude", rank=1)) == [
        ("true1", "true2")
    ]
    assert get_pathway_names(export_table(tmp_path / "results.h5", "pairs", shared_genes="count", rank=1)) == [
        ("near1", "near2")
    ]


def test_a_run_without_pathways_is_rejected(simulated_directory, tmp_path):
    inputs = ["--mutations", simulated_directory / "mutations.tsv", "--network", simulated_directory / "network.tsv"]
    process = run_driversweep("run", "--method", "cdpminer", *inputs, "-o", tmp_path / "results.h5", expected_status=2)
    assert "--pathways" in process.stderr
