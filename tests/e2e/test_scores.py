"""Scores in a sweep and from `evaluate`, and MEMCover."""

import numpy as np
import pytest
from program import run_driversweep, export_table, parse_tsv

PAPER = """
[networks.hint]
edges = "networks/hint_edge_file.txt"
index = "networks/hint_index_file.txt"
[references]
cosmic = "genesets/Census_allTue_May_23_12-08-15_2017.tsv"
[cohort]
mutations = ["pan12/src_snvs.tsv", "pan12/src_cnas.tsv"]
genes = "pan12/pan12gene2freq.txt"
cancer_types = { file = "pan12/pan12_patient_cancer_type.tsv", column = "type11" }
"""
SIMULATED = """
[networks.simulated]
edges = "network.tsv"
[references]
known = "known_genes.txt"
[gene_sets]
sets = "gene_sets.gmt"
[cohort]
mutations = "mutations.tsv"
cancer_types = "cancer_types.tsv"
survival = "survival.tsv"
expression = "expression.tsv"
"""


def run_sweep(directory, data, text, name="sweep", **options):
    sweep = directory / f"{name}.toml"
    sweep.write_text(f'data_dir = "{data}"\n{text}')
    run_driversweep("run", sweep, "-o", sweep.with_suffix(".h5"), **options)
    return sweep.with_suffix(".h5")


def collect_genes(modules):
    return {gene for module in modules for gene in module["genes"].split()}


@pytest.fixture(scope="module")
def cohort(tmp_path_factory):
    directory = tmp_path_factory.mktemp("cohort")
    run_driversweep("simulate", "-o", directory, "--cancer-types", 3)
    return directory


@pytest.fixture(scope="module")
def results(cohort):
    grid = "[mexcowalk]\nbeta = [0.3, 0.5]\nk_total = [20, 40, 80]\ndelta = 0.001\n"
    return run_sweep(cohort, cohort, SIMULATED + grid, name="scores")


@pytest.mark.parametrize("table", ["points", "modules", "cancer_types", "survival", "survival_curves", "enrichment"])
def test_evaluate_gives_the_scores_of_the_sweep(cohort, results, tmp_path, table):
    modules = tmp_path / "modules.txt"
    modules.write_text("".join(row["genes"] + "\n" for row in export_table(results, "modules", beta=0.3, k_total=40)))
    evaluated_rows = parse_tsv(run_driversweep("evaluate", modules, cohort / "scores.toml", "--table", table).stdout)
    swept_rows = export_table(results, table, beta=0.3, k_total=40)
    assert len(evaluated_rows) == len(swept_rows) > 0
    for evaluated_row, swept_row in zip(evaluated_rows, swept_rows):
        evaluated_row.pop("name", None)
        assert evaluated_row == {column: swept_row[column] for column in evaluated_row}


def test_evaluate_keeps_the_modules_of_different_points_apart(cohort, results, tmp_path):
    modules = tmp_path / "modules.tsv"
    modules.write_text(run_driversweep("export", results, "modules").stdout)
    evaluated_rows = parse_tsv(
        run_driversweep("evaluate", modules, cohort / "scores.toml", "--table", "modules").stdout
    )
    exported_rows = parse_tsv(modules.read_text())
    assert len({row["point"] for row in exported_rows}) > 1
    assert {row["name"]: row["genes"] for row in evaluated_rows} == {
        f"point{row['point']}_module{row['module']}": row["genes"] for row in exported_rows
    }


def test_evaluate_needs_only_mutations_and_reports_missing_inputs(tmp_path):
    (tmp_path / "cohort.tsv").write_text("sample\tgene\ns1\tA\ns2\tB\ns3\tA\ns3\tB\ns4\tC\n")
    (tmp_path / "modules.gmt").write_text("first\tabout it\ta\tB\tUNSEEN\n")
    arguments = ["evaluate", tmp_path / "modules.gmt", "--mutations", tmp_path / "cohort.tsv"]
    evaluation = run_driversweep(*arguments, "--table", "modules")
    assert "UNSEEN" in evaluation.stderr
    [module] = parse_tsv(evaluation.stdout)
    assert [module[column] for column in ("name", "genes", "coverage", "mex")] == [
        "first",
        "A B",
        "0.75",
        "0.75",
    ]
    assert "cohort.survival" in run_driversweep(*arguments, "--table", "survival", expected_status=2).stderr
    assert "--mutations" in run_driversweep(*arguments[:2], expected_status=2).stderr


def test_auroc_is_the_area_under_each_k_total_series(cohort, results):
    known_genes = {
        row["gene"]
        for row in parse_tsv(
            run_driversweep("inspect", "--genes", cohort / "known_genes.txt", "--table", "genes").stdout
        )
    }
    inputs = ["inspect", cohort / "scores.toml", "--table"]
    network = {gene for edge in parse_tsv(run_driversweep(*inputs, "edges").stdout) for gene in edge.values()}
    altered_genes = [row["gene"] for row in parse_tsv(run_driversweep(*inputs, "mutations").stdout)]
    sample_count = len(parse_tsv(run_driversweep(*inputs, "samples").stdout))
    areas = export_table(results, "auroc")
    assert [area["beta"] for area in areas if area["max_frequency"] == "1"] == ["0.3", "0.5"]
    for area in areas:
        reference_genes = {
            gene for gene in known_genes if altered_genes.count(gene) / sample_count <= float(area["max_frequency"])
        }
        selected_genes = [set()] + [
            collect_genes(export_table(results, "modules", beta=area["beta"], k_total=k)) for k in (20, 40, 80)
        ]
        tpr = np.array([len(genes & reference_genes) / len(reference_genes) for genes in selected_genes])
        fpr = np.array([len(genes - reference_genes) / len(network - reference_genes) for genes in selected_genes])
        assert float(area["auroc"]) == pytest.approx(np.diff(fpr) @ (tpr[1:] + tpr[:-1]) / 2)
        assert area["k_total"] == area["delta"] == ""


def test_memcover_runs_with_replicates_at_any_rank_count(cohort, tmp_path):
    text = (
        SIMULATED + '[memcover]\npermutations = 300\ntheta = 40\nf = 0.03\nk_total = 30\npost_processing = "overlap"\n'
    )
    text += "[replicates]\nfixed_margins = 3\ndrop_edges = 2\n"
    single_rank_results, two_rank_results = run_sweep(tmp_path, cohort, text, "alone"), run_sweep(
        tmp_path, cohort, text, "shared", ranks=2
    )
    for table in ("points", "modules", "auroc"):
        assert export_table(single_rank_results, table) == export_table(two_rank_results, table)
    points = export_table(single_rank_results, "points", k_total=30)
    assert [point["genes"] for point in points] == ["30"] * 12
    assert {point["f"] for point in points if not point["theta"]} == {"0.03"}


def test_the_papers_scores(data_root, tmp_path):
    results = run_sweep(
        tmp_path, data_root / "data", PAPER + "[mexcowalk]\nk_total = { from = 100, to = 2500, step = 100 }\n"
    )
    for k_total, ctss, hits, by_frequency in [(100, 24.01734, "48", "68"), (500, 9.73531, "130", "145")]:
        [point] = export_table(results, "points", k_total=k_total)
        assert float(point["ctss"]) == pytest.approx(ctss, abs=1e-5)
        assert (point["cosmic_hits"], point["cosmic_hits_by_frequency"]) == (hits, by_frequency)
    [egfr] = [row["module"] for row in export_table(results, "modules", k_total=100) if "EGFR" in row["genes"].split()]
    best_test = min(
        export_table(results, "cancer_types", k_total=100, module=egfr), key=lambda row: float(row["fisher_p"])
    )
    assert (best_test["cancer_type"], f"{float(best_test['fisher_p']):.3g}") == ("GBM", "2.79e-22")
    [area] = export_table(results, "auroc", max_frequency=1)
    assert float(area["auroc"]) == pytest.approx(0.0826741, abs=1e-7)


def test_mcas_and_survival_on_real_patients(data_root, tmp_path):
    survival = PAPER + 'survival = "pan12/tcga_cdr_survival.tsv"\n'
    by_alteration = export_table(run_sweep(tmp_path, data_root / "data", survival, "without"), "survival")
    assert {row["basis"] for row in by_alteration} == {"alteration"}
    assert len({row["cancer_type"] for row in by_alteration}) == 11

    results = run_sweep(tmp_path, data_root / "data", survival + 'expression = "brca/BRCA_expr_gene.tsv.gz"\n', "with")
    assert {row["cancer_type"] for row in export_table(results, "survival", basis="expression")} == {"BRCA"}
    assert float(export_table(results, "points")[0]["mcas"]) > 0.75


def test_memcover_approximates_the_published_modules(data_root, tmp_path):
    results = run_sweep(tmp_path, data_root / "data", PAPER + "[memcover]\npermutations = 300\nk_total = 100\n")
    sizes = [int(module["size"]) for module in export_table(results, "modules")]
    assert [len(sizes), sizes.count(1), sizes.count(2)] == pytest.approx([76, 54, 20], abs=6)
