"""Fixtures for the tests of the Python package, which also use the helper modules of tests/e2e."""

import tempfile

import pytest
from program import run_driversweep
from small_study import simulate_inputs


@pytest.fixture(scope="session")
def inputs(tmp_path_factory):
    """The directory of a small simulated study."""
    directory = simulate_inputs(tmp_path_factory.mktemp("small") / "inputs")
    # pandas does not read one sample a line, so the mutations are rewritten as a table of sample and gene.
    path = directory / "mutations.tsv"
    path.write_text(run_driversweep("inspect", "--mutations", path, "--table", "mutations").stdout)
    return directory


@pytest.fixture
def study(inputs):
    """Keyword arguments for a run that takes milliseconds."""
    return {"mutations": inputs / "mutations.tsv", "network": inputs / "network.tsv", "k_total": 20, "quiet": True}


@pytest.fixture
def temporary_directory(tmp_path, monkeypatch):
    """An empty directory that receives the temporary files of this process and its children."""
    directory = tmp_path / "temporary"
    directory.mkdir()
    monkeypatch.setenv("TMPDIR", str(directory))
    monkeypatch.setattr(tempfile, "tempdir", None)
    return directory
