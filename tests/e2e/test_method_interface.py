"""A method without a network, registered by tests/methods/toy_program.cpp, gets every feature of the program."""

import json
import re
import subprocess
from collections import Counter
from xml.etree import ElementTree

import pytest
from program import PROGRAM, parse_tsv, run_driversweep

TOY_PROGRAM = PROGRAM.parent / "tests" / "toy_driversweep"
GRAPHML = "{http://graphml.graphdrawing.org/xmlns}"
SWEEP = """
cohort.mutations = "mutations.tsv"
toy = { toy_samples = [1, 2], toy_limit = [3, 5] }
replicates = { fixed_margins = 19, bootstrap = 4, rewire_network = 2 }
"""
# Each sample has one of the three frequent genes, so they are mutually exclusive.
FREQUENT_GENES = ["ALPHA"] * 30 + ["BETA"] * 25 + ["GAMMA"] * 20
CALLS = [
    (f"S{index}", gene)
    for index, frequent_gene in enumerate(FREQUENT_GENES)
    for gene in (frequent_gene, f"RARE{index % 11:02}", f"UNIQUE{index}")
]


def run_toy(directory, *arguments, expected_status=0):
    command_line = [TOY_PROGRAM, *map(str, arguments)]
    process = subprocess.run(command_line, cwd=directory, capture_output=True, text=True, timeout=600)
    assert process.returncode == expected_status, process.stderr
    return process


def export_toy_table(directory, table, *flags, results="results.h5"):
    return parse_tsv(run_toy(directory, "export", results, table, *flags).stdout)


def find_top_genes(gene_count):
    counts = Counter(gene for _, gene in CALLS)
    return sorted(sorted(counts, key=lambda gene: (-counts[gene], gene))[:gene_count])


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    path = tmp_path_factory.mktemp("toy")
    (path / "mutations.tsv").write_text("sample\tgene\n" + "".join(f"{sample}\t{gene}\n" for sample, gene in CALLS))
    (path / "sweep.toml").write_text(SWEEP)
    (path / "run.log").write_text(run_toy(path, "run", "sweep.toml", "-o", "results.h5").stderr)
    return path


def test_parameters_become_documented_and_validated_flags(directory):
    help_text = run_toy(directory, "run", "--help").stdout
    assert re.search(r"--toy-limit .*toy: Number of genes in the module\s+\(an integer.*default 4\)", help_text)
    flags = ["run", "--mutations", "mutations.tsv", "--method", "toy", "-o", "flags.h5"]
    assert "toy.toy_limit cannot be 1" in run_toy(directory, *flags, "--toy-limit", 1, expected_status=2).stderr
    run_toy(directory, *flags, "--toy-limit", "2:4:2")
    modules = export_toy_table(directory, "modules", results="flags.h5")
    assert [module["genes"].split() for module in modules] == [find_top_genes(2), find_top_genes(4)]


def test_a_sweep_file_runs_the_grid_without_a_network(directory):
    modules = export_toy_table(directory, "modules")
    assert [(row["method"], row["network"], row["toy_samples"], row["genes"].split()) for row in modules] == [
        ("toy", "", min_samples, find_top_genes(gene_count)) for min_samples in "12" for gene_count in (3, 5)
    ]
    assert re.search(r"^tasks +48$", run_toy(directory, "plan", "sweep.toml").stdout, re.MULTILINE)
    assert "0 tasks to run" in run_toy(directory, "run", "sweep.toml", "-o", "results.h5").stderr


def test_only_the_applicable_randomizations_run(directory):
    assert "rewire_network does not apply to Toy" in (directory / "run.log").read_text()
    point_counts = Counter(point["randomization"] for point in export_toy_table(directory, "points"))
    assert point_counts == {"none": 4, "fixed_margins": 4 * 19, "bootstrap": 4 * 4}


def test_null_models_and_resampling_assess_the_module(directory):
    filters = ["--where", "toy_samples=1", "--where", "toy_limit=3"]
    (test,) = export_toy_table(directory, "significance", *filters, "--where", "statistic=exclusivity")
    assert (test["null_model"], test["replicates"], test["p"]) == ("fixed_margins", "19", "0.05")
    (support,) = export_toy_table(directory, "support", *filters)
    assert support["support"] == "1"


def test_the_size_limit_role_ranks_the_genes(directory):
    genes = [row["gene"] for row in export_toy_table(directory, "genes")]
    assert genes[:3] == ["ALPHA", "BETA", "GAMMA"] and sorted(genes) == find_top_genes(5)


def test_modules_export_as_gmt_and_graphml(directory):
    arguments = ["export", "results.h5", "modules", "--where", "toy_samples=1", "--where", "toy_limit=3", "--format"]
    name, _, *genes = run_toy(directory, *arguments, "gmt").stdout.rstrip("\n").split("\t")
    assert (name, genes) == ("toy_point0_module1", find_top_genes(3))
    graph = ElementTree.fromstring(run_toy(directory, *arguments, "graphml").stdout)
    assert [data.text for data in graph.iter(GRAPHML + "data") if data.get("key") == "name"] == find_top_genes(3)
    assert list(graph.iter(GRAPHML + "edge")) == []


def test_the_report_has_the_method_and_its_points(directory):
    if "built without the report" in run_driversweep("report", "absent.h5", expected_status=2).stderr:
        pytest.skip("the build has no report")
    run_toy(directory, "report", "results.h5", "-o", "report.html")
    overview = json.loads(re.search(r'id="data">(.*?)</script>', (directory / "report.html").read_text())[1])
    assert overview["points"]["method"] == ["toy"] * 4
    assert overview["points"]["toy_limit"] == [3, 5, 3, 5]
    assert set(find_top_genes(5)) <= set(overview["gene_facts"]["name"])
