"""The package's functions give the program's tables, and raise its errors."""

import gc
import inspect
import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from package_checks import assert_frame_matches_tsv, assert_results_equal, assert_results_match_file
from program import ROOT, run_driversweep

import driversweep


def test_run_gives_every_table_and_the_summary_of_the_program(inputs, study, tmp_path):
    path = tmp_path / "results.h5"
    process = run_driversweep(
        *("run", "-o", path, "--mutations", study["mutations"], "--network", f"first={study['network']}"),
        *("--k-total", 10, 20, "--beta", 0.3, 0.4, "--replicates", "fixed_margins=9", "bootstrap=2", "--keep-modules"),
        *("--cancer-types", inputs / "cancer_types.tsv", "--survival", inputs / "survival.tsv", "--seed", 7),
    )
    results = driversweep.run(
        mutations=str(study["mutations"]),
        network={"first": study["network"]},
        k_total=range(10, 21, 10),
        beta=np.array([0.3, 0.4]),
        replicates={"fixed_margins": 9, "bootstrap": 2},
        keep_modules=True,
        by_cancer_type=False,
        cancer_types=inputs / "cancer_types.tsv",
        survival=inputs / "survival.tsv",
        seed=np.int64(7),
    )
    assert_results_match_file(results, path)
    assert_results_equal(driversweep.read_results(path), results)
    assert results.summary == process.stdout.partition("\nNext:")[0] == driversweep.read_results(path).summary
    assert results.summary in repr(results)
    assert "significance" in dir(results)


def test_keywords_override_a_sweep_file_and_set_reaches_any_key(inputs):
    results = driversweep.run(
        inputs / "sweep.toml",
        method="mexcowalk",
        beta=0.5,
        set={"mexcowalk.theta": [0.1, 0.2], "mexcowalk.k_total": {"from": 10, "to": 30, "step": 10}},
    )
    points = results.read_table("points", randomization="none")
    assert (set(points.beta), set(points.theta), set(points.k_total)) == ({0.5}, {0.1, 0.2}, {10, 20, 30})


def test_read_table_filters_rows_and_missing_integers_are_null(study):
    results = driversweep.run(**study | {"k_total": [10, 20, 30], "delta": 0.001})
    assert list(results.read_table("points", k_total=[10, 30]).k_total) == [10, 30]
    assert list(results.read_table("points", k_total=None).delta) == [0.001]
    assert results.points.k_total.dtype == "Int64" and results.points.k_total.isna().sum() == 1
    gene = results.modules.genes[0].split()[0]
    assert len(results.read_table("modules", genes=gene)) == sum(gene in row.split() for row in results.modules.genes)
    assert results.read_table("points", k_total=11).shape == (0, results.points.shape[1])
    assert results.pairs.empty
    with pytest.raises(AttributeError, match="modules"):
        results.moduls


def test_a_later_run_adds_points_and_leaves_earlier_objects_unchanged(study, tmp_path):
    first = driversweep.run(**study, output=tmp_path / "results.h5")
    second = driversweep.run(**study | {"k_total": 10}, output=tmp_path / "results.h5")
    assert (list(first.points.k_total), sorted(second.points.k_total)) == ([20], [10, 20])


def test_temporary_results_can_be_saved_and_reported(study, tmp_path, temporary_directory):
    with driversweep.run(**study) as results:
        assert results.path is None and list(temporary_directory.iterdir()) == []
        results.save(tmp_path / "saved.h5")
        with pytest.raises(FileExistsError):
            results.save(tmp_path / "saved.h5")
        assert_results_match_file(results, tmp_path / "saved.h5")
        if "DRIVERSWEEP_REPORT:BOOL=OFF" not in (ROOT / "build/CMakeCache.txt").read_text():
            results.write_report(tmp_path / "report.html", where={"k_total": 20})
            results.write_plot("oncoprint", tmp_path / "oncoprint.svg", module=1)
            gene = results.modules.genes[0].split()[0]
            assert gene in (tmp_path / "report.html").read_text() and gene in (tmp_path / "oncoprint.svg").read_text()
    assert list(temporary_directory.iterdir()) == []
    with pytest.raises(ValueError, match="closed"):
        results.read_table("points")


def test_evaluate_accepts_each_form_of_modules(study, tmp_path):
    modules = driversweep.run(**study).modules
    gene_sets = [genes.split() for genes in modules.genes]
    (tmp_path / "modules.txt").write_text("\n".join(modules.genes))
    flags = ("--mutations", study["mutations"], "--replicates", 19, "--table", "modules")
    expected = run_driversweep("evaluate", tmp_path / "modules.txt", *flags).stdout
    options = {"mutations": study["mutations"], "replicates": 19}
    table = driversweep.evaluate(tmp_path / "modules.txt", **options)
    assert_frame_matches_tsv(table, expected)
    assert len(table) > 1 and table.p.notna().all()
    for form in (gene_sets, modules, modules.genes, {f"set {index}": genes for index, genes in enumerate(gene_sets)}):
        pd.testing.assert_frame_equal(driversweep.evaluate(form, **options)[["genes", "p"]], table[["genes", "p"]])
    assert list(driversweep.evaluate(gene_sets[0], **options).genes) == [table.genes[0]]
    assert len(driversweep.evaluate(gene_sets, mutations=study["mutations"], table="points")) == 1
    with pytest.raises(driversweep.InputError, match="no table survival"):
        driversweep.evaluate(gene_sets, mutations=study["mutations"], table="survival")


def test_interactions_gives_the_table_of_the_program(study):
    table = driversweep.interactions(mutations=pd.read_csv(study["mutations"], sep="\t"), top_genes=10)
    assert len(table) == 45
    assert_frame_matches_tsv(
        table, run_driversweep("interactions", "--mutations", study["mutations"], "--top-genes", 10).stdout
    )
    assert len(driversweep.interactions(mutations=study["mutations"], genes=sorted(set(table.gene_a))[:3])) == 3


@pytest.mark.parametrize("command", ["run", "evaluate", "interactions"])
def test_every_flag_is_a_documented_keyword(command):
    function = getattr(driversweep, command)
    flags = set(re.findall(r"^  (?:-\w,)?--([a-z-]+)", run_driversweep(command, "--help").stdout, re.MULTILINE))
    keywords = {name.rstrip("_").replace("_", "-") for name in inspect.signature(function).parameters}
    assert keywords - {"quiet", "sweep", "modules"} == flags - {"help"}
    assert "mutations: MAFs" in function.__doc__


@pytest.mark.parametrize(
    "options, error_type, message",
    [
        ({"betta": 0.3}, TypeError, "did you mean 'beta'"),
        ({"beta": 1.5}, driversweep.InputError, r"`beta`.*1\.5"),
        ({"beta": []}, driversweep.InputError, "beta is empty"),
        ({"beta": [[0.3]]}, TypeError, "beta holds a value of type list"),
        ({"seed": [1, 2]}, driversweep.InputError, "`seed` has 2 values"),
        ({"method": "mexcowalker"}, driversweep.InputError, "mexcowalk"),
        ({"overwrite": "no"}, TypeError, "give True or False"),
        ({"mutations": "absent.maf"}, driversweep.InputError, "absent.maf"),
        ({"mutations": "absent\udcff.maf"}, driversweep.InputError, "absent"),
        ({"mutations": 5}, TypeError, "mutations is of type int"),
        ({"mutations": [("S1", "TP53")]}, TypeError, "give paths or DataFrames"),
        ({"mutations": pd.DataFrame()}, driversweep.InputError, "^<mutations>"),
        ({"network": None}, driversweep.InputError, "no network is given"),
        ({"output": "absent/results.h5"}, driversweep.InputError, "absent"),
    ],
)
def test_an_invalid_argument_raises_and_leaves_no_file(study, temporary_directory, options, error_type, message):
    with pytest.raises(error_type, match=message):
        driversweep.run(**study | options)
    assert list(temporary_directory.iterdir()) == []


def test_read_results_rejects_a_damaged_file(study, tmp_path):
    path = driversweep.run(**study, output=tmp_path / "results.h5").path
    truncated_path = shutil.copy(path, tmp_path / "truncated.h5")
    with open(truncated_path, "r+b") as file:
        file.truncate(path.stat().st_size // 2)
    for invalid_path in (truncated_path, study["mutations"], tmp_path / "absent.h5"):
        with pytest.raises(driversweep.InputError, match=invalid_path.name):
            driversweep.read_results(invalid_path)


def test_messages_go_to_sys_stderr_unless_quiet(study, capsys):
    driversweep.run(**study)
    assert capsys.readouterr() == ("", "")
    driversweep.run(**study | {"quiet": False})
    output, messages = capsys.readouterr()
    assert output == "" and "Ran 1 task" in messages


def test_runs_from_several_threads_agree_and_leak_no_descriptor(study):
    expected = driversweep.run(**study).modules
    gc.collect()
    descriptor_count = len(os.listdir("/proc/self/fd"))
    with ThreadPoolExecutor(4) as executor:
        for modules in executor.map(lambda _: driversweep.run(**study).modules, range(12)):
            pd.testing.assert_frame_equal(modules, expected)
    gc.collect()
    assert len(os.listdir("/proc/self/fd")) == descriptor_count
