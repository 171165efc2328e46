"""TSV, GMT and GraphML export of a results file whose names contain markup and spreadsheet formulas."""

from xml.etree import ElementTree

import h5py
import pytest

from program import run_driversweep, export_table, parse_tsv

GRAPHML = "{http://graphml.graphdrawing.org/xmlns}"
GENES = ["</SCRIPT><B>", "=1+1", "A&B"]
NETWORK = '=SUM(1) "x"'


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """One mutually exclusive triangle, which exceeds k_total = 2."""
    directory = tmp_path_factory.mktemp("export")
    (directory / "m.tsv").write_text(
        "sample\tgene\n" + "".join(f"s{index}\t{GENES[index % 3]}\n" for index in range(9))
    )
    (directory / "n.tsv").write_text("".join(f"{GENES[index]}\t{GENES[index - 1]}\t0.5\n" for index in range(3)))
    (directory / "s.toml").write_text(
        f"cohort.mutations = 'm.tsv'\nnetworks.'{NETWORK}'.edges = 'n.tsv'\n"
        "mexcowalk = { beta = [0.1, 0.30000000000000004], k_total = [2, 3] }\nreplicates.bootstrap = 2\n"
    )
    run_driversweep("run", "s.toml", "-o", "r.h5", cwd=directory)
    return directory / "r.h5"


def test_numbers_round_trip_exactly(results):
    points = export_table(results, "points")
    with h5py.File(results) as file:
        for column in ("beta", "delta", "genes"):
            assert [float(row[column]) for row in points] == list(file["points"][column])


def test_formulas_are_escaped(results):
    module = export_table(results, "modules")[0]
    assert module["network"] == "'" + NETWORK
    assert module["genes"].split() == GENES


def test_where_filters_rows(results):
    points = export_table(results, "points")
    expected = [row for row in points if row["beta"] == "0.1" and row["replicate"] == "0"]
    assert len(expected) == 2
    assert export_table(results, "points", beta="1e-1", randomization="none", network=NETWORK) == expected
    empty_export = run_driversweep("export", results, "points", "--where", "beta=0.9")
    assert empty_export.stdout.split() == list(points[0]) and "No row" in empty_export.stderr


def test_gmt_has_a_set_for_each_module(results):
    gene_sets = [
        line.split("\t")
        for line in run_driversweep("export", results, "modules", "--format", "gmt").stdout.splitlines()
    ]
    assert [line[0] for line in gene_sets] == ["mexcowalk_point1_module1", "mexcowalk_point3_module1"]
    assert gene_sets[0][2:] == ["</SCRIPT><B>", "'=1+1", "A&B"]


def test_graphml_has_the_subnetwork_of_each_point(results):
    def get_attributes(element):
        return {data.get("key"): data.text for data in element}

    process = run_driversweep("export", results, "modules", "--format", "graphml")
    (graph,) = ElementTree.fromstring(process.stdout).findall(GRAPHML + "graph")
    nodes = {node.get("id"): get_attributes(node) for node in graph.findall(GRAPHML + "node")}
    assert [node["name"] for node in nodes.values()] == GENES * 2
    assert {(node["network"], float(node["frequency"])) for node in nodes.values()} == {(NETWORK, 1 / 3)}
    edges = graph.findall(GRAPHML + "edge")
    assert len(edges) == 6
    for edge in edges:
        assert nodes[edge.get("source")]["point"] == nodes[edge.get("target")]["point"]
        assert get_attributes(edge) == {"confidence": "0.5", "within_module": "true"}
    assert "2 observed points" in process.stderr


def test_tables_are_listed_and_an_empty_one_is_explained(results):
    assert {"table": "modules", "rows": "2"} in parse_tsv(run_driversweep("export", results).stdout)
    assert "needs a method that finds pairs" in run_driversweep("export", results, "pairs").stderr


@pytest.mark.parametrize(
    "arguments, message",
    [
        (("module",), "did you mean modules?"),
        (("points", "--where", "ktotal=3"), "did you mean k_total?"),
        (("points", "--where", "beta=low"), "holds numbers"),
        (("points", "--format", "gmt"), "export modules"),
    ],
)
def test_a_bad_request_prints_no_table(results, arguments, message):
    process = run_driversweep("export", results, *arguments, expected_status=2)
    assert message in process.stderr and not process.stdout
