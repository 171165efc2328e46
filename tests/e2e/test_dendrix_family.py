"""Dendrix, MDPFinder, Multi-Dendrix, CoMDP, MCSS and CDPathway, from input files to exported tables."""

import itertools
import random
import re
import statistics

import numpy as np
import pytest
from program import export_table, parse_tsv, run_driversweep

SET_METHODS = ["dendrix", "mdpfinder", "multi_dendrix", "comdp", "mcss"]


def write_cohort(path, samples_by_alteration, sample_count):
    lines = [
        [f"S{sample:03}", *(name for name, samples in samples_by_alteration.items() if sample in samples)]
        for sample in range(sample_count)
    ]
    path.write_text("".join("\t".join(line) + "\n" for line in lines))
    return path


def draw_passengers(count, sample_count, sample_size):
    generator = random.Random(1)
    return {f"G{index:02}": set(generator.sample(range(sample_count), sample_size)) for index in range(count)}


def run_method(method, mutations, *flags):
    results = mutations.with_name("results.h5")
    flags = ["--mutations", mutations, "--method", *method.split(), *flags, "-o", results, "--overwrite"]
    return results, run_driversweep("run", *flags)


@pytest.fixture
def planted_cohort(tmp_path):
    """PTEN, its deletion and one amplicon of two genes are mutually exclusive."""
    planted = {"PTEN": range(40), "PTEN(D)": range(40, 70), "AVIL(A)": range(70, 95), "CDK4(A)": range(70, 95)}
    return write_cohort(tmp_path / "cohort.tsv", planted | draw_passengers(30, 100, 12), 100)


def test_optimal_weights_match_the_integer_programs(data_root, tmp_path):
    for row in parse_tsv((data_root / "expected/dendrix.tsv").read_text()):
        flags = ["--set-size", row["set_size"], "--identical-alterations", "merge", "keep"]
        if row["method"] == "multi_dendrix":
            flags += ["--min-set-size", row["min_set_size"], "--set-count", row["set_count"]]
        methods = ["dendrix", "mdpfinder"] if row["method"] == "dendrix" else [row["method"]]
        results = tmp_path / "results.h5"
        mutations = data_root / "data/dendrix" / row["file"]
        run_driversweep("run", "--mutations", mutations, "--method", *methods, *flags, "-o", results, "--overwrite")
        modules = export_table(results, "modules")
        assert {module["method"] for module in modules} == set(methods)
        # That optimum of CoMDP has CDK4 on one side and CENTG1, which is altered in the same samples, on the other.
        splits_amplicon = (row["method"], row["gene_sets"]) == ("comdp", "CDK4,CDKN2A;CENTG1,MTAP")
        for module in modules:
            is_lower = splits_amplicon and module["identical_alterations"] == "merge"
            assert (float(module["objective"]), module["gap"]) == (float(row["weight"]) - 2 * is_lower, "0"), row


def test_the_largest_published_setting_of_multi_dendrix_is_proven(data_root, tmp_path):
    flags = ["--method", "multi_dendrix", "--set-count", 4, "--min-set-size", 3, "--set-size", 5]
    mutations = data_root / "data/dendrix/multi_dendrix_brca.tsv"
    run_driversweep("run", "--mutations", mutations, *flags, "-o", tmp_path / "results.h5")
    modules = export_table(tmp_path / "results.h5", "modules")
    assert [module["gap"] for module in modules] == ["0"] * 4
    assert sum(float(module["weight"]) for module in modules) == 912


def test_candidates_are_alterations_and_identical_ones_merge(planted_cohort):
    results, process = run_method("dendrix mdpfinder mcss", planted_cohort)
    for module in export_table(results, "modules"):
        assert module["alterations"].startswith("PTEN PTEN_DEL AVIL_AMP/CDK4_AMP")
        assert (module["weight"], module["gap"]) == ("95", "" if module["method"] == "mcss" else "0")
    assert re.search(r"95 +optimal +PTEN PTEN_DEL AVIL_AMP/CDK4_AMP", process.stdout)
    assert {point["genes"] for point in export_table(results, "points")} == {"3"}
    assert export_table(results, "sampled_sets")[0]["alterations"] == "AVIL_AMP/CDK4_AMP PTEN PTEN_DEL"


def test_every_method_is_tested_against_the_null_models(planted_cohort):
    replicates = ["--replicates", "stratified_permutation=19", "fixed_margins=2", "bootstrap=2"]
    results, _ = run_method(" ".join(SET_METHODS), planted_cohort, *replicates, "--starts", 10)
    tests = export_table(results, "significance", null_model="stratified_permutation", statistic="objective")
    p_values = {test["method"]: float(test["p"]) for test in tests}
    assert set(p_values) == set(SET_METHODS) == {row["method"] for row in export_table(results, "support")}
    assert p_values["dendrix"] == p_values["mdpfinder"] == 0.05


def test_rounds_use_distinct_alterations_until_none_remain(planted_cohort):
    results, _ = run_method("mdpfinder", planted_cohort, "--rounds", 20)
    modules = export_table(results, "modules")
    alterations = [name for module in modules for name in module["alterations"].split()]
    assert len(alterations) == len(set(alterations)) == 33
    assert [module["pair"] for module in modules[:4]] == ["1", "1", "2", "2"]
    assert "Round 12 of 20 found no set" in export_table(results, "notes")[0]["note"]


def test_a_search_at_its_work_limit_is_not_called_optimal(planted_cohort):
    results, process = run_method("multi_dendrix comdp", planted_cohort, "--set-size", 6, "--work-limit", 10)
    assert all(float(module["gap"]) > 0 for module in export_table(results, "modules"))
    assert " optimal  " not in process.stdout and "not proven optimal" in process.stdout + process.stderr


def test_mdpfinder_with_expression_matches_exhaustive_search(tmp_path):
    genes = draw_passengers(12, 40, 8)
    genes["ALL"] = set(range(40))  # Excluded by --genes.
    cohort = write_cohort(tmp_path / "cohort.tsv", genes, 40)
    del genes["ALL"]
    (tmp_path / "genes.txt").write_text("\n".join(genes))
    generator = random.Random(2)
    expression = {gene: [generator.randrange(100) for _ in range(6)] for gene in list(genes)[1:]}
    rows = [["gene", *(f"S{sample:03}" for sample in range(6))], *([gene, *row] for gene, row in expression.items())]
    (tmp_path / "expression.tsv").write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))

    def compute_objective(members):
        pairs = itertools.combinations([expression[gene] for gene in members if gene in expression], 2)
        correlation = sum(abs(statistics.correlation(*pair)) for pair in pairs) / 3
        return 2 * len(set().union(*(genes[gene] for gene in members))) - 24 + 20 * correlation

    flags = ["--expression", tmp_path / "expression.tsv", "--genes", tmp_path / "genes.txt", "--lambda", 20]
    [module] = export_table(run_method("mdpfinder", cohort, *flags)[0], "modules")
    expected = max(itertools.combinations(genes, 3), key=compute_objective)
    assert set(module["alterations"].split()) == set(expected)
    assert (float(module["objective"]), module["gap"]) == (pytest.approx(compute_objective(expected)), "0")


def test_a_swept_set_size_leaves_the_sizes_of_enriched_sets(planted_cohort):
    library = planted_cohort.with_name("library.gmt")
    library.write_text("PI3K\tdescription\tPTEN\tG01\tG02\tG03\tG04\tG05\tG06\n")
    results, _ = run_method("mdpfinder", planted_cohort, "--set-size", 2, 3, "--gene-sets", library)
    flags = ["--method", "mdpfinder", "--set-size", 2, 3, 4, "--gene-sets", library]
    run_driversweep("run", "--mutations", planted_cohort, *flags, "-o", results)
    sizes = [(row["parameter_set_size"], row["set_size"]) for row in export_table(results, "enrichment")]
    assert sizes == [("2", "7"), ("3", "7"), ("4", "7")]


@pytest.fixture
def pathway_study(tmp_path):
    """Eight pathways of four genes. P0 and P1 are altered in the same samples, and P2 is dominated by one gene."""
    genes = draw_passengers(32, 200, 8)
    genes |= {f"G{index:02}": set(range(index * 15, index * 15 + 15)) for index in range(4)}
    genes |= {f"G{index + 4:02}": set(range(index, 60, 4)) for index in range(4)}
    genes |= {"G08": set(range(20, 200)), "G09": {0}, "G10": {1}, "G11": {2}}
    write_cohort(tmp_path / "cohort.tsv", genes, 200)
    names = list(genes)
    pathways = [names[start:][:4] for start in range(0, 32, 4)]
    links = [(0, 1), (2, 3), (4, 5), (6, 7), (1, 4), (3, 6)]
    targets = [(mirna, gene) for mirna in range(3) for gene in range(mirna, 32, 5)]
    files = {
        "pathways.gmt": [[f"P{index}", "description", *members] for index, members in enumerate(pathways)],
        "links.tsv": [[f"P{a}", f"P{b}"] for a, b in links],
        "network.tsv": zip(names, names[1:]),
        "targets.tsv": [[f"hsa-mir-{mirna + 1}", names[gene]] for mirna, gene in targets],
    }
    for name, rows in files.items():
        (tmp_path / name).write_text("".join("\t".join(row) + "\n" for row in rows))
    (tmp_path / "sweep.toml").write_text(
        'cohort.mutations = "cohort.tsv"\nnetworks.chain.edges = "network.tsv"\n[cdpathway]\n'
        'pathways = "pathways.gmt"\npathway_network = "links.tsv"\nmirna_gene = "targets.tsv"\npairs = 4\n'
    )
    return np.array([[sample in genes[name] for sample in range(200)] for name in names], float), links, targets


def test_cdpathway_matches_its_dense_formulas(pathway_study, tmp_path):
    matrix, links, targets = pathway_study
    frequency = (matrix / np.maximum(matrix.sum(axis=0), 1)).sum(axis=1)
    weighted = np.kron(np.eye(8), np.ones(4)) * frequency / frequency.max()
    network, regulation = np.zeros((8, 8)), np.zeros((3, 32))
    network[tuple(zip(*links))] = regulation[tuple(zip(*targets))] = 1
    network += network.T
    blocks = np.hstack([block / np.linalg.norm(block) for block in (weighted, weighted @ regulation.T, network)])
    vectors = np.linalg.svd(blocks)[0][:, :3]
    pairs = list(itertools.combinations(range(8), 2))
    link = (vectors @ vectors.T @ network @ vectors @ vectors.T)[tuple(zip(*pairs))]
    driver = np.array([weighted[a].sum() + weighted[b].sum() for a, b in pairs])
    weights = (link - link.min()) / np.ptp(link) + 0.5 * (driver - driver.min()) / np.ptp(driver)
    expected = {}
    for weight, pair in sorted(zip(weights, pairs), reverse=True):
        if all(f"P{pathway}" not in chosen for chosen in expected for pathway in pair):
            expected[f"P{pair[0]}", f"P{pair[1]}"] = weight

    run_driversweep("run", "sweep.toml", "--dimensions", 3, "--beta", 0.5, "-o", "results.h5", cwd=tmp_path)
    rows = export_table(tmp_path / "results.h5", "pairs")
    assert {(row["pathway_a"], row["pathway_b"]): float(row["weight"]) for row in rows} == pytest.approx(expected, 1e-5)


def test_only_a_significant_pair_is_called_cooperating(pathway_study, tmp_path):
    flags = ["sweep.toml", "--set", "cdpminer.without=embedding", "--pairs", 4, "-o", "results.h5"]
    untested = run_driversweep("run", *flags, cwd=tmp_path).stdout
    assert "; cooperating" not in untested and untested.count("; untested") == 8
    assert re.search(r"P2, 91.5% of samples: G08 90.0%, .*\(almost G08 alone\)", untested)
    uncalibrated = run_driversweep("run", *flags, "--replicates", "fixed_margins=39", cwd=tmp_path).stdout
    assert "; cooperating" not in uncalibrated
    tested = run_driversweep("run", *flags, "--replicates", 39, cwd=tmp_path).stdout
    terms = r"weight \S+ = link \S+ \+ coverage \S+ \+ driver \S+"
    assert re.findall(terms + r"; cooperating \(p = 0.025\)\n +(P\d), .*\n +(P\d), ", tested) == [("P0", "P1")] * 2
    assert tested.count("; not altered together more often than chance") == 6


def test_too_many_pathways_are_rejected(pathway_study, tmp_path):
    (tmp_path / "pathways.gmt").write_text("".join(f"P{index}\tdescription\tG00\tG01\n" for index in range(4001)))
    process = run_driversweep("plan", "sweep.toml", cwd=tmp_path, expected_status=2)
    assert "4001 pathways have an altered gene, and the limit of CDPathway is 4000" in process.stderr


def test_two_methods_cannot_have_different_pathways(pathway_study, tmp_path):
    flags = ["sweep.toml", "--set", "cdpminer.pathways=links.tsv"]
    assert "all methods share" in run_driversweep("plan", *flags, cwd=tmp_path, expected_status=2).stderr
