"""The report of a full sweep: its embedded data, and its behaviour in a browser."""

import re
import shutil
from collections import Counter
from itertools import accumulate

import pytest
from program import export_table, parse_tsv, run_driversweep
from report_pages import read_page, run_browser_test, skip_without_report, write_report

HOSTILE_GENES = ["</SCRIPT><B>", "=1+1", "<!--<SCRIPT>", "A&B\\"]
HOSTILE_TYPES = ["__proto__", "<img/src=x>"]
HOSTILE_PATHWAY = "</script><b>{{data}}"
MEXCOWALK_POINT_COUNT = 24

SWEEP = """
[cohort]
mutations = "mutations.tsv"
cancer_types = "cancer_types.tsv"
survival = "survival.tsv"
[networks."<b>net"]
edges = "network.tsv"
[networks.second]
edges = "second_network.tsv"
[references]
"best_of.all" = "known_genes.txt"
[gene_sets]
processes = "gene_sets.gmt"
[mexcowalk]
beta = [0.3, 0.4]
theta = [0.6, 0.7]
k_total = [25, 60, 100]
[cdpminer]
pathways = "pathways.gmt"
alpha = [0.3, 5]
beta = [0.3, 5]
pairs = 4
top_genes = 150
dimensions = 8
epochs = 10
starts = 2
[replicates]
stratified_permutation = 19
fixed_margins = 19
bootstrap = 3
"""


def simulate_with_hostile_names(directory):
    run_driversweep("simulate", "-o", directory, "--samples", 200, "--genes", 400)
    truth = parse_tsv((directory / "truth.tsv").read_text())
    samples = parse_tsv((directory / "cancer_types.tsv").read_text())
    new_names = dict(zip(truth[0]["genes"].split(), HOSTILE_GENES))
    new_names |= dict(zip(sorted({row["cancer_type"] for row in samples}), HOSTILE_TYPES))
    new_names[truth[1]["genes"].split()[0]] = "KMT2C"
    new_names[truth[-1]["pathway_a"]] = HOSTILE_PATHWAY
    for path in directory.iterdir():
        path.write_text(re.sub(r"[^\t\n]+", lambda cell: new_names.get(cell[0], cell[0]), path.read_text()))
    edges = (directory / "network.tsv").read_text().splitlines(keepends=True)
    del edges[5::10]
    (directory / "second_network.tsv").write_text("".join(edges))
    (directory / "sweep.toml").write_text(SWEEP)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    skip_without_report()
    directory = tmp_path_factory.mktemp("report")
    simulate_with_hostile_names(directory)
    run_driversweep("run", directory / "sweep.toml", "-o", directory / "results.h5")
    return directory / "results.h5"


@pytest.fixture(scope="module")
def page(results, tmp_path_factory):
    """Written from a copy in another directory, because a report requires only the results file."""
    results_copy = tmp_path_factory.mktemp("copy") / "results.h5"
    shutil.copy(results, results_copy)
    return write_report(results_copy)


def test_the_page_contains_the_licences_of_its_libraries(page):
    assert re.search(r"vega-lite \d.*University of Washington", page.read_text(), re.DOTALL)


def test_every_point_has_its_modules(results, page):
    overview, packs = read_page(page)
    names = dict(zip(overview["gene_facts"]["gene"], overview["gene_facts"]["name"]))
    actual_modules = [
        (str(point), " ".join(names[gene] for gene in genes))
        for point in overview["points"]["point"]
        for genes in packs[f"point {point}"].get("modules", {}).get("genes", [])
    ]
    assert actual_modules == [(row["point"], row["genes"].lstrip("'")) for row in export_table(results, "modules")]
    assert "limits" not in overview


def test_a_reference_with_punctuation_in_its_name_has_its_scores(results, page):
    expected_hits = [int(row["best_of.all_hits"]) for row in export_table(results, "points", replicate=0)]
    assert read_page(page)[0]["points"]["best_of.all_hits"] == expected_hits


def test_the_alterations_reproduce_the_coverage_of_each_module(page):
    overview, packs = read_page(page)
    row_ranges, index_deltas = packs["alterations"]["genes"], packs["alterations"]["alterations"]["step"]
    samples_by_gene = {
        gene: set(accumulate(index_deltas[first:end]))
        for gene, first, end in zip(row_ranges["gene"], row_ranges["first"], row_ranges["end"])
    }
    modules = packs["point 0"]["modules"]
    covered_counts = [len(set().union(*(samples_by_gene[gene] for gene in genes))) for genes in modules["genes"]]
    sample_count = overview["about"]["samples"][0]
    assert [count / sample_count for count in covered_counts] == pytest.approx(modules["coverage"], 1e-3)


def test_null_histograms_count_the_replicates(results, page):
    table = read_page(page)[1]["point 0"]["null_histograms"]
    all_bins = [dict(zip(table, cells)) for cells in zip(*table.values())]
    replicates = export_table(results, "points", observed_point=0, randomization="stratified_permutation")
    for column in ("dmss", "best_of.all_hits", "best_stratified_exclusivity"):
        bins = [row for row in all_bins if (row["column"], row["null_model"]) == (column, "stratified_permutation")]
        bin_centers = [row["from"] + row["width"] / 2 for row in bins for _ in range(row["replicates"])]
        expected_values = sorted(float(row[column]) for row in replicates)
        assert bin_centers == pytest.approx(expected_values, abs=0.6 * bins[0]["width"])


def test_edges_have_diffusion_weights(page):
    overview, packs = read_page(page)
    points = overview["points"]
    tasks = {task for task, method in zip(points["weights"], points["method"]) if method == "mexcowalk"}
    assert len(tasks) == 8
    assert all(len(set(packs[f"weights {task}"]["edges"]["weight"])) > 5 for task in tasks)


def test_a_size_limit_retains_the_requested_point_and_is_reported(results, page, tmp_path):
    max_size = page.stat().st_size - 80_000
    small_page = tmp_path / "small.html"
    run_driversweep("report", results, "-o", small_page, "--megabytes", max_size / 1e6, "--where", "point=0")
    overview, packs = read_page(small_page)
    assert small_page.stat().st_size <= max_size
    assert overview["points"]["featured"][0] == 1 and "point 0" in packs
    assert "only their scores" in " ".join(overview["limits"]["limit"])


def test_an_existing_report_is_overwritten_reproducibly(results, page):
    initial_content = page.read_bytes()
    run_driversweep("report", results, "-o", page)
    assert page.read_bytes() == initial_content


def test_invalid_arguments_are_rejected(results, tmp_path):
    def get_error(*arguments):
        return run_driversweep("report", results, *arguments, expected_status=2).stderr

    assert "not a report" in get_error("-o", results)
    assert "cannot be written" in get_error("-o", tmp_path / "absent" / "page.html")
    assert "a report is a web page" in get_error("-o", tmp_path / "figure.PDF")
    assert list(tmp_path.iterdir()) == []
    assert "no observed point has beta=0.9" in get_error("--where", "beta=0.9")


def test_the_page_in_firefox(page):
    run_browser_test("firefox_test.js", "firefox-esr", {"page": page})


def test_the_page_in_chromium(results, page):
    point = {"method": "mexcowalk", "network": "<b>net", "beta": 0.3, "theta": 0.7, "k_total": 25}
    tests = export_table(results, "significance", null_model="stratified_permutation", **point)
    p_by_module = {row["module"]: float(row["p"]) for row in tests}
    selection_counts = Counter(gene for row in export_table(results, "modules") for gene in row["genes"].split())
    gene = min(gene for gene, count in selection_counts.items() if count < MEXCOWALK_POINT_COUNT and gene[0] == "G")
    fixture = {
        "page": page,
        "modules": [
            [int(row["size"]), p_by_module[row["module"]]] for row in export_table(results, "modules", **point)
        ],
        "gene": gene,
        "selectionCount": f"{selection_counts[gene]} of {MEXCOWALK_POINT_COUNT}",
        "hostileGenes": HOSTILE_GENES,
        "hostileTypes": HOSTILE_TYPES,
        "hostilePathway": HOSTILE_PATHWAY,
    }
    run_browser_test("report_test.js", "chromium", fixture)
