"""The commands `interactions` and `evaluate --replicates`, and the interaction matrix."""

import itertools
import shutil
import tarfile
from xml.etree import ElementTree

import pytest
from program import parse_tsv, run_driversweep
from report_pages import skip_without_report


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    directory = tmp_path_factory.mktemp("hypotheses") / "study"
    run_driversweep("simulate", "-o", directory, "--samples", 1500, "--genes", 200, "--modules", 1, "--pairs", 0)
    (directory / "cohort.toml").write_text('[cohort]\nmutations = "mutations.tsv"\ncancer_types = "cancer_types.tsv"\n')
    module = next(row for row in parse_tsv((directory / "truth.tsv").read_text()) if row["kind"] == "module")["genes"]
    (directory / "module.txt").write_text(module.replace(" ", "\n") + "\n")
    (directory / "sets.txt").write_text(f"{module}\n{module.split()[0]}\n")
    return directory


@pytest.fixture(scope="module")
def lung_directory(data_root, tmp_path_factory):
    directory = tmp_path_factory.mktemp("lung")
    with tarfile.open(data_root / "data/formats/cbioportal_lung_msk_2017.tar.gz") as archive:
        archive.extractall(directory)
    return directory / "lung_msk_2017"


def run_in_study(study, *arguments, **options):
    return run_driversweep(*arguments, "cohort.toml", cwd=study, **options)


def read_svg_texts(path):
    return list(ElementTree.parse(path).getroot().itertext())


def test_interactions_tests_all_pairs_of_50_genes_and_finds_the_planted_module(study):
    rows = parse_tsv(run_in_study(study, "interactions").stdout)
    assert list(rows[0])[:9] == ["cohort", "gene_a", "gene_b", "both", "expected", "z", "direction", "p", "q"]
    assert len(rows) == 1225
    module = set((study / "module.txt").read_text().split())
    significant_rows = [row for row in rows if float(row["q"]) <= 0.01]
    assert len(significant_rows) >= 3
    assert all({row["gene_a"], row["gene_b"]} <= module and row["direction"] == "exclusive" for row in significant_rows)


def test_interactions_tests_a_gene_list_in_each_cancer_type(study):
    process = run_in_study(study, "interactions", "--genes", "module.txt", "--by-cancer-type")
    rows = parse_tsv(process.stdout)
    expected_pairs = list(itertools.combinations(sorted((study / "module.txt").read_text().split()), 2))
    cohorts = {row["cohort"] for row in rows}
    assert len(cohorts) > 2
    for cohort in cohorts:
        assert sorted((row["gene_a"], row["gene_b"]) for row in rows if row["cohort"] == cohort) == expected_pairs
        assert f"Cohort {cohort}: 10 pairs of 5 genes" in process.stderr


@pytest.mark.parametrize(
    "arguments, message",
    [(["--top-genes", 2001], "2000"), (["--top-genes", 1], "--top-genes"), (["--plot", "a.jpg"], ".svg, .pdf or .png")],
)
def test_interactions_rejects_invalid_options(study, arguments, message):
    if "--plot" in arguments:
        skip_without_report()
    process = run_in_study(study, "interactions", *arguments, expected_status=2)
    assert message in process.stderr and process.stdout == ""


def test_interactions_rejects_a_list_with_one_altered_gene(study, tmp_path):
    (tmp_path / "genes.txt").write_text((study / "module.txt").read_text().split()[0] + "\nABSENT1\n")
    stderr = run_in_study(study, "interactions", "--genes", tmp_path / "genes.txt", expected_status=2).stderr
    assert "ABSENT1" in stderr and "fewer than 2" in stderr


@pytest.mark.skipif(not shutil.which("node"), reason="requires node on PATH")
def test_plot_and_interactions_draw_the_same_matrix(study, tmp_path):
    skip_without_report()
    rows = parse_tsv(run_in_study(study, "interactions", "--plot", tmp_path / "direct.svg").stdout)
    run_in_study(study, "run", "--method", "mexcowalk", "--network", "network.tsv", "-o", tmp_path / "results.h5")
    run_driversweep("plot", tmp_path / "results.h5", "interactions", "-o", tmp_path / "stored.svg")
    texts = read_svg_texts(tmp_path / "direct.svg")
    assert texts == read_svg_texts(tmp_path / "stored.svg")
    assert {f"{row['gene_a']} ({row['altered_a']})" for row in rows} <= set(texts)
    groups = ElementTree.parse(tmp_path / "stored.svg").findall(".//{*}g[@class]")
    dot_count = sum(len(group) for group in groups if group.get("class").startswith("mark-symbol role-mark"))
    assert dot_count == sum(float(row["q"]) <= 0.05 for row in rows)

    run_in_study(study, "interactions", "--top-genes", 80, "--plot", tmp_path / "large.svg")
    assert any("the 50 genes of the leading pairs" in text for text in read_svg_texts(tmp_path / "large.svg"))


def test_evaluate_gives_the_same_p_for_the_flag_the_key_and_the_sweep_file(study):
    output = run_in_study(study, "evaluate", "sets.txt", "--replicates", 99).stdout
    assert [(row["p"], row["q"]) for row in parse_tsv(output)] == [("0.01", "0.02"), ("1", "1")]
    key = "replicates.stratified_permutation=99"
    assert run_in_study(study, "evaluate", "sets.txt", "--set", key, "--table", "modules").stdout == output
    (study / "replicates.toml").write_text(f"{key}\n" + (study / "cohort.toml").read_text())
    assert run_driversweep("evaluate", "sets.txt", "replicates.toml", "--table", "modules", cwd=study).stdout == output


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["evaluate", "sets.txt", "--set", "replicates.stratified_permutation=99"], "p and q in --table modules"),
        (["evaluate", "sets.txt", "--replicates", "bootstrap=10"], "replicates.bootstrap is not used"),
        (["evaluate", "sets.txt", "--replicates", "fixed_margins=39"], "p_fixed_margins assumes"),
        (["evaluate", "sets.txt", "--replicates", 19], "that takes 39 or more"),
        (["interactions", "--set", "replicates.stratified_permutation=99"], "replicates are not used"),
    ],
)
def test_replicates_that_give_no_calibrated_finding_are_reported(study, arguments, message):
    assert message in run_in_study(study, *arguments).stderr


def test_the_receptor_and_ras_drivers_of_lung_cancer_are_exclusive(lung_directory, tmp_path):
    (tmp_path / "set.txt").write_text("KRAS EGFR BRAF ERBB2\n")
    process = run_driversweep("evaluate", tmp_path / "set.txt", "--mutations", lung_directory, "--replicates", 999)
    assert float(parse_tsv(process.stdout)[0]["p"]) <= 0.001


def test_egfr_and_kras_lead_the_interactions_of_lung_cancer(lung_directory):
    rows = parse_tsv(run_driversweep("interactions", "--mutations", lung_directory).stdout)
    assert (rows[0]["gene_a"], rows[0]["gene_b"], rows[0]["direction"]) == ("EGFR", "KRAS", "exclusive")
    directions = {(row["gene_a"], row["gene_b"]): row["direction"] for row in rows if float(row["q"]) <= 0.05}
    assert directions["KEAP1", "STK11"] == "co-occurring"
    assert ("CDKN2A", "CDKN2B") not in directions
