"""The manual's commands and links."""

import os
import re
import subprocess

from program import PROGRAM, ROOT, parse_tsv

ALLOW_ROOT_ENVIRONMENT = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
}


def test_the_tutorial_runs_as_written(data_root, tmp_path):
    (tmp_path / "data").symlink_to(data_root / "data")
    commands = "".join(re.findall(r"```sh\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.DOTALL))
    environment = os.environ | ALLOW_ROOT_ENVIRONMENT | {"PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"}
    process = subprocess.run(["bash", "-euc", commands], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert process.returncode == 0, process.stderr
    assert "RAD21\tSMC1A\tSMC3\tSTAG2" in (tmp_path / "modules.gmt").read_text()
    assert {"DNMT3A", "FLT3", "IDH2"} <= {row["gene"] for row in parse_tsv((tmp_path / "drivers.tsv").read_text())}
    tests = parse_tsv((tmp_path / "significance.tsv").read_text())
    assert {row["replicates"] for row in tests} == {"199"}
    assert all(0.005 <= float(row["p"]) <= 1 for row in tests)
    assert "STAG2" in (tmp_path / "aml.html").read_text()


def test_every_link_in_the_manual_resolves_to_a_file():
    links = [
        (page.name, page.parent / target)
        for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    ]
    assert links
    assert [link for link in links if not link[1].exists()] == []
