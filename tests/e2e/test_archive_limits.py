"""Archives and workbooks that expand past the limit are rejected within a memory cap."""

import gzip
import os
import resource
import tarfile
import zipfile

from program import run_driversweep


def assert_rejected(path, temporary_directory):
    def limit_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))

    temporary_directory.mkdir()
    process = run_driversweep(
        *("inspect", "--mutations", path),
        expected_status=2,
        env={"TMPDIR": str(temporary_directory), "OPENBLAS_NUM_THREADS": "1"},
        preexec_fn=limit_memory,
    )
    assert f"{path.name}: expands past the limit" in process.stderr
    assert os.listdir(temporary_directory) == []


def test_an_archive_with_a_huge_member(tmp_path):
    member = tarfile.TarInfo("study/data_mutations.txt")
    member.size = 1 << 32
    (tmp_path / "study.tar.gz").write_bytes(gzip.compress(member.tobuf() + bytes(1 << 20)))
    assert_rejected(tmp_path / "study.tar.gz", tmp_path / "temporary")


def test_a_workbook_that_repeats_a_long_string(tmp_path):
    with zipfile.ZipFile(tmp_path / "book.xlsx", "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/workbook.xml", '<workbook><sheet name="One" r:id="a"/></workbook>')
        book.writestr("xl/_rels/workbook.xml.rels", '<r><Relationship Id="a" Type="/worksheet" Target="1.xml"/></r>')
        book.writestr("xl/sharedStrings.xml", f"<sst><si><t>{'A' * 1_000_000}</t></si></sst>")
        book.writestr("xl/1.xml", "<worksheet><row>" + '<c t="s"><v>0</v></c>' * 10_000 + "</row></worksheet>")
    assert_rejected(tmp_path / "book.xlsx", tmp_path / "temporary")
