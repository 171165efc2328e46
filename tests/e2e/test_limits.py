"""Extreme settings are either fast or rejected at once."""

import re

from program import export_table, run_driversweep
from small_study import CDPMINER, NETWORK


def test_too_many_cuts_are_rejected(small_study):
    process = run_driversweep(*small_study.write_sweep(), "--k-total", "1:10001:1", expected_status=2)
    assert "10001 points in each task, and the limit is 10000" in process.stderr
    assert not small_study.results.exists()


def test_a_tiny_beta_uses_exact_solves(small_study):
    run_arguments = [*small_study.write_sweep(), "--beta", "1e-8"]
    solve_counts = []
    for flags in ([], ["--no-screen"]):
        run_driversweep(*run_arguments, "--overwrite", *flags)
        solve_counts.append(export_table(small_study.results, "tasks")[0]["solves"])
    assert solve_counts[0] == solve_counts[1]


def test_plan_extrapolates_a_very_large_count(small_study):
    """One start would take minutes."""
    sweep = small_study.write_sweep(CDPMINER.replace("epochs = 10", "epochs = 1000000"), networks=NETWORK)[1]
    assert re.search(r"cdpminer +starts .* (min|h)\n", run_driversweep("plan", sweep).stdout)
