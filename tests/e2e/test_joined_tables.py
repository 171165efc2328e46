"""The columns and tables that `export` derives: p and support of modules and pairs, and `patients`."""

from pathlib import Path
from xml.etree import ElementTree

import pytest
from program import export_table, parse_tsv, run_driversweep
from small_study import CDPMINER, MEXCOWALK, SmallStudy, read_table

GRAPHML = "{http://graphml.graphdrawing.org/xmlns}"
JOINED_COLUMNS = ["p", "p_grid", "support", "null_model", "resampling"]


@pytest.fixture(scope="module")
def results(small_inputs, tmp_path_factory):
    study = SmallStudy(small_inputs, tmp_path_factory.mktemp("joined") / "study")
    replicates = ("fixed_margins=3", "stratified_permutation=5", "bootstrap=2", "drop_edges=3")
    run_driversweep(*study.write_sweep(MEXCOWALK + CDPMINER), "--replicates", *replicates, "--keep-modules")
    return study.results


@pytest.mark.parametrize("table, number", [("modules", "module"), ("pairs", "rank")])
def test_p_and_support_follow_the_stored_columns(results, table, number):
    def index_rows(name, **where):
        return {(row["point"], row[number]): row for row in export_table(results, name, **where) if row[number]}

    tests = index_rows("significance", null_model="stratified_permutation")
    support = index_rows("support", resampling="bootstrap")
    rows = index_rows(table, replicate=0)
    assert rows.keys() == tests.keys() and rows
    for key, row in rows.items():
        assert list(row) == [*read_table(results, table), *JOINED_COLUMNS]
        expected = [tests[key]["p"], tests[key]["p_grid"], support[key]["support"], "stratified_permutation"]
        assert [row[column] for column in JOINED_COLUMNS] == [*expected, "bootstrap"]
    assert {row["p"] + row["support"] for row in export_table(results, table, replicate=1)} == {""}
    p = next(iter(rows.values()))["p"]
    assert export_table(results, table, p=p) == [row for row in rows.values() if row["p"] == p]


def test_graphml_nodes_have_the_p_of_their_module(results):
    modules = {row["module"]: row for row in export_table(results, "modules", point=0)}
    document = run_driversweep("export", results, "modules", "--where", "point=0", "--format", "graphml").stdout
    nodes = [{data.get("key"): data.text for data in node} for node in ElementTree.XML(document).iter(GRAPHML + "node")]
    assert len(nodes) == sum(int(row["size"]) for row in modules.values())
    for node in nodes:
        assert all(node[column] == modules[node["module"]][column] for column in ("p", "p_grid", "support"))


def test_patients_lists_the_altered_genes_of_each_observed_module(results):
    samples = export_table(results, "study/samples")
    expected = [
        (module["point"], module["module"], sample["sample"], gene)
        for module in export_table(results, "modules", replicate=0)
        for sample in samples
        for gene in module["genes"].split()
        if gene in sample["genes"].split()
    ]
    rows = export_table(results, "patients")
    assert [(row["point"], row["module"], row["sample"], row["gene"]) for row in rows] == expected
    gene = rows[0]["gene"]
    assert export_table(results, "patients", point=1, gene=gene) == [
        row for row in rows if (row["point"], row["gene"]) == ("1", gene)
    ]


def test_patients_has_variant_classes_and_hypermutated_samples(tmp_path):
    genes = ["KRAS", "NRAS", "BRAF"]
    calls = [(f"S{index:02}", genes[index % 3], "Missense_Mutation") for index in range(30)]
    calls += [("S00", "KRAS", "Nonsense_Mutation"), ("S00", "KRAS", "Silent"), ("S01", "KRAS", "Silent")]
    calls += [("H", gene, "Splice_Site") for gene in ("KRAS", "TTN", "MUC16")]
    header = "Tumor_Sample_Barcode\tHugo_Symbol\tVariant_Classification\n"
    (tmp_path / "cohort.maf").write_text(header + "".join("\t".join(call) + "\n" for call in calls))
    (tmp_path / "calls.tsv").write_text("S00\tKRAS(A)\nS02\tKRAS(A)\n")
    (tmp_path / "network.tsv").write_text("KRAS\tNRAS\nNRAS\tBRAF\nBRAF\tKRAS\n")
    inputs = ("--mutations", "cohort.maf", "calls.tsv", "--network", "network.tsv", "--max-genes-per-sample", 2)
    run_driversweep("run", *inputs, "--k-total", 3, "-o", "r.h5", cwd=tmp_path)
    classes = {row["sample"]: row["variant_class"] for row in export_table(tmp_path / "r.h5", "patients", gene="KRAS")}
    assert classes == dict.fromkeys((f"S{index:02}" for index in range(3, 30, 3)), "missense") | {
        "S00": "amplification missense nonsense",
        "S02": "amplification",
        "H": "splice_site",
    }


def test_every_listed_table_prints_its_row_count(results):
    row_counts = {row["table"]: int(row["rows"]) for row in parse_tsv(run_driversweep("export", results).stdout)}
    assert {"modules", "patients", "study/samples", "study/audit"} <= row_counts.keys()
    for table, row_count in row_counts.items():
        assert run_driversweep("export", results, table).stdout.count("\n") == row_count + 1, table


def test_results_of_format_1_have_the_derived_tables():
    results = Path(__file__).parent / "format_1/results.h5"
    tests = {(row["point"], row["module"]): row["p"] for row in export_table(results, "significance") if row["module"]}
    assert {(row["point"], row["module"]): row["p"] for row in export_table(results, "modules")} == tests
    assert {row["gene"] for row in export_table(results, "patients", point=0)} == {"ALPHA", "BETA", "GAMMA"}
