"""Fixtures for the end-to-end tests."""

import os
from pathlib import Path

import pytest
from small_study import SmallStudy, simulate_inputs


@pytest.fixture(scope="session")
def data_root():
    """The directory of real data and expected results, from DRIVERSWEEP_TEST_DATA."""
    directory = os.environ.get("DRIVERSWEEP_TEST_DATA")
    if not directory:
        pytest.skip("DRIVERSWEEP_TEST_DATA is not set")
    return Path(directory).resolve()


@pytest.fixture(scope="session")
def small_inputs(tmp_path_factory):
    return simulate_inputs(tmp_path_factory.mktemp("small") / "inputs")


@pytest.fixture
def small_study(small_inputs, tmp_path):
    """A writable copy of the small simulated study."""
    return SmallStudy(small_inputs, tmp_path / "study")
