"""Reads the data of a report, and runs the browser tests on it."""

import base64
import gzip
import json
import os
import re
import shutil
import subprocess

import pytest
from program import ROOT, run_driversweep


def skip_without_report():
    if "built without the report" in run_driversweep("report", "absent.h5", expected_status=2).stderr:
        pytest.skip("the build excludes the report")


def write_report(results):
    run_driversweep("report", results)
    return results.with_suffix(".html")


def read_page(path):
    """Returns the page's overview tables, and its packs by name."""
    overview = json.loads(re.search(r'id="data">(.*?)</script>', path.read_text())[1])
    packs = overview.pop("packs")
    contents = [json.loads(gzip.decompress(base64.b64decode(content))) for content in packs["content"]]
    return overview, dict(zip(packs["name"], contents))


def run_browser_test(script_name, browser, fixture):
    """Runs a script of tests/browser, which reads `fixture` from its environment. `browser` is a command name."""
    executable_path = shutil.which(browser)
    if not executable_path or not (ROOT / "node_modules" / "puppeteer-core").exists():
        pytest.skip(f"requires {browser} on PATH, and `npm ci`")
    fixture = fixture | {"executablePath": executable_path}
    process = subprocess.run(
        ["node", ROOT / "tests" / "browser" / script_name],
        env=os.environ | {"REPORT_TEST": json.dumps(fixture, default=str)},
        capture_output=True,
        text=True,
        timeout=900,
    )
    assert process.returncode == 0, process.stdout + process.stderr
