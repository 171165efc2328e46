"""A DataFrame gives the same results as the file that it was read from."""

import numpy as np
import pandas as pd
import pytest
from package_checks import assert_results_equal

import driversweep


def read_frame(path, **options):
    return pd.read_csv(path, sep="\t", float_precision="round_trip", **options)


def add_awkward_columns(frame):
    notes = np.resize(np.array(["a\ttab", '"quoted" text', "two\nlines", None, "=1+1", "é"], dtype=object), len(frame))
    return frame.assign(note=notes, depth=np.resize([1.0, np.nan], len(frame)), date=pd.Timestamp("2020-01-01"))


TRANSFORMS = {
    "unchanged": lambda frame: frame,
    "shuffled": lambda frame: frame.sample(frac=1, random_state=0),
    "indexed": lambda frame: frame.set_index(frame.columns[0]),
    "indexed without dropping": lambda frame: frame.set_index(frame.columns[0], drop=False),
    "multi-indexed": lambda frame: frame.set_index(list(frame.columns[:2])),
    "row names": lambda frame: frame.rename(index=lambda row: f"row{row}"),
    "concatenated": lambda frame: pd.concat([frame[:20], frame[20:]], keys=[0, 1]),
    "categorical": lambda frame: frame.astype("category"),
    "nullable": lambda frame: frame.convert_dtypes(),
    "object": lambda frame: frame.astype(object),
    "awkward columns": add_awkward_columns,
    "awkward categoricals": lambda frame: add_awkward_columns(frame).astype("category"),
    "empty rows": lambda frame: frame.reindex(range(-2, len(frame) + 2)),
}


@pytest.mark.parametrize("transform", TRANSFORMS.values(), ids=TRANSFORMS.keys())
def test_each_layout_of_a_table_gives_the_results_of_its_file(inputs, study, transform, temporary_directory):
    paths = {name: inputs / f"{name}.tsv" for name in ("mutations", "network", "cancer_types", "survival")}
    frames = {name: transform(read_frame(path)) for name, path in paths.items()}
    assert_results_equal(driversweep.run(**study | frames), driversweep.run(**study | paths))
    assert list(temporary_directory.iterdir()) == []


@pytest.mark.parametrize(
    "transform",
    [
        lambda matrix: matrix,
        lambda matrix: matrix.T,
        lambda matrix: matrix.astype(bool),
        lambda matrix: matrix.astype("float32").rename_axis(index=None, columns=None),
        lambda matrix: matrix.astype(pd.SparseDtype("int8", 0)),
    ],
)
def test_a_matrix_gives_the_results_of_its_long_table(study, transform):
    pairs = read_frame(study["mutations"])[["sample", "gene"]].dropna().drop_duplicates()
    # The simulated names do not show which axis has the samples.
    pairs["sample"] = "TCGA-AB-0" + pairs["sample"]
    matrix = transform(pd.crosstab(pairs["gene"], pairs["sample"]))
    assert_results_equal(*(driversweep.run(**study | {"mutations": frame}) for frame in (matrix, pairs)))


def test_identifiers_that_pandas_stores_as_floats_keep_their_digits(study):
    mutations = read_frame(study["mutations"])
    mutations["sample"] = (pd.factorize(mutations["sample"])[0] + 1) * 100_000
    samples = mutations["sample"].unique()[:40]
    floats = mutations.reindex(range(len(mutations) + 1))
    assert floats["sample"].dtype == float
    results = driversweep.run(**study | {"mutations": floats, "samples": samples})
    assert_results_equal(results, driversweep.run(**study | {"mutations": mutations, "samples": map(str, samples)}))


def test_a_float32_confidence_at_the_threshold_is_kept(study):
    edges = read_frame(study["network"]).iloc[:, :2]
    frames = [edges.assign(confidence=dtype(0.7)) for dtype in (np.float32, np.float64)]
    assert_results_equal(*(driversweep.run(**study | {"network": frame}, min_confidence=0.7) for frame in frames))


def test_numbered_columns_are_no_header(study):
    edges = read_frame(study["network"], header=None, skiprows=1)
    assert_results_equal(driversweep.run(**study | {"network": edges}), driversweep.run(**study))


@pytest.mark.parametrize(
    "index_name, name", [(None, None), ("sample", "type"), (None, "cancer_type"), ("sample", None)]
)
def test_a_series_is_a_table_of_its_index_and_values(inputs, study, index_name, name):
    types = read_frame(inputs / "cancer_types.tsv", index_col=0).iloc[:, 0].rename_axis(index_name).rename(name)
    expected = driversweep.run(**study, cancer_types=inputs / "cancer_types.tsv")
    assert_results_equal(driversweep.run(**study, cancer_types=types), expected)


def test_lists_and_dictionaries_of_genes_replace_files(inputs, study):
    known_genes = (inputs / "known_genes.txt").read_text().split()
    lines = [line.split("\t") for line in (inputs / "gene_sets.gmt").read_text().splitlines()]
    expected = driversweep.run(
        **study, reference={"known": inputs / "known_genes.txt"}, gene_sets=inputs / "gene_sets.gmt"
    )
    assert len(expected.enrichment) > 0
    for genes in (known_genes, set(known_genes), pd.Series(known_genes, name="anything")):
        results = driversweep.run(**study, reference={"known": genes}, gene_sets={row[0]: row[2:] for row in lines})
        assert_results_equal(results, expected)


def test_a_run_on_a_data_frame_resumes_from_its_output(study, tmp_path, capsys):
    options = study | {"mutations": read_frame(study["mutations"]), "output": tmp_path / "results.h5", "quiet": False}
    driversweep.run(**options)
    driversweep.run(**options)
    assert "0 tasks to run" in capsys.readouterr().err
