"""The command `plot`."""

import shutil
import struct
from xml.etree import ElementTree

import pytest
from program import export_table, run_driversweep
from report_pages import skip_without_report
from small_study import MEXCOWALK, SmallStudy


@pytest.fixture(scope="module")
def results(small_inputs, tmp_path_factory):
    skip_without_report()
    if not shutil.which("node"):
        pytest.skip("requires node on PATH")
    study = SmallStudy(small_inputs, tmp_path_factory.mktemp("plot") / "study")
    run_driversweep(*study.write_sweep(MEXCOWALK.replace("theta = 0.5", "theta = [0.5, 0.95]"), replicates=19))
    return study.results


def plot_svg_text(results, *arguments):
    """Returns the text of the figure, one element per line."""
    path = results.with_name("figure.svg")
    run_driversweep("plot", results, *arguments, "-o", path)
    return "\n".join(ElementTree.parse(path).getroot().itertext())


@pytest.mark.parametrize("figure", ["oncoprint", "network"])
def test_a_module_figure_has_the_genes_point_and_p_of_the_requested_module(results, figure):
    point = {"beta": 0.5, "theta": 0.5, "k_total": 20, "module": 2}
    [module] = export_table(results, "modules", **point)
    [test] = export_table(results, "significance", **point)
    conditions = ["--where", "beta=0.5", "--where", "theta=0.5", "--where", "k_total=20"]
    text = plot_svg_text(results, figure, "--module", 2, *conditions)
    for expected in [
        *module["genes"].split(),
        "beta = 0.5",
        "k_total = 20",
        f"p (fixed_margins) = {float(test['p']):g}",
    ]:
        assert expected in text


@pytest.mark.parametrize(
    "arguments, title",
    [
        (["gene-oncoprint"], "Oncoprint of the first"),
        (["modules"], "modules as networks"),
        (["null"], "Each module"),
        (["null", "--score", "dmss", "--null-model", "fixed_margins"], "DMSS"),
        (["scores"], "Known genes (known) by genes chosen"),
        (["heat-map", "--score", "dmss", "--axes", "beta,theta"], "DMSS over β\u00a0×\u00a0θ"),
        (["variance", "--score", "genes"], "Variance: Genes"),
    ],
)
def test_each_figure_has_its_title(results, arguments, title):
    assert title in plot_svg_text(results, *arguments)


@pytest.mark.skipif(not shutil.which("rsvg-convert"), reason="requires rsvg-convert on PATH")
def test_the_extension_selects_the_format(results, tmp_path):
    run_driversweep("plot", results, "oncoprint", "-o", tmp_path / "figure.PDF")
    assert (tmp_path / "figure.PDF").read_bytes().startswith(b"%PDF-")
    run_driversweep("plot", results, "oncoprint", "--width", 480, "-o", tmp_path / "figure.png")
    signature, width = struct.unpack_from(">8s8xI", (tmp_path / "figure.png").read_bytes())
    assert (signature, width) == (b"\x89PNG\r\n\x1a\n", 5 * 300)


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["oncoprint", "-o", "figure.jpg"], "use .svg, .pdf or .png"),
        (["oncoprint", "--module", 99, "-o", "figure.svg"], "--module 99 does not exist at this point, which has"),
        (["null", "--score", "absent", "-o", "figure.svg"], "dmss"),
        (["evidence", "-o", "figure.svg"], "the table drivers"),
    ],
)
def test_an_invalid_request_is_rejected_and_writes_nothing(results, tmp_path, arguments, message):
    assert message in run_driversweep("plot", results, *arguments, cwd=tmp_path, expected_status=2).stderr
    assert list(tmp_path.iterdir()) == []


def test_a_missing_program_is_named(results, tmp_path):
    process = run_driversweep("plot", results, "modules", "-o", tmp_path / "a.svg", env={"PATH": ""}, expected_status=1)
    assert "cannot run node; install Node.js" in process.stderr
