"""HotNet2 and Hierarchical HotNet, end to end."""

from collections import Counter

import pytest
from program import run_driversweep, export_table, get_paper_flags, parse_tsv


def test_hotnet2_matches_the_dense_reference(data_root, tmp_path):
    results = tmp_path / "results.h5"
    cuts = ",".join(map(str, range(100, 2501, 100)))
    run_driversweep("run", *get_paper_flags(data_root), "--method", "hotnet2", "--k-total", cuts, "-o", results)
    actual, expected = export_table(results, "modules"), parse_tsv(
        (data_root / "expected/hotnet2_hint.tsv").read_text()
    )
    assert [(row["k_total"], row["genes"]) for row in actual] == [(row["k_total"], row["genes"]) for row in expected]
    assert [float(row["delta"]) for row in actual] == pytest.approx([float(row["delta"]) for row in expected], rel=1e-8)


def test_hierarchical_hotnet_matches_the_dense_reference(data_root, tmp_path):
    results = tmp_path / "results.h5"
    expected = parse_tsv((data_root / "expected/hierarchical_hotnet_hint.tsv").read_text())
    cuts = ",".join(row["delta"] for row in expected)
    flags = ["--method", "hierarchical_hotnet", "--beta", 0.4, "--delta", cuts]
    run_driversweep("run", *get_paper_flags(data_root), *flags, "-o", results)
    modules = export_table(results, "modules")
    for row in expected:
        sizes = [int(module["size"]) for module in modules if float(module["delta"]) == float(row["delta"])]
        actual = [max(sizes, default=1), len(sizes), sum(sizes)]
        assert actual == [int(row[name]) for name in ("largest", "clusters", "genes")]


def test_hierarchical_hotnet_chooses_the_published_beta(data_root, tmp_path):
    results = tmp_path / "results.h5"
    inputs = get_paper_flags(data_root, "hint_index_case_kept.txt")
    flags = [
        "--method",
        "hierarchical_hotnet",
        "--delta",
        0.0002101,
        "--set",
        "hierarchical_hotnet.min_module_size=[2,3]",
    ]
    run_driversweep("run", *inputs, *flags, "-o", results)
    assert [(row["beta"], row["genes"]) for row in export_table(results, "points")] == [
        ("0.43", "806"),
        ("0.43", "554"),
    ]


@pytest.mark.parametrize("method", ["hotnet2", "hierarchical_hotnet"])
def test_permutations_and_consensus_do_not_depend_on_ranks(method, tmp_path):
    run_driversweep("simulate", "-o", tmp_path, "--genes", 300, "--samples", 200)
    sweep = tmp_path / "hotnet.toml"
    sweep.write_text(
        '[cohort]\nmutations = "mutations.tsv"\n[networks.simulated]\nedges = "network.tsv"\n'
        f"min_confidence = [0, 0.3]\n[{method}]\npermutations = 10\n[replicates]\nrelabel_genes = 2\n"
    )
    tables = []
    for ranks in (None, 2):
        results = tmp_path / f"{ranks}.h5"
        run_driversweep("run", sweep, "-o", results, ranks=ranks)
        tables.append({name: export_table(results, name) for name in ("points", "modules", "network_consensus")})
    assert tables[0] == tables[1]
    assert {row["networks"] for row in tables[0]["network_consensus"]} == {"2"}


def test_hotnet2_accepts_one_exceedance_in_100_shuffles(small_study):
    def choose_threshold(tests, max_exceedance_count):
        counts = Counter()
        for test in tests:
            counts[float(test["threshold"])] += round(101 * float(test["p"])) - 1 <= max_exceedance_count
        return min(counts, key=lambda threshold: (-counts[threshold], threshold))

    for seed in range(1, 30):
        run_driversweep(*small_study.write_sweep("[hotnet2]\n"), "--seed", seed, "--overwrite")
        tests = export_table(small_study.results, "hotnet2_tests")
        assert float(tests[0]["delta"]) == choose_threshold(tests, 1)
        if choose_threshold(tests, 0) != choose_threshold(tests, 1):
            return
    pytest.fail("no seed distinguishes the two criteria")
