"""The names of an archive's members."""

import tarfile

from program import run_driversweep


def test_a_member_name_with_a_control_character_is_rejected_and_not_printed(tmp_path):
    (tmp_path / "cohort.maf").write_text("sample\tgene\nS1\tTP53\n")
    with tarfile.open(tmp_path / "cohort.tar", "w") as archive:
        archive.add(tmp_path / "cohort.maf", "co\x1bhort.maf")
    message = run_driversweep("inspect", "--mutations", tmp_path / "cohort.tar", expected_status=2).stderr
    assert "control character" in message and "\x1b" not in message
