"""The summary of a run that adds to existing results."""

from program import export_table, run_driversweep


def get_findings(summary):
    """The first line and the table of modules; the second line counts the points of the whole file."""
    lines = summary.splitlines()
    return [lines[0], lines[1].split(" (")[0].rstrip("."), *(line for line in lines[2:] if line[:8].strip().isdigit())]


def test_the_summary_shows_the_requested_point(small_study):
    run_arguments = small_study.write_sweep("[mexcowalk]\n[memcover]\n", replicates=19)
    run_driversweep(*run_arguments)
    flags = ["--method", "mexcowalk", "--beta", 0.1, "--k-total", 12]
    expected = run_driversweep(*run_arguments[:-1], small_study.directory / "alone.h5", *flags).stdout
    for _ in ("computed", "already stored"):
        actual = run_driversweep(*run_arguments, *flags).stdout
        assert "beta 0.1," in actual and "k_total 12," in actual and "MEMCover" not in actual
        assert len(get_findings(actual)) > 2 and get_findings(actual) == get_findings(expected)
    (point,) = export_table(small_study.results, "points", beta=0.1, replicate=0)
    assert f"modules --where point={point['point']}\n" in actual
