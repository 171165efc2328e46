"""DriverWalk through the command line: the default method, its tables, and real cohorts."""

import random
import shutil

import pytest
from program import export_table, run_driversweep

HEADER = "Hugo_Symbol\tTumor_Sample_Barcode\tVariant_Classification\tHGVSp_Short\n"
NEUTRAL_CLASSES = ["Silent"] * 5 + ["Missense_Mutation"] * 13 + ["Nonsense_Mutation", "Frame_Shift_Del"]
PASSENGERS = [f"G{index}" for index in range(700)]
DRIVERS = {"ONC1", "ONC2", "TSG1", "LONE"}
NETWORKS = {
    "hint": ("hint_edge_file.txt", "hint_index_file.txt"),
    "intact": ("intact_edge_file.txt", "intact_index_file.txt"),
    "irefindex": ("irefindex9_edge_list", "irefindex9_index_gene"),
}


def draw_mutations():
    """Four drivers, a very long passenger, and the hypermutated sample S0."""
    rng = random.Random(1)
    rows = [(gene, 0, rng.choice(NEUTRAL_CLASSES), rng.randint(1, 500)) for gene in PASSENGERS * 2]
    for gene, length in {**dict.fromkeys(PASSENGERS, 500), "LONG": 20_000}.items():
        for _ in range(length // 100):
            rows.append((gene, rng.randrange(1, 120), rng.choice(NEUTRAL_CLASSES), rng.randint(1, length)))
    rows += [("ONC1", sample, "Missense_Mutation", 12) for sample in range(0, 30)]
    rows += [("ONC2", sample, "Missense_Mutation", 600) for sample in range(30, 55)]
    rows += [("TSG1", sample, "Nonsense_Mutation", 5 * sample) for sample in range(55, 80)]
    rows += [("LONE", sample, "Frame_Shift_Del", 4 * sample) for sample in range(10, 110, 5)]
    return rows


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    directory = tmp_path_factory.mktemp("driverwalk")
    rows = draw_mutations()
    lines = [f"{gene}\tS{sample}\t{variant_class}\tp.A{codon}V\n" for gene, sample, variant_class, codon in rows]
    (directory / "cohort.maf").write_text(HEADER + "".join(lines))
    pairs = [f"S{sample}\t{gene}\n" for gene, sample, variant_class, _ in rows if variant_class != "Silent"]
    (directory / "pairs.tsv").write_text("sample\tgene\n" + "".join(pairs))
    (directory / "known.txt").write_text("".join(f"{gene}\n" for gene in sorted(DRIVERS)))
    for seed, name in enumerate(("first", "second")):
        rng = random.Random(seed)
        edges = [(gene, rng.choice(PASSENGERS)) for gene in [*PASSENGERS, *PASSENGERS, "LONG", "ONC1"]]
        edges += [("ONC1", "ONC2"), ("ONC2", "TSG1"), ("ONC1", "TSG1")]
        (directory / f"{name}.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in edges))
    return directory


@pytest.fixture
def run(inputs, tmp_path):
    def run_in_inputs(*flags, mutations="cohort.maf", networks=("first.tsv",), **options):
        network_flags = [token for network in networks for token in ("--network", network)]
        output = tmp_path / "results.h5"
        return run_driversweep(
            "run", "--mutations", mutations, *network_flags, "-o", output, *flags, cwd=inputs, **options
        )

    return run_in_inputs


def get_methods(tmp_path):
    return {row["method"] for row in export_table(tmp_path / "results.h5", "points")}


def test_the_default_run_calls_the_drivers_and_keeps_hypermutated_samples(run, tmp_path):
    summary = run("--reference", "known.txt").stdout
    drivers = {row["gene"]: row for row in export_table(tmp_path / "results.h5", "drivers")}
    assert set(drivers) == DRIVERS
    assert {gene: row["module"] for gene, row in drivers.items()} == {"ONC1": "1", "ONC2": "1", "TSG1": "1", "LONE": ""}
    assert [drivers["ONC1"][column] for column in ("samples", "hotspot_codon", "hotspot_samples")] == ["30", "12", "30"]
    assert drivers["TSG1"]["truncating"] == "25"
    (point,) = export_table(tmp_path / "results.h5", "points")
    assert [point[column] for column in ("fdr", "genes", "known_hits", "known_hits_by_frequency")] == [
        "0.1",
        "4",
        "4",
        "3",
    ]
    assert {row["gene"] for row in export_table(tmp_path / "results.h5", "genes")} == DRIVERS
    assert "30 at 12" in summary
    assert "4 are in known, against 3" in summary


def test_only_driverwalk_runs_where_every_sample_is_hypermutated(run, tmp_path):
    limit = ("--max-genes-per-sample", 1)
    assert "every sample has mutations" in run(*limit, "--theta", 0.5, expected_status=2).stderr
    assert "every sample has mutations" in run(*limit, mutations="pairs.tsv", expected_status=2).stderr
    assert "120 hypermutated, which is every sample" in run(*limit).stderr
    assert {row["gene"] for row in export_table(tmp_path / "results.h5", "drivers")} == DRIVERS


@pytest.mark.parametrize(
    "flags, mutations",
    [([], "pairs.tsv"), (["--theta", 0.5], "cohort.maf"), (["--delta", 0.01], "cohort.maf")],
)
def test_mexcowalk_is_the_default_without_classes_or_with_its_flags(run, tmp_path, flags, mutations):
    summary = run(*flags, mutations=mutations).stdout
    assert get_methods(tmp_path) == {"mexcowalk"}
    assert "without 1 hypermutated sample" in summary


def test_mexcowalk_stays_the_default_for_an_output_that_holds_it(run, tmp_path):
    run("--method", "mexcowalk")
    run("--k-total", 20)
    assert get_methods(tmp_path) == {"mexcowalk"}
    run("--overwrite")
    assert get_methods(tmp_path) == {"driverwalk"}


@pytest.mark.parametrize("flags", [["--method", "driverwalk"], ["--heat", "selection"], ["--fdr", 0.2]])
def test_selection_without_variant_classes_is_rejected(run, flags):
    assert "variant classes" in run(*flags, mutations="pairs.tsv", expected_status=2).stderr


def test_without_a_network_genes_are_ranked_and_no_module_forms(run, tmp_path):
    run("--k-total", 4, networks=())
    drivers = export_table(tmp_path / "results.h5", "drivers")
    assert {(row["gene"], row["module"], row["network"]) for row in drivers} == {(gene, "", "") for gene in DRIVERS}


def test_a_short_copy_number_list_gives_calls(run, tmp_path):
    rows = [f"S{sample}\t{'AMP1' if sample < 40 else 'AMP2'}\n" for sample in range(1, 75)]
    (tmp_path / "calls.tsv").write_text("sample\tgene\n" + "".join(rows))
    run("--copy-number", tmp_path / "calls.tsv")
    assert {row["gene"] for row in export_table(tmp_path / "results.h5", "drivers")} == DRIVERS | {"AMP1", "AMP2"}


@pytest.mark.parametrize("method", ["mexcowalk", "hotnet2", "hierarchical_hotnet"])
def test_selection_heat_finds_the_driver_module(run, tmp_path, method):
    theta = ["--theta", 0] if method == "mexcowalk" else []
    run("--method", method, "--heat", "frequency,selection", "--k-total", 3, *theta)
    (module,) = export_table(tmp_path / "results.h5", "modules", heat="selection")
    assert set(module["genes"].replace(",", " ").split()) == {"ONC1", "ONC2", "TSG1"}
    (stability,) = export_table(tmp_path / "results.h5", "stability", heat="frequency")
    assert stability["baseline_point"] == stability["point"]


def test_replicates_do_not_depend_on_the_rank_count(run, tmp_path):
    names = "stratified_permutation fixed_margins frequency_shuffle relabel_genes rewire_network bootstrap drop_edges"
    flags = [token for name in names.split() for token in ("--replicates", f"{name}=3")]
    tables = []
    for ranks in (None, 3):
        run(*flags, "--keep-modules", "--overwrite", networks=("first.tsv", "second.tsv"), ranks=ranks)
        tables.append(export_table(tmp_path / "results.h5", "drivers"))
    assert tables[0] == tables[1]
    assert list(dict.fromkeys(row["network"] for row in tables[0])) == ["combined", "first", "second"]

    def get_evidence(randomization):
        rows = (row for row in tables[0] if row["randomization"] == randomization)
        return {(row["gene"], row["missense"], row["truncating"]) for row in rows}

    assert get_evidence("stratified_permutation") == get_evidence("none")
    for randomization in ("bootstrap", "relabel_genes", "frequency_shuffle"):
        assert get_evidence(randomization) != get_evidence("none")
    assert {row["bootstrap_share"] for row in export_table(tmp_path / "results.h5", "genes", gene="LONE")} == {"1"}


@pytest.mark.parametrize(
    "mutations, copy_number, expected_genes",
    [
        ("brca/BRCA_firehose.maf.gz", "brca/BRCA_cnv_binary.tsv.gz", "TP53 PIK3CA GATA3 CDH1 MAP3K1 ERBB2 MYC CCND1"),
        ("stad/STAD_firehose.maf.gz", None, "TP53 ARID1A RNF43 KRAS SMAD4"),
        ("formats/cbioportal_lung_msk_2017.tar.gz", None, "TP53 KRAS EGFR STK11 KEAP1 ALK"),
    ],
)
def test_real_cohorts_give_their_established_drivers(data_root, tmp_path, mutations, copy_number, expected_genes):
    data = data_root / "data"
    path = data / mutations
    if mutations.endswith(".tar.gz"):
        shutil.unpack_archive(path, tmp_path)
        path = tmp_path / "lung_msk_2017"
    flags = ["--copy-number", data / copy_number] if copy_number else []
    for name, (edges, index) in NETWORKS.items():
        flags += ["--network", f"{name}={data / 'networks' / edges}", "--index", data / "networks" / index]
    run_driversweep("run", "--mutations", path, *flags, "-o", tmp_path / "results.h5")
    calls = {row["gene"] for row in export_table(tmp_path / "results.h5", "drivers", network="combined")}
    assert calls >= set(expected_genes.split())
    assert calls.isdisjoint({"TTN", "MUC16", "OBSCN", "TCAP"})
    assert len(calls) < 60


def test_a_stored_combination_of_networks_is_not_reused_for_another(run):
    run(networks=("a=first.tsv", "b=second.tsv"))
    rejected = run(networks=("a=first.tsv", "b=second.tsv", "c=first.tsv"), expected_status=2)
    assert "the combined network was a + b and is now a + b + c" in rejected.stderr
