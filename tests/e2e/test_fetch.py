"""data/fetch, against a local HTTP server."""

import csv
import gzip
import hashlib
import io
import os
import subprocess
import sys
import tarfile
import threading
import urllib.parse
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from program import ROOT, run_driversweep, parse_tsv


@pytest.fixture
def server():
    """Serves `files`, a dictionary by URL path, and records each request in `requests`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            http_server.requests.append(self.path)
            if http_server.failures:
                status, retry_after = http_server.failures.pop(0)
                self.send_response(status)
                self.send_header("Retry-After", retry_after)
                return self.end_headers()
            if self.path not in http_server.files:
                return self.send_error(404)
            self.send_response(200)
            self.send_header("Content-Length", str(len(http_server.files[self.path]) + http_server.missing_byte_count))
            self.end_headers()
            self.wfile.write(http_server.files[self.path])

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as http_server:
        http_server.files, http_server.requests, http_server.missing_byte_count = {}, [], 0
        http_server.failures = []
        thread = threading.Thread(target=http_server.serve_forever, args=(0.01,))
        thread.start()
        yield http_server
        http_server.shutdown()
        thread.join()


def run_fetch(server, directory, *arguments, expected_status=0):
    command_line = [
        sys.executable,
        ROOT / "data/fetch",
        "--server",
        f"http://127.0.0.1:{server.server_port}",
        "--to",
        directory,
    ]
    process = subprocess.run(
        [*command_line, *arguments], capture_output=True, text=True, env=os.environ | {"no_proxy": "*"}
    )
    assert process.returncode == expected_status, process.stderr
    return process


def publish_files(server, directory, files):
    """Serves (local path, remote path, content) tuples, and returns the flags for their sources.tsv."""
    lines = ["file\tsource\tterms\trepository\tcommit\tpath\tsha256"]
    for file, path, content in files:
        server.files[f"/lab/data/raw/c0ffee/{path}"] = content
        lines.append(f"{file}\tA lab\tCC0\tlab/data\tc0ffee\t{path}\t{hashlib.sha256(content).hexdigest()}")
    (directory / "sources.tsv").write_text("\n".join(lines) + "\n")
    return "--sources", directory / "sources.tsv"


def make_archive(name, content):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as tar:
        member = tarfile.TarInfo(name)
        member.size = len(content)
        tar.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def test_downloads_compresses_extracts_and_then_skips(server, tmp_path):
    study = make_archive("study/data.txt", b"three")
    files = [("a/one.txt", "1.txt", b"one"), ("a/two.txt.gz", "2.txt", b"two"), ("b/s.tar.gz", "s.tar.gz", study)]
    flags = publish_files(server, tmp_path, files)
    assert "source: A lab\n  terms: CC0\n  downloaded" in run_fetch(server, tmp_path, *flags).stdout
    assert (tmp_path / "a/one.txt").read_bytes() == b"one"
    assert gzip.decompress((tmp_path / "a/two.txt.gz").read_bytes()) == b"two"
    assert (tmp_path / "b/study/data.txt").read_bytes() == b"three"

    server.requests.clear()
    (tmp_path / "a/two.txt.gz").write_bytes(b"damaged")
    assert run_fetch(server, tmp_path, *flags).stdout.count("already here") == 2
    assert server.requests == ["/lab/data/raw/c0ffee/2.txt"]


def test_discards_invalid_downloads_and_continues(server, tmp_path):
    flags = publish_files(server, tmp_path, [(f"a/{name}", name, b"right") for name in ("changed", "gone", "good")])
    server.files["/lab/data/raw/c0ffee/changed"] = b"wrong"
    del server.files["/lab/data/raw/c0ffee/gone"]
    errors = run_fetch(server, tmp_path, *flags, expected_status=1).stderr
    assert "SHA-256" in errors and "404" in errors
    assert os.listdir(tmp_path / "a") == ["good"]


def test_retries_transient_replies_as_retry_after_says(server, tmp_path):
    flags = publish_files(server, tmp_path, [("a/file", "file", b"content")])
    server.failures = [(429, "1"), (503, "Thu, 01 Jan 2015 00:00:00 GMT")]
    errors = run_fetch(server, tmp_path, *flags).stderr
    assert "429; retrying in 1 s" in errors and "503; retrying in 0 s" in errors
    assert (tmp_path / "a/file").read_bytes() == b"content"


@pytest.mark.parametrize("failure, request_count", [((500, "0"), 5), ((429, "86400"), 1), ((403, "0"), 1)])
def test_stops_retrying(server, tmp_path, failure, request_count):
    flags = publish_files(server, tmp_path, [("a/file", "file", b"content")])
    server.failures = [failure] * 10
    assert str(failure[0]) in run_fetch(server, tmp_path, *flags, expected_status=1).stderr
    assert len(server.requests) == request_count


def test_downloads_from_a_publishers_own_url(server, tmp_path):
    server.files["/table.txt"] = b"content"
    url = f"http://127.0.0.1:{server.server_port}/table.txt"
    _, sources = publish_files(server, tmp_path, [])
    with sources.open("a") as table:
        table.write(f"table.txt\tA lab\tCC0\t\t\t{url}\t{hashlib.sha256(b'content').hexdigest()}\n")
    run_fetch(server, tmp_path, "--sources", sources)
    assert (tmp_path / "table.txt").read_bytes() == b"content"


def test_the_hgnc_table_is_accepted_in_any_release_and_then_kept(server, tmp_path):
    header, *rows = (ROOT / "data/sources.tsv").read_text().splitlines()
    row = next(row for row in rows if row.startswith("formats/hgnc_complete_set"))
    url = urllib.parse.urlsplit(row.split("\t")[header.split("\t").index("path")])
    row = row.replace(f"{url.scheme}://{url.netloc}", f"http://127.0.0.1:{server.server_port}")
    (tmp_path / "sources.tsv").write_text(f"{header}\n{row}\n")
    flags = ("--sources", tmp_path / "sources.tsv")
    table = tmp_path / "formats/hgnc_complete_set.txt.gz"

    server.files[url.path] = b"<html>\nSign in\n</html>\n"
    assert "first column is hgnc_id" in run_fetch(server, tmp_path, *flags, expected_status=1).stderr
    assert not table.exists()

    (tmp_path / "genes.txt").write_text("MLL2\n")
    for symbol in ("KMT2B", "KMT2D"):
        table.unlink(missing_ok=True)
        server.files[url.path] = f"hgnc_id\tsymbol\tprev_symbol\nHGNC:1\t{symbol}\tMLL2\n".encode()
        run_fetch(server, tmp_path, *flags)
        genes = run_driversweep("inspect", "--genes", tmp_path / "genes.txt", "--aliases", table, "--table", "genes")
        assert parse_tsv(genes.stdout) == [{"gene": symbol}]

    server.requests.clear()
    assert "already here" in run_fetch(server, tmp_path, *flags).stdout
    assert server.requests == []


def test_a_broken_connection_leaves_no_file(server, tmp_path):
    flags = publish_files(server, tmp_path, [("a/file", "file", b"start")])
    server.missing_byte_count = 10
    assert "could not be read" in run_fetch(server, tmp_path, *flags, expected_status=1).stderr
    assert not (tmp_path / "a").exists()


def test_an_archive_cannot_write_outside_its_directory(server, tmp_path):
    flags = publish_files(server, tmp_path, [("a/s.tar.gz", "s.tar.gz", make_archive("../../out", b"x"))])
    assert "outside" in run_fetch(server, tmp_path, *flags, expected_status=1).stderr
    assert not (tmp_path / "out").exists()


def test_lists_and_filters_without_downloading(server, tmp_path):
    listing = run_fetch(server, tmp_path, "--list", "pan12").stdout
    assert "pan12/src_snvs.tsv" in listing and "networks/" not in listing
    assert "no file starts with pan13" in run_fetch(server, tmp_path, "pan13", expected_status=2).stderr
    assert server.requests == []


def test_the_real_list_has_the_digests_of_the_real_files(server, data_root, tmp_path):
    with open(ROOT / "data/sources.tsv") as table:
        rows = [row for row in csv.DictReader(table, delimiter="\t") if row["repository"]]
        for row in rows:
            content = (data_root / "data" / row["file"]).read_bytes()
            if row["file"].endswith(".gz") and not row["path"].endswith(".gz"):
                content = gzip.decompress(content)
            server.files[f"/{row['repository']}/raw/{row['commit']}/{row['path']}"] = content
    run_fetch(server, tmp_path, *(row["file"] for row in rows))
    samples = run_driversweep("inspect", "--mutations", tmp_path / "formats/lung_msk_2017", "--table", "samples")
    assert len(parse_tsv(samples.stdout)) == 915
