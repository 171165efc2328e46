"""The inspect command. The readers are tested in tests/io."""

import pytest
from program import run_driversweep

MAF = """Hugo_Symbol\tVariant_Classification\tTumor_Sample_Barcode
TP53\tMissense_Mutation\tb
KRAS\tSplice_Site\tb
EGFR\tSilent\ta
"""


@pytest.fixture
def flags(tmp_path):
    texts = {
        "--mutations": MAF,
        "--network": "tp53 mdm2\nKRAS BRAF\n",
        "--pathways": "Growth\tna\tKRAS\tBRAF\n",
        "--genes": "TP53\nKRAS\n",
    }
    for flag, text in texts.items():
        (tmp_path / flag[2:]).write_text(text)
    return [argument for flag in texts for argument in (flag, tmp_path / flag[2:])]


@pytest.mark.parametrize(
    "table, text",
    [
        ("mutations", "sample\tgene\nb\tKRAS\nb\tTP53\n"),
        ("samples", "sample\tgenes\na\t0\nb\t2\n"),
        ("edges", "gene_a\tgene_b\nBRAF\tKRAS\nMDM2\tTP53\n"),
        ("pathways", "pathway\tgene\nGrowth\tBRAF\nGrowth\tKRAS\n"),
        ("genes", "gene\nKRAS\nTP53\n"),
    ],
)
def test_tables(flags, table, text):
    assert run_driversweep("inspect", *flags, "--table", table).stdout == text


def test_the_audit_of_a_pipe():
    audit = run_driversweep("inspect", "--mutations", "/dev/stdin", input=MAF).stdout
    assert "3 rows read as MAF" in audit and "1 dropped: a class that does not count (Silent)" in audit


def test_reports_the_missing_input(flags, tmp_path):
    assert "nothing to inspect" in run_driversweep("inspect", expected_status=2).stderr
    assert "give --network" in run_driversweep("inspect", *flags[:2], "--table", "edges", expected_status=2).stderr
    assert "absent.maf" in run_driversweep("inspect", "--mutations", tmp_path / "absent.maf", expected_status=2).stderr
