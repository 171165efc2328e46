"""The analysis tables, against naive recomputations from the points and modules tables."""

import io
import itertools
import shutil
import tarfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from program import run_driversweep, export_table, parse_tsv

SWEEP = """
[cohort]
mutations = "mutations.tsv"
cancer_types = "cancer_types.tsv"
by = "cancer_type"
[networks.simulated]
edges = "network.tsv"
min_confidence = [0.3, 0.5]
[references]
known = "known_genes.txt"
[mexcowalk]
beta = [0.2, 0.4, 0.7]
k_total = [20, 40, 100]
[replicates]
stratified_permutation = 19
fixed_margins = 19
relabel_genes = 4
bootstrap = 5
keep_modules = true
"""
BASELINE = "cohort == 'all' and min_confidence == 0.3 and beta == 0.4"


def export_frame(results, table):
    return pd.read_csv(
        io.StringIO(run_driversweep("export", results, table).stdout), sep="\t", float_precision="round_trip"
    )


def get_gene_sets(modules, point):
    return [set(genes.split()) for genes in modules.genes[modules.point == point]]


def get_gene_pairs(sets):
    return {pair for genes in sets for pair in itertools.combinations(sorted(genes), 2)}


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    path = tmp_path_factory.mktemp("statistics")
    run_driversweep("simulate", "-o", path, "--samples", 240, "--genes", 250, "--cancer-types", 2, "--modules", 2)
    (path / "study.toml").write_text(SWEEP)
    (path / "summary.txt").write_text(run_driversweep("run", path / "study.toml", "-o", path / "study.h5").stdout)
    return path


@pytest.fixture(scope="module")
def tables(directory):
    names = "points modules significance support stability sensitivity genes consensus_modules"
    return {name: export_frame(directory / "study.h5", name) for name in names.split()}


@pytest.mark.parametrize(
    "null_model, statistic, column",
    [
        ("stratified_permutation", "stratified_exclusivity", "best_stratified_exclusivity"),
        ("fixed_margins", "exclusivity", "best_exclusivity"),
        ("relabel_genes", "coverage_without_top", "best_coverage_without_top"),
        ("fixed_margins", "dmss", "dmss"),
        ("relabel_genes", "delta", "delta"),
        ("fixed_margins", "known_hits", "known_hits"),
    ],
)
def test_p_and_p_grid_follow_their_definitions(tables, null_model, statistic, column):
    points = tables["points"][tables["points"].randomization.isin(["none", null_model])]
    values = points.pivot(index="replicate", columns="observed_point", values=column)
    maxima = ((values - values.mean()) / values.std()).max(axis=1).drop(0)
    tests = tables["significance"].query("null_model == @null_model and statistic == @statistic")
    assert set(tests.cohort) == {"all", "TYPE1", "TYPE2"}
    for test in tests.itertuples():
        pooled = values[test.point]
        null = pooled.drop(0)
        assert test.replicates == len(null) and test.p_min == 1 / (len(null) + 1)
        assert test.p == ((null >= test.observed - 1e-9 * abs(test.observed)).sum() + 1) / (len(null) + 1)
        assert (test.null_mean, test.null_sd) == pytest.approx((null.mean(), null.std()))
        if pooled.std() > 0:
            standardized = (test.observed - pooled.mean()) / pooled.std()
            assert test.p_grid == ((maxima >= standardized - 1e-9).sum() + 1) / (len(null) + 1)


def test_a_points_best_statistic_is_that_of_its_modules(tables, directory):
    observed = tables["modules"].query("randomization == 'none'")
    for statistic in ("stratified_exclusivity", "exclusivity", "coverage_without_top"):
        best = observed.groupby("point")[statistic].max()
        assert best.equals(tables["points"].set_index("point")[f"best_{statistic}"][best.index])
    samples = [set(line.split()[1:]) for line in (directory / "mutations.tsv").read_text().splitlines()]
    for module in observed.query(BASELINE).itertuples():
        genes = module.genes.split()
        genes.remove(max(genes, key=lambda gene: sum(gene in sample for sample in samples)))
        assert module.coverage_without_top == np.mean([not sample.isdisjoint(genes) for sample in samples])


def test_stability_compares_with_the_baseline_at_the_same_cut(tables):
    stability = tables["stability"]
    assert len(stability) == 3 * 2 * 3 * 3
    baselines = stability.query("min_confidence == 0.3 and beta == 0.4").set_index(["cohort", "k_total"]).point
    for row in stability.itertuples():
        point_modules, baseline_modules = (
            get_gene_sets(tables["modules"], point) for point in (row.point, baselines[row.cohort, row.k_total])
        )
        genes, pairs, baseline_pairs = (
            set().union(*point_modules),
            get_gene_pairs(point_modules),
            get_gene_pairs(baseline_modules),
        )
        assert row.gene_change == len(genes.difference(*baseline_modules)) / len(genes)
        assert row.module_agreement == len(pairs & baseline_pairs) / len(pairs | baseline_pairs)


def test_variance_fractions_are_sobol_indices(tables):
    points = tables["points"].query("randomization == 'none' and cohort == 'all'")
    points = points.merge(tables["stability"][["point", "gene_change", "module_agreement"]])
    axes = {"min_confidence", "beta", "k_total"}
    indices = tables["sensitivity"].query("cohort == 'all'")
    assert set(indices.parameter) == axes and {"dmss", "gene_change"} <= set(indices.output)
    for row in indices.itertuples():
        variance = points[row.output].var(ddof=0)
        assert row.first_order == pytest.approx(points.groupby(row.parameter)[row.output].mean().var(ddof=0) / variance)
        conditional_means = points.groupby(list(axes - {row.parameter}))[row.output].mean()
        assert row.total == pytest.approx(1 - conditional_means.var(ddof=0) / variance)


def test_genes_rank_by_the_k_total_at_which_they_enter(tables):
    module_genes = (
        tables["modules"].query("cohort == 'all'").assign(gene=lambda table: table.genes.str.split()).explode("gene")
    )
    observed = module_genes.query("randomization == 'none'")
    entries = (
        observed.pivot_table("k_total", "gene", ["min_confidence", "beta"], aggfunc="min").fillna(160).mean(axis=1)
    )
    genes = tables["genes"].query("cohort == 'all'").set_index("gene")
    assert genes.mean_k_total.to_dict() == pytest.approx(entries.to_dict())
    ranked = genes.sort_values(["mean_k_total", "frequency", "gene"], ascending=[True, False, True])
    assert list(ranked.consensus_rank) == list(range(1, len(genes) + 1))
    assert genes.point_share.to_dict() == (observed.groupby("gene").size() / 18).to_dict()
    assert genes.network_share.to_dict() == (observed.groupby("gene").min_confidence.nunique() / 2).to_dict()
    for name, replicate_count in (("bootstrap", 5), ("fixed_margins", 19)):
        counts = (
            module_genes.query(f"{BASELINE} and k_total == 100 and randomization == '{name}'").groupby("gene").size()
        )
        assert (
            genes[f"{name}_share"].to_dict() == (counts.reindex(genes.index, fill_value=0) / replicate_count).to_dict()
        )
    for module in tables["consensus_modules"].query("cohort == 'all' and k_total == 100").itertuples():
        assert set(genes.index[genes.consensus_module == module.module]) == set(module.genes.split())


def test_support_is_the_fraction_of_resamples_with_a_similar_module(tables):
    support = tables["support"].query(BASELINE)
    assert len(support) > 5
    for row in support.itertuples():
        point_genes = get_gene_sets(tables["modules"], row.point)[int(row.module) - 1]
        points = tables["points"].query(f"randomization == 'bootstrap' and observed_point == {row.point}").point
        best_jaccards = [
            max(len(point_genes & other) / len(point_genes | other) for other in get_gene_sets(tables["modules"], p))
            for p in points
        ]
        assert row.support == np.mean([jaccard >= 0.5 for jaccard in best_jaccards])
        assert row.mean_jaccard == pytest.approx(np.mean(best_jaccards))


def test_the_summary_reports_significance_and_sensitivity(directory):
    summary = (directory / "summary.txt").read_text()
    assert "19 replicates; the smallest possible p is 0.05" in summary
    assert "matters most" in summary
    for verdict in summary.split("  Against ")[1:]:
        assert ("than chance" in verdict) == verdict.startswith("stratified_permutation")
        assert ("followed mutation burden" in verdict) == verdict.startswith("fixed_margins")
    assert "too few replicates for any p to reach 0.05" in summary


def test_a_degenerate_cut_gets_no_verdict(directory, tmp_path):
    inputs = ("--mutations", directory / "mutations.tsv", "--network", directory / "network.tsv")
    results = tmp_path / "results.h5"
    summary = run_driversweep("run", *inputs, "--k-total", 1000, "--replicates", 19, "-o", results).stdout
    assert "This cut is degenerate: at delta 0" in summary and "than chance" not in summary
    assert set(export_frame(results, "significance").degenerate) == {1}


def test_results_of_format_1_can_be_tested_with_stratified_permutation(tmp_path):
    stored = shutil.copytree(Path(__file__).parent / "format_1", tmp_path / "stored")
    tests = []
    for name in ("results.h5", "new.h5"):
        run_driversweep("run", stored / "sweep.toml", "--replicates", 5, "-o", stored / name)
        significance = export_frame(stored / name, "significance").query("statistic == 'stratified_exclusivity'")
        tests.append(significance[["module", "observed", "p", "p_grid"]].values.tolist())
    assert tests[0] and tests[0] == tests[1]


def test_adding_replicates_preserves_earlier_replicates(directory, tables):
    run_driversweep(
        "run", directory / "study.toml", "--set", "replicates.fixed_margins=3", "-o", directory / "fewer.h5"
    )
    reduced_scores, full_scores = (
        points.query("randomization == 'fixed_margins' and replicate <= 3").dmss.tolist()
        for points in (export_frame(directory / "fewer.h5", "points"), tables["points"])
    )
    assert reduced_scores == full_scores and len(reduced_scores) == 3 * 54


def test_the_simulated_sweep_recovers_the_planted_modules_and_pairs(tmp_path):
    run_driversweep("simulate", "-o", tmp_path)
    results = tmp_path / "results.h5"
    run_driversweep("run", tmp_path / "sweep.toml", "-o", results)
    tests = export_frame(results, "significance").query("p <= 0.05")
    modules = export_frame(results, "modules").merge(tests[["point", "module"]].dropna())
    modules = modules.query("beta == 0.4 and theta == 0.7 and k_total == 100")
    pairs = export_frame(results, "pairs").merge(tests[["point", "rank"]].dropna()).query("alpha == 12 and beta == 0.3")
    for planted in parse_tsv((tmp_path / "truth.tsv").read_text()):
        candidates = modules if planted["kind"] == "module" else pairs
        assert any(set(planted["genes"].split()) <= set(genes.split()) for genes in candidates.genes)


def test_simulate_does_not_overwrite_modified_files_by_default(tmp_path):
    run_driversweep("simulate", "-o", tmp_path)
    run_driversweep("simulate", "-o", tmp_path)
    (tmp_path / "mutations.tsv").write_text("mine")
    assert "--overwrite" in run_driversweep("simulate", "-o", tmp_path, expected_status=2).stderr
    assert (tmp_path / "mutations.tsv").read_text() == "mine"
    run_driversweep("simulate", "-o", tmp_path, "--overwrite", "--modules", 0, "--pairs", 0)
    assert parse_tsv((tmp_path / "truth.tsv").read_text()) == []


NETWORKS = {
    "hint": 'edges = "networks/hint_edge_file.txt"\nindex = "networks/hint_index_file.txt"',
    "intact": 'edges = "networks/intact_edge_file.txt"\nindex = "networks/intact_index_file.txt"',
    "irefindex": 'edges = "networks/irefindex9_edge_list"\nindex = "networks/irefindex9_index_gene"',
}
COSMIC = "genesets/Census_allTue_May_23_12-08-15_2017.tsv"


def run_pan_cancer(data_root, directory, networks, method_settings):
    sections = "".join(f"[networks.{name}]\n{NETWORKS[name]}\n" for name in networks)
    (directory / "sweep.toml").write_text(
        '[cohort]\nmutations = ["pan12/src_snvs.tsv", "pan12/src_cnas.tsv"]\ngenes = "pan12/pan12gene2freq.txt"\n'
        f'{sections}[references]\ncosmic = "{COSMIC}"\n[mexcowalk]\n{method_settings}'
    )
    run_driversweep("run", directory / "sweep.toml", "--data-dir", data_root / "data", "-o", directory / "results.h5")
    return directory / "results.h5"


def test_results_depend_on_frequencies_more_than_beta_on_the_papers_data(data_root, tmp_path):
    method_settings = "beta = [0.2, 0.3, 0.4, 0.5, 0.6, 0.7]\nk_total = [100, 500]\n[replicates]\nfrequency_shuffle = 1"
    results = run_pan_cancer(data_root, tmp_path, ["hint"], method_settings)
    changes = export_frame(results, "stability").groupby("beta").gene_change.max()
    assert changes.max() <= 0.1 and changes.idxmax() == 0.2
    for test in export_table(results, "significance", statistic="cosmic_hits", k_total=100):
        assert float(test["null_mean"]) < float(test["observed"]) / 2


def test_the_consensus_of_three_networks_holds_more_known_genes(data_root, tmp_path):
    results = run_pan_cancer(data_root, tmp_path, NETWORKS, "k_total = { from = 100, to = 2500, step = 100 }")
    intact = export_frame(results, "stability").merge(export_frame(results, "points")[["point", "genes"]])
    assert intact.query("network == 'intact' and k_total == 100").eval("gene_change * genes").round().item() == 55
    known_genes = set(pd.read_csv(data_root / "data" / COSMIC, sep="\t")["Gene Symbol"].str.upper())
    ranked = [row["gene"] in known_genes for row in export_table(results, "genes")]
    assert [sum(ranked[:top_count]) for top_count in (100, 500, 1000, 2500)] == [54, 156, 220, 336]


def test_egfr_is_exclusive_with_met_and_erbb2_in_lung_cancer(data_root, tmp_path):
    with tarfile.open(data_root / "data/formats/cbioportal_lung_msk_2017.tar.gz") as archive:
        archive.extractall(tmp_path)
    network = data_root / "data/networks"
    results = tmp_path / "results.h5"
    run_driversweep(
        *("run", "--mutations", tmp_path / "lung_msk_2017", "--method", "mexcowalk", "--replicates", 99, "-o", results),
        *("--network", network / "hint_edge_file.txt", "--index", network / "hint_index_file.txt"),
    )
    significant = export_frame(results, "significance").query("statistic == 'stratified_exclusivity' and p <= 0.05")
    genes = export_frame(results, "modules").merge(significant.module).exclusive_genes
    assert "EGFR ERBB2 MET" in set(genes)
