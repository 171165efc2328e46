"""Every method on degenerate cohorts and grids."""

import pytest
from program import run_driversweep, export_table

INPUTS = """
[cohort]
mutations = "mutations.tsv"
{cohort}
[networks.simulated]
edges = "network.tsv"
{network}
"""
ALL_METHODS = """
[references]
known = "known_genes.txt"
[mexcowalk]
theta = [0.7, 1]
k_total = [2, 30]
[hotnet2]
permutations = 3
[hierarchical_hotnet]
permutations = 3
[memcover]
permutations = 100
ties = "random"
[cdpminer]
pathways = "pathways.gmt"
starts = 2
epochs = 3
dimensions = 4
[replicates]
frequency_shuffle = 1
fixed_margins = 2
relabel_genes = 1
rewire_network = 1
bootstrap = 1
drop_edges = 1
"""


@pytest.fixture
def directory(tmp_path):
    sizes = ("--samples", 60, "--genes", 150, "--cancer-types", 2, "--modules", 2, "--pairs", 1)
    run_driversweep("simulate", "-o", tmp_path, *sizes)
    return tmp_path


def run_sweep(directory, name, methods, cohort="", network="", ranks=None):
    """Returns the path of the results file and the terminal summary."""
    sweep, results = directory / f"{name}.toml", directory / f"{name}.h5"
    sweep.write_text(INPUTS.format(cohort=cohort, network=network) + methods)
    return results, run_driversweep("run", sweep, "-o", results, ranks=ranks).stdout


def write_cancer_types(directory, get_cancer_type):
    samples = [line.split()[0] for line in (directory / "mutations.tsv").read_text().splitlines()]
    lines = [f"{sample}\t{get_cancer_type(index)}\n" for index, sample in enumerate(samples)]
    (directory / "types.tsv").write_text("sample\tcancer_type\n" + "".join(lines))
    return 'cancer_types = "types.tsv"\n'


def test_no_method_depends_on_the_other_tasks_or_on_their_genes(directory):
    cohort = write_cancer_types(directory, lambda index: ["LONE", "TWO", "TWO"][index] if index < 3 else "REST")
    cohort += 'by = "cancer_type"\nsurvival = "survival.tsv"\nexpression = "expression.tsv"'
    edges = (directory / "network.tsv").read_text()
    (directory / "wider.tsv").write_text(edges + "".join(f"G{gene:03}\tG{gene:03}B\t0.5\n" for gene in range(1, 100)))
    single_network_results, _ = run_sweep(directory, "alone", ALL_METHODS, cohort)
    two_network_results, _ = run_sweep(
        directory, "beside", ALL_METHODS, cohort, '[networks.wider]\nedges = "wider.tsv"', ranks=2
    )

    def export_cells(results, table):
        rows = export_table(results, table, network="simulated")
        return [{name: row[name] for name in row if name not in ("point", "observed_point", "p_grid")} for row in rows]

    for table in ("points", "modules", "pairs", "survival", "significance", "support"):
        assert export_cells(single_network_results, table) == export_cells(two_network_results, table) != []


def test_replicates_that_cannot_differ_from_the_cohort_give_p_one(directory):
    cohort = write_cancer_types(directory, lambda index: f"T{index}")
    methods = "[mexcowalk]\nk_total = [20, 50, 100]\n[memcover]\npermutations = 100\nf = 1\nk_total = 20\n"
    methods += "[replicates]\nfixed_margins = 19"
    results, summary = run_sweep(directory, "fixed", methods, cohort)
    assert {(test["p"], test["p_grid"]) for test in export_table(results, "significance")} == {("1", "1")}
    assert "no module is significant at any of the 3 points" in summary


@pytest.mark.parametrize("threshold, axis", [("", "theta"), ("f = 0.03", "threshold")])
def test_f_derived_from_theta_is_not_a_swept_parameter(directory, threshold, axis):
    methods = f"[memcover]\npermutations = 100\ntheta = [2, 40]\n{threshold}\nk_total = [20, 40]"
    results, summary = run_sweep(directory, "memcover", methods, network="min_confidence = [0.3, 0.6]")
    points = export_table(results, "points")
    baselines = [points[int(row["baseline_point"])] for row in export_table(results, "stability")]
    assert {(point["min_confidence"], point["theta"]) for point in baselines} == {("0.3", "40")}
    assert {row["parameter"] for row in export_table(results, "sensitivity")} == {"min_confidence", axis, "k_total"}
    assert f"{axis} 0%." not in summary


@pytest.mark.parametrize("method, table", [("hotnet2", "hotnet2_tests"), ("hierarchical_hotnet", "points")])
def test_hotnets_shuffle_heat_within_an_inferred_panel(tmp_path, method, table):
    run_driversweep("simulate", "-o", tmp_path, "--samples", 400, "--genes", 150)
    with (tmp_path / "network.tsv").open("a") as network:
        network.writelines(f"G{1 + gene % 150:03}\tUNSEQUENCED{gene}\t0.9\n" for gene in range(1100))
    altered_genes = {
        gene for line in (tmp_path / "mutations.tsv").read_text().splitlines() for gene in line.split()[1:]
    }
    (tmp_path / "panel.txt").write_text("\n".join(sorted(altered_genes)))
    methods = f"[{method}]\npermutations = 5"
    inferred_results, _ = run_sweep(tmp_path, "unnamed", methods)
    panel_results, _ = run_sweep(tmp_path, "named", methods, 'genes = "panel.txt"')
    assert export_table(inferred_results, table) == export_table(panel_results, table)
