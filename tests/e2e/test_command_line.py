"""Usage errors, help, and the flags that override sweep file keys."""

import os
import re
import subprocess
import tomllib

import pytest

from program import PROGRAM, build_command, run_driversweep

COMMANDS = (
    "run",
    "plan",
    "submit",
    "status",
    "export",
    "report",
    "plot",
    "evaluate",
    "interactions",
    "inspect",
    "simulate",
)
INPUTS = ("--mutations", "mutations.tsv", "--network", "network.tsv")


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    directory = tmp_path_factory.mktemp("study").resolve()
    run_driversweep("simulate", "-o", directory, "--samples", 100, "--genes", 200, "--modules", 1, "--pairs", 1)
    return directory


def resolve_sweep(directory, *flags):
    """Returns the resolved sweep that `submit` embeds in the batch script, as bash evaluates it."""
    sbatch_options = ("--", "--ntasks=1", "--time=5", "--mem=1G")
    script = run_driversweep("submit", *flags, "-o", "r.h5", "--dry-run", *sbatch_options, cwd=directory).stdout
    settings = script[: script.index(': "${program')] + 'printf %s "$sweep_text"'
    return tomllib.loads(subprocess.run(["bash", "-c", settings], capture_output=True, text=True, check=True).stdout)


def test_the_help_lists_every_command_and_default():
    assert re.fullmatch(r"driversweep \d+\.\d+\.\d+\n", run_driversweep("--version").stdout)
    assert tuple(re.findall(r"^  (\w+)", run_driversweep("--help").stdout, re.MULTILINE)) == COMMANDS
    help_text = " ".join(run_driversweep("run", "--help").stdout.split())
    assert "(a number in (0, 1); default 0.4)" in help_text
    assert "inf keeps all (default 500)" in help_text


@pytest.mark.parametrize(
    "arguments, message",
    [
        ((), "no command is given"),
        (("exprot",), "did you mean export?"),
        (("run", "--ouput", "r.h5"), "did you mean --output?"),
        (("run", *INPUTS), "--output is required"),
        (("run", *INPUTS, "-o", "r.h5", "--overwrite=false"), "--overwrite takes no value"),
        (("run", *INPUTS, "-o", "--overwrite"), "--output requires a value"),
        (("plan", *INPUTS, "--beta"), "--beta: 1 required value missing"),
        (("plan", *INPUTS, "--beta", "--seed", "1"), "--beta requires a value"),
        (("plan", "a.toml", "--beta", "0.3", "b.toml"), "give one"),
        (("plan", *INPUTS, "--reference", "a=known_genes.txt", "a=truth.tsv"), "--reference: a is given twice"),
        (("plan", *INPUTS, "network=truth.tsv"), "--network: network is given twice"),
        (("plan", "missing.toml"), "missing.toml"),
        (("plan", "mutations.tsv"), "mutations.tsv:1:"),
        (("plan", "--network", "network.tsv"), "add --mutations"),
        (("plan", "--mutations", "mutations.tsv"), "add --network"),
        (("plan", *INPUTS, "--beta", "1.5"), "--beta: driverwalk.beta cannot be 1.5; give a number in (0, 1)"),
        (("plan", *INPUTS, "--theta", "-0.5"), "cannot be -0.5"),
        (("plan", *INPUTS, "--k-total", "1:1000000:1"), "the limit is 100000"),
        (("plan", *INPUTS, "--alpha", "1"), "add --method cdpminer"),
        (("plan", *INPUTS, "--method", "mexcowalk", "--pathways", "pathways.gmt"), "cdpminer is not run"),
        (("plan", *INPUTS, "--method", "mexcowlak"), "did you mean mexcowalk?"),
        (("plan", *INPUTS, "--set", "mexcowalk.thetta=1"), "did you mean theta?"),
        (("plan", *INPUTS, "--index", "a", "b"), "give one for each"),
        (("submit", *INPUTS, "-o", "r.h5", "--array", "0"), "give an integer from 1"),
        (("submit", *INPUTS, "-o", "nowhere/r.h5", "--dry-run"), "there is no directory"),
        (("submit", *INPUTS, "-o", ""), "is not a file"),
    ],
)
def test_bad_usage_names_the_fix(study, arguments, message):
    process = run_driversweep(*arguments, expected_status=2, cwd=study)
    assert message in process.stderr
    assert not process.stdout


def test_bad_usage_is_reported_once_under_mpirun():
    assert run_driversweep("run", "--betta", 1, ranks=3, expected_status=2).stderr.count("did you mean --beta?") == 1


def test_flags_define_a_complete_sweep(study):
    flags = "--beta 0.5 0.2,0.3 --k-total 10:30:10 --min-confidence 0.5 --reference known=known_genes.txt"
    sweep = resolve_sweep(study, *INPUTS, "again=network.tsv", *flags.split(), "--replicates", 20, "bootstrap=5")
    assert sweep["mexcowalk"] == {"beta": [0.2, 0.3, 0.5], "theta": 0.7, "k_total": [10, 20, 30], "min_module_size": 3}
    assert list(sweep["networks"]) == ["network", "again"]
    assert sweep["networks"]["again"] == {"edges": str(study / "network.tsv"), "min_confidence": 0.5}
    assert sweep["references"] == {"known": str(study / "known_genes.txt")}
    assert sweep["replicates"] == {"stratified_permutation": 20, "bootstrap": 5}


def test_flags_override_a_sweep_file(study, tmp_path):
    (tmp_path / "here.tsv").write_text((study / "network.tsv").read_text())
    (tmp_path / "a.toml").write_text(
        'data_dir = "gone"\ncohort.mutations = "mutations.tsv"\nnetworks.a.edges = "gone.tsv"\n'
        'mexcowalk.beta = 0.1\ncdpminer = { pathways = "pathways.gmt", beta = 7 }\n'
    )
    flags = ("--data-dir", study, "--network", "here.tsv", "--genes", "known_genes.txt")
    sweep = resolve_sweep(tmp_path, *flags, "--beta", 0.6, "a.toml")
    assert sweep["networks"] == {"here": {"edges": str(tmp_path.resolve() / "here.tsv")}}
    assert sweep["cohort"]["genes"] == str(study / "known_genes.txt")
    assert (sweep["mexcowalk"]["beta"], sweep["cdpminer"]["beta"]) == (0.6, 7)
    cdpminer_sweep = resolve_sweep(tmp_path, *flags, "--method", "cdpminer", "a.toml", "--beta", 2)
    assert "mexcowalk" not in cdpminer_sweep and cdpminer_sweep["cdpminer"]["beta"] == 2


def test_submit_rejects_a_non_utf8_path(study, tmp_path):
    latin1_path = tmp_path / os.fsdecode(b"donn\xe9es.tsv")
    latin1_path.write_bytes((study / "mutations.tsv").read_bytes())
    command_line = ("submit", "--mutations", latin1_path, "--network", "network.tsv", "-o", "r.h5", "--dry-run")
    assert "not UTF-8" in run_driversweep(*command_line, expected_status=2, cwd=study, errors="replace").stderr


def test_a_list_option_does_not_consume_positional_arguments(study):
    trailing_output = run_driversweep("evaluate", *INPUTS, "gene_sets.gmt", "sweep.toml", cwd=study).stdout
    assert trailing_output == run_driversweep("evaluate", "gene_sets.gmt", "sweep.toml", *INPUTS, cwd=study).stdout


def test_suggested_commands_are_shell_quoted(study, tmp_path):
    inputs = [study / argument if argument.endswith(".tsv") else argument for argument in INPUTS]
    stdout = run_driversweep("run", *inputs, "-o", "-it's $(touch trap).h5", cwd=tmp_path).stdout
    command_line = stdout.splitlines()[-1].replace("driversweep", '"$0"', 1)
    process = subprocess.run(
        ["bash", "-c", command_line, PROGRAM], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert process.stdout.startswith("method\t")
    assert not (tmp_path / "trap").exists()


def test_output_that_cannot_be_written_is_a_failure():
    with open("/dev/full", "w") as full_device:
        assert subprocess.run(build_command("--version"), stdout=full_device, stderr=subprocess.DEVNULL).returncode == 1


def test_the_man_page_has_every_option():
    page = run_driversweep("manual", "man").stdout.replace("\\-", "-")
    for name in COMMANDS:
        for option in set(re.findall(r"^  (?:-\w, ?| +)?(--[\w-]+)", run_driversweep(name, "-h").stdout, re.MULTILINE)):
            assert option == "--help" or f"{option}\\fR" in page
        assert f".SS {name}\n" in page


@pytest.mark.parametrize(
    "command_line, expected_completions",
    [("ex", ["export"]), ("run --k-t", ["--k-total"]), ("export --format g", ["gmt", "graphml"]), ("run sw", [])],
)
def test_bash_completes(command_line, expected_completions):
    script = """source <("$0" manual bash); COMP_WORDS=(driversweep "$@"); COMP_CWORD=$#
        _driversweep driversweep "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}" """
    process = subprocess.run(
        ["bash", "-c", script, PROGRAM, *command_line.split()], capture_output=True, text=True, check=True
    )
    assert process.stdout.split() == expected_completions
