"""MEXCOwalk, end to end: the reference results and the solver configurations."""

import pytest
from program import run_driversweep, export_table, get_paper_flags, parse_tsv

CUTS = ",".join(map(str, range(100, 2501, 100)))


@pytest.mark.parametrize(
    "name, network, index",
    [
        ("hint", "hint_edge_file.txt", "hint_index_file.txt"),
        ("hint_case_kept", "hint_edge_file.txt", "hint_index_case_kept.txt"),
        ("intact", "intact_edge_file.txt", "intact_index_file.txt"),
    ],
)
def test_all_cuts_match_the_dense_reference(data_root, tmp_path, name, network, index):
    results = tmp_path / "results.h5"
    run_driversweep("run", *get_paper_flags(data_root, index, network), "--k-total", CUTS, "-o", results)
    actual, expected = export_table(results, "modules"), parse_tsv(
        (data_root / f"expected/mexcowalk_{name}.tsv").read_text()
    )
    assert [(row["k_total"], row["genes"]) for row in actual] == [(row["k_total"], row["genes"]) for row in expected]
    assert [float(row["delta"]) for row in actual] == pytest.approx([float(row["delta"]) for row in expected], rel=1e-8)


def test_a_reported_delta_reproduces_the_cut(data_root, tmp_path):
    run_driversweep("run", *get_paper_flags(data_root), "--k-total", 1000, "-o", tmp_path / "found.h5")
    actual = export_table(tmp_path / "found.h5", "modules")
    run_driversweep("run", *get_paper_flags(data_root), "--delta", actual[0]["delta"], "-o", tmp_path / "given.h5")
    assert [row["genes"] for row in export_table(tmp_path / "given.h5", "modules")] == [row["genes"] for row in actual]


def solve_study(small_study, *flags, **environment):
    """Returns the modules and the number of linear systems that PETSc solved."""
    run_driversweep(*small_study.write_sweep(), "--overwrite", *flags, env=environment)
    return export_table(small_study.results, "modules"), sum(
        int(task["solves"]) for task in export_table(small_study.results, "tasks")
    )


def test_screening_reduces_solves_with_identical_results(small_study):
    screened_modules, screened_solve_count = solve_study(small_study)
    unscreened_modules, unscreened_solve_count = solve_study(small_study, "--no-screen")
    assert screened_modules and screened_modules == unscreened_modules
    assert 0 < screened_solve_count < unscreened_solve_count / 5


@pytest.mark.parametrize("options", ["-pc_type jacobi", "-ksp_type preonly -pc_type cholesky", "-ksp_type gmres"])
def test_other_solvers_find_the_same_modules(small_study, options):
    expected, _ = solve_study(small_study)
    actual, _ = solve_study(small_study, PETSC_OPTIONS=options)
    assert [row["genes"] for row in actual] == [row["genes"] for row in expected]


@pytest.mark.parametrize(
    "options, message",
    [
        ("-ksp_max_it 1", "did not converge"),
        ("-ksp_rtol 1e-5", "did not converge"),
        ("-ksp_type preonly -pc_type jacobi", "did not converge"),
        ("-ksp_type nonesuch", "PETSC_OPTIONS"),
    ],
)
def test_a_failed_solve_is_an_error(small_study, options, message):
    assert (
        message in run_driversweep(*small_study.write_sweep(), env={"PETSC_OPTIONS": options}, expected_status=1).stderr
    )


def test_an_unknown_instruction_set_is_rejected(small_study):
    assert (
        "DRIVERSWEEP_ISA"
        in run_driversweep(*small_study.write_sweep(), env={"DRIVERSWEEP_ISA": "mmx"}, expected_status=2).stderr
    )


def test_a_failed_solve_names_the_file_that_set_its_options(small_study, tmp_path):
    (tmp_path / ".petscrc").write_text("-ksp_max_it 1\n")
    process = run_driversweep(*small_study.write_sweep(), env={"HOME": str(tmp_path)}, expected_status=1)
    assert f"{tmp_path}/.petscrc" in process.stderr and "PETSC_OPTIONS" not in process.stderr
