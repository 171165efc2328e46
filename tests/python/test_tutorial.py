"""The example of docs/python.md gives the tables of the tutorial's commands."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from package_checks import assert_results_match_file
from program import PROGRAM, ROOT
from test_docs import ALLOW_ROOT_ENVIRONMENT


def read_code(page, language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL))


@pytest.mark.skipif(not os.environ.get("DRIVERSWEEP_TEST_DATA"), reason="DRIVERSWEEP_TEST_DATA is not set")
def test_the_tutorial_gives_the_same_tables_in_python(tmp_path, monkeypatch):
    (tmp_path / "data").symlink_to(Path(os.environ["DRIVERSWEEP_TEST_DATA"]).resolve() / "data")
    monkeypatch.chdir(tmp_path)
    environment = os.environ | ALLOW_ROOT_ENVIRONMENT | {"PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"}
    subprocess.run(["bash", "-euc", read_code("tutorial.md", "sh")], env=environment, check=True)
    variables = {}
    exec(read_code("python.md", "python"), variables)
    assert_results_match_file(variables["first"], "first.h5")
    assert_results_match_file(variables["results"], "aml.h5")
    assert set(variables["significance"].replicates) == {199}
    assert "STAG2" in Path("python.html").read_text()
    assert 0 < variables["cohesin"].p.item() <= 1
    assert len(variables["pairs"]) == 190
