"""Resuming a sweep: only new tasks are computed, and stored results are preserved."""

import shlex
import shutil

import pytest
from program import run_driversweep, export_table, parse_tsv
from small_study import CDPMINER, MEXCOWALK, NETWORK, assert_tables_equal, get_status, read_table, read_tables

SECOND_NETWORK = '[networks.second]\nedges = "second.tsv"\n'


def write_second_network(small_study):
    """Writes a network with new genes that sort first, so that every gene id changes."""
    lines = (small_study.directory / "network.tsv").read_text().splitlines(keepends=True)
    (small_study.directory / "second.tsv").write_text("".join(lines[:-50]) + "A1\tA2\t0.9\nA2\tA3\t0.9\n")


def test_a_complete_sweep_is_not_rewritten(small_study):
    run_arguments = small_study.write_sweep(replicates=2)
    first_run = run_driversweep(*run_arguments)
    modification_time = small_study.results.stat().st_mtime_ns
    second_run = run_driversweep(*run_arguments)
    assert "0 tasks to run; 6 already done" in second_run.stderr
    assert second_run.stdout == first_run.stdout and small_study.results.stat().st_mtime_ns == modification_time


def test_an_extended_sweep_computes_only_new_tasks(small_study):
    write_second_network(small_study)
    run_driversweep(*small_study.write_sweep(replicates=2))
    extended_cuts = MEXCOWALK.replace("[10, 20]", "[5, 10, 15, 20]")
    steps = [
        (dict(replicates=3), "2 tasks to run on 1 rank; 6 already done"),
        (dict(replicates=3, methods=extended_cuts), "8 tasks to run on 1 rank."),
        (dict(replicates=3, methods=extended_cuts, networks=SECOND_NETWORK + NETWORK), "8 tasks to run on 1 rank; 8"),
    ]
    for sweep, expected_message in steps:
        assert expected_message in run_driversweep(*small_study.write_sweep(**sweep)).stderr
        assert_tables_equal(read_tables(small_study.results), small_study.run_uninterrupted())


def test_adding_a_method_matches_a_single_run(small_study):
    hotnet = "[hotnet2]\nk_total = 10\n"
    run_driversweep(*small_study.write_sweep(hotnet, replicates=2))
    run_driversweep(*small_study.write_sweep(MEXCOWALK + hotnet, replicates=2))
    assert_tables_equal(read_tables(small_study.results), small_study.run_uninterrupted())


def test_starts_are_trained_once(small_study):
    run_driversweep(*small_study.write_sweep(CDPMINER + "starts = 2\n"))
    initial_value = read_table(small_study.results, "tasks")["seconds"][1:]
    write_second_network(small_study)
    assert (
        "1 task to run" in run_driversweep(*small_study.write_sweep(CDPMINER + "starts = 2\nalpha = [0.3, 5]\n")).stderr
    )
    assert read_table(small_study.results, "tasks")["seconds"][1:] == initial_value
    assert_tables_equal(read_tables(small_study.results), small_study.run_uninterrupted())
    run_arguments = small_study.write_sweep(
        CDPMINER + "starts = [2, 3]\nalpha = [0.3, 5]\n", networks=NETWORK + SECOND_NETWORK
    )
    assert "7 tasks to run on 2 ranks; 3 already done" in run_driversweep(*run_arguments, ranks=2).stderr
    assert_tables_equal(read_tables(small_study.results), small_study.run_uninterrupted())


def test_a_reduced_sweep_preserves_stored_results(small_study):
    write_second_network(small_study)
    full_sweep = dict(methods=MEXCOWALK + CDPMINER + "starts = 1\n", replicates=2, networks=NETWORK + SECOND_NETWORK)
    run_driversweep(*small_study.write_sweep(**full_sweep))
    expected = read_tables(small_study.results)
    stderr = run_driversweep(*small_study.write_sweep(MEXCOWALK.replace("[10, 20]", "10"))).stderr
    assert "0 tasks to run" in stderr and f"This sweep has 2 of the {len(expected['points']['point'])} points" in stderr
    assert_tables_equal(read_tables(small_study.results), expected)
    stderr = run_driversweep(*small_study.write_sweep(**full_sweep)).stderr
    assert "0 tasks to run" in stderr and "earlier runs" not in stderr
    assert_tables_equal(read_tables(small_study.results), expected)


def test_an_omitted_network_must_not_change(small_study):
    write_second_network(small_study)
    run_driversweep(*small_study.write_sweep(networks=NETWORK + SECOND_NETWORK))
    run_driversweep(*small_study.write_sweep())
    (small_study.directory / "second.tsv").write_text((small_study.directory / "network.tsv").read_text())
    stderr = run_driversweep(*small_study.write_sweep(networks=NETWORK + SECOND_NETWORK), expected_status=2).stderr
    assert "networks.second.edges has other contents" in stderr


@pytest.mark.parametrize("is_merged", [True, False])
def test_other_inputs_and_settings_are_rejected_by_name(small_study, is_merged):
    run_arguments = small_study.write_sweep(replicates=1)
    run_driversweep(*run_arguments, *([] if is_merged else ["--part", "1/2"]))
    initial_value = get_status(small_study.results)
    for flags, message in [
        (["--seed", 2], "seed was 1 and is now 2"),
        (["--set", "cohort.max_genes_per_sample=400"], "max_genes_per_sample was 500 and is now 400"),
        (["--set", "replicates.keep_modules=true"], "keep_modules was false and is now true"),
        (["--genes", small_study.directory / "known_genes.txt"], "cohort.genes was not given"),
    ]:
        assert message in run_driversweep(*run_arguments, *flags, expected_status=2).stderr
    with open(small_study.directory / "mutations.tsv", "a") as mutations:
        mutations.write("LATE\tTP53\n")
    stderr = run_driversweep(*run_arguments, expected_status=2).stderr
    assert "cohort.mutations has other contents" in stderr and "mutations.tsv" in stderr and "--overwrite" in stderr
    assert get_status(small_study.results) == initial_value
    assert "4 tasks to run on 1 rank." in run_driversweep(*run_arguments, "--overwrite").stderr


@pytest.mark.parametrize(
    "flag, name", [("--reference", "known_genes.txt"), ("--gene-sets", "gene_sets.gmt"), ("--survival", "survival.tsv")]
)
def test_a_new_input_of_the_scores_is_rejected_with_a_working_alternative(small_study, flag, name):
    run_arguments = small_study.write_sweep()
    run_driversweep(*run_arguments)
    stderr = run_driversweep(*run_arguments, flag, small_study.directory / name, expected_status=2).stderr
    assert "was not given before" in stderr and "choose another output" in stderr
    export_command, evaluate_command = (shlex.split(line) for line in stderr.splitlines()[-2:])
    (small_study.directory / export_command[-1]).write_text(run_driversweep(*export_command[1:-2]).stdout)
    scores = run_driversweep(*evaluate_command[1:-1], "sweep.toml", flag, name, cwd=small_study.directory).stdout
    assert parse_tsv(scores)[0]["genes"] == export_table(small_study.results, "points")[0]["genes"]
    assert (
        "evaluate"
        not in run_driversweep(
            *run_arguments, flag, small_study.directory / name, "--seed", 2, expected_status=2
        ).stderr
    )


def test_shards_are_never_merged_into_results_of_other_inputs(small_study):
    run_arguments = small_study.write_sweep(replicates=2)
    run_driversweep(*run_arguments, "--part", "1/2")
    run_driversweep(*small_study.write_sweep()[:-1], small_study.directory / "other.h5", "--seed", 2)
    (small_study.directory / "other.h5").rename(small_study.results)
    for arguments in (["export", small_study.results, "points"], ["status", small_study.results], run_arguments):
        stderr = run_driversweep(*arguments, expected_status=2).stderr
        assert f"{small_study.shards} holds work from other inputs" in stderr and "seed" in stderr


def test_inputs_may_move(small_study):
    run_arguments = small_study.write_sweep()
    run_driversweep(*run_arguments)
    moved_path = (small_study.directory / "mutations.tsv").rename(small_study.directory / "moved.tsv")
    assert "0 tasks to run" in run_driversweep(*run_arguments, "--mutations", moved_path).stderr


def test_failed_tasks_are_recorded_and_retried(small_study):
    run_driversweep(*small_study.write_sweep(MEXCOWALK.replace("[0.3, 0.5]", "0.3").replace("[10, 20]", "10")))
    run_arguments = small_study.write_sweep(MEXCOWALK + CDPMINER + "starts = 1\n")
    process = run_driversweep(*run_arguments, ranks=2, env={"PETSC_OPTIONS": "-ksp_max_it 1"}, expected_status=1)
    assert "2 of the tasks failed" in process.stderr and "converge" in process.stderr
    failed_tasks = [task for task in export_table(small_study.results, "tasks") if task["error"]]
    assert [(task["beta"], task["points"]) for task in failed_tasks] == [("0.3", "1"), ("0.5", "0")]
    assert get_status(small_study.results) == {"state": "failed", "done": "2", "left": "0", "failed": "2"}
    assert "each cause: driversweep export" in run_driversweep("status", small_study.results).stderr
    assert "partial" in run_driversweep("export", small_study.results, "pairs").stderr
    assert "2 of them again after a failure" in run_driversweep(*run_arguments).stderr
    assert set(read_table(small_study.results, "tasks")["error"]) == {""}
    assert_tables_equal(read_tables(small_study.results), small_study.run_uninterrupted())


def test_stale_shards_do_not_change_results(small_study):
    """Simulates a kill between the merge and shard removal, with a failed task in the shards."""
    run_arguments = small_study.write_sweep(replicates=1)
    run_driversweep(*run_arguments, "--part", "1/2", env={"PETSC_OPTIONS": "-ksp_max_it 1"}, expected_status=1)
    run_driversweep(*run_arguments, "--part", "2/3")
    stale_shards = shutil.copytree(small_study.shards, small_study.directory / "stale")
    run_driversweep(*run_arguments)
    expected = read_tables(small_study.results)
    stale_shards.rename(small_study.shards)
    assert "0 tasks to run" in run_driversweep(*run_arguments).stderr
    assert set(read_table(small_study.results, "tasks")["error"]) == {""}
    assert_tables_equal(read_tables(small_study.results), expected)
