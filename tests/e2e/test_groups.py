"""Groups of samples: reading them, their tests, runs by group, and changes of groups in stored results."""

import json
import math
import random
import shutil
import subprocess
from collections import Counter, defaultdict
from xml.etree import ElementTree

import pytest
from program import export_table, parse_tsv, run_driversweep
from report_pages import read_page, skip_without_report, write_report

GENES = [f"G{index:02}" for index in range(24)]
SAMPLES = [f"S{index:03}" for index in range(150)]
GROUPS = {sample: ("current", "former", "never")[index % 3] for index, sample in enumerate(SAMPLES)}
TYPES = {sample: ("LUAD", "LUSC")[index % 2] for index, sample in enumerate(SAMPLES)}
MEXCOWALK = ("--method", "mexcowalk", "--theta", 0, "--k-total", 9)


def draw_mutations():
    """G00 is frequent in never-smokers. All other genes follow a rate that is higher in current smokers."""
    generator = random.Random(3)
    mutations = {}
    for sample in SAMPLES:
        rate = generator.uniform(0.05, 0.35) * (1.6 if GROUPS[sample] == "current" else 1)
        first_rate = 0.7 if GROUPS[sample] == "never" else 0.1
        genes = {gene for gene in GENES if generator.random() < (first_rate if gene == "G00" else rate)}
        mutations[sample] = genes or {"G01"}
    return mutations


MUTATIONS = draw_mutations()


def format_rows(header, rows, separator="\t"):
    return "".join(separator.join(row) + "\n" for row in [*([header] if header else []), *rows])


@pytest.fixture
def directory(tmp_path):
    calls = [(sample, gene) for sample, genes in MUTATIONS.items() for gene in sorted(genes)]
    (tmp_path / "mutations.tsv").write_text(format_rows(("sample", "gene"), calls))
    (tmp_path / "types.tsv").write_text(format_rows(("sample", "cancer_type"), TYPES.items()))
    (tmp_path / "groups.tsv").write_text(format_rows(("sample", "smoking"), GROUPS.items()))
    edges = [(GENES[index], GENES[index // 3 * 3 + (index + 1) % 3]) for index in range(len(GENES))]
    (tmp_path / "network.tsv").write_text(format_rows(None, edges))
    return tmp_path


def run_study(directory, *flags, output="results.h5", **options):
    inputs = ("--mutations", "mutations.tsv", "--cancer-types", "types.tsv", "--network", "network.tsv")
    return run_driversweep("run", *inputs, *MEXCOWALK, "-o", output, *flags, cwd=directory, **options)


def read_groups(directory, text, *flags, **options):
    """Returns the group of each sample that has one, and the run's process."""
    (directory / "clinical.txt").write_text(text)
    process = run_study(directory, "--groups", "clinical.txt", "--overwrite", *flags, **options)
    rows = export_table(directory / "results.h5", "study/groups") if process.returncode == 0 else []
    return {row["sample"]: row["group"] for row in rows if row["group"]}, process


def run_mantel_haenszel_tests(genes, group):
    """Returns R's estimate, limits and one-sided p-values, for each of the three burdens."""
    width = 1.6 / len(SAMPLES) ** 0.25
    script = ""
    leading_genes = sorted(GENES, key=lambda gene: -sum(gene in altered for altered in MUTATIONS.values()))[:4]
    for excluded in (set(), genes, set(leading_genes) - genes):
        strata = defaultdict(Counter)
        for sample, altered in MUTATIONS.items():
            stratum = TYPES[sample], int(math.log1p(len(altered - excluded)) / width)
            strata[stratum][2 * (not altered & genes) + (GROUPS[sample] != group)] += 1
        cells = [str(counts[cell]) for counts in strata.values() if counts.total() > 1 for cell in range(4)]
        script += f"""x <- array(c({", ".join(cells)}), c(2, 2, {len(cells) // 4}))
            run_test <- function(side) mantelhaen.test(x, exact = TRUE, alternative = side)
            cat(unlist(run_test("t")[c("estimate", "conf.int")]), run_test("g")$p.value, run_test("l")$p.value, "\\n")
        """
    output = subprocess.run(["Rscript", "-"], input=script, capture_output=True, text=True, check=True).stdout
    return [list(map(float, line.split())) for line in output.splitlines()]


@pytest.mark.skipif(not shutil.which("Rscript"), reason="requires R")
@pytest.mark.parametrize("where", [{"gene": "G00", "group": "never"}, {"module": 2, "group": "current"}])
def test_a_row_agrees_with_r(directory, where):
    run_study(directory, "--groups", "groups.tsv")
    (row,) = export_table(directory / "results.h5", "group_tests", **where)
    genes = set(row["genes"].split())
    estimates, lower_limits, upper_limits, greater, less = zip(*run_mantel_haenszel_tests(genes, row["group"]))
    assert float(row["odds_ratio"]) == pytest.approx(min(estimates, key=lambda ratio: abs(math.log(ratio))), rel=0.01)
    assert float(row["odds_ratio_low"]) == pytest.approx(min(lower_limits), rel=0.01)
    assert float(row["odds_ratio_high"]) == pytest.approx(max(upper_limits), rel=0.01)
    assert float(row["p"]) == pytest.approx(min(1, 2 * min(max(greater), max(less))), rel=1e-5, abs=0)
    altered = Counter(GROUPS[sample] == row["group"] for sample in SAMPLES if MUTATIONS[sample] & genes)
    counts = [int(row[column]) for column in ("samples", "altered", "rest_samples", "rest_altered")]
    assert counts == [50, altered[True], 100, altered[False]]


def test_only_the_planted_gene_is_significant_and_summarized(directory):
    summary = run_study(directory, "--groups", "groups.tsv").stdout
    rows = export_table(directory / "results.h5", "group_tests", module="")
    assert len(rows) == 3 * len(GENES)
    assert {row["gene"] for row in rows if float(row["q"]) <= 0.05} == {"G00"}
    assert "Groups by smoking" in summary and "G00 is more frequent in never" in summary


def test_evaluate_compares_given_gene_sets(directory):
    (directory / "sets.gmt").write_text("planted\t\tG00\nneutral\t\tG05\tG06\n")
    flags = ("--mutations", "mutations.tsv", "--groups", "groups.tsv", "--table", "group_tests")
    rows = parse_tsv(run_driversweep("evaluate", "sets.gmt", *flags, cwd=directory).stdout)
    assert {row["module"] for row in rows if row["module"] and float(row["q"]) <= 0.05} == {"1"}


def test_clinical_tables_are_read_as_people_save_them(directory):
    missing = ["NA", "", "[Not Available]", "Unknown", "not reported", "#N/A", "-"]
    expected = dict(list(GROUPS.items())[len(missing) :])
    values = dict(zip(SAMPLES, missing)) | expected | {SAMPLES[-1]: " NEVER", "other": "never"}
    rows = [(sample, "61", value) for sample, value in values.items()]
    text = "#Patient\tAge\tSmoking\n#STRING\tNUMBER\tSTRING\n" + format_rows(("PATIENT_ID", "AGE", "SMOKING"), rows)
    for variant in (text, format_rows(("Sample ID", "age", "Smoking"), rows, ";").replace("\n", "\r\n")):
        groups, process = read_groups(directory, variant, "--group-column", "smoking")
        assert {sample: group.lower() for sample, group in groups.items()} == expected
        assert "7 samples have no group" in process.stderr and "1 dropped: not in the cohort" in process.stderr


@pytest.mark.parametrize(
    "values, expected",
    [
        (("+", "-"), {"'+", "'-"}),
        (("None", "chemotherapy"), {"None", "chemotherapy"}),
        (("1.0", "1", "2.0"), {"1", "2"}),
        (("[0,50]", "(50,90]"), {"[0,50]", "(50,90]"}),
        (("all", "LUAD", "LUAD"), {"all (group)", "LUAD (group)"}),
    ],
)
def test_unusual_labels_are_groups(directory, values, expected):
    rows = [(sample, values[index % len(values)]) for index, sample in enumerate(SAMPLES)]
    assert set(read_groups(directory, format_rows(("sample", "status"), rows))[0].values()) == expected


@pytest.mark.parametrize(
    "flags, message",
    [
        (("--group-column", "age"), "continuous measurement"),
        (("--group-column", "record"), "identifiers or free text"),
        (("--group-column", "sample"), "identifiers or free text"),
        (("--group-column", "site"), 'the one value "lung"'),
        (("--group-column", "stage"), "only missing values"),
        (("--group-column", "sex"), "name one of sample, age"),
        ((), "name it with --group-column"),
    ],
)
def test_a_column_without_groups_is_rejected(directory, flags, message):
    rows = [(sample, str(40 + index % 30), f"MRN{index}", "lung", "NA") for index, sample in enumerate(SAMPLES)]
    text = format_rows(("sample", "age", "record", "site", "stage"), rows)
    assert message in read_groups(directory, text, *flags, expected_status=2)[1].stderr
    assert not (directory / "results.h5").exists()


def test_groups_are_required_and_must_match_the_cohort(directory):
    assert "add --groups" in run_study(directory, "--by-group", expected_status=2).stderr
    assert "add --groups" in run_study(directory, "--group-column", "smoking", expected_status=2).stderr
    assert "do not overlap" in read_groups(directory, "sample\tgroup\nX\ta\nY\tb\n", expected_status=2)[1].stderr


def test_patient_ids_match_sample_ids_in_both_directions(directory):
    rows = [(sample + "-T1", sample, group) for sample, group in GROUPS.items()]
    assert read_groups(directory, format_rows(("SAMPLE_ID", "PATIENT_ID", "group"), rows))[0] == GROUPS

    calls = [(sample, "P" + sample, gene) for sample, genes in MUTATIONS.items() for gene in sorted(genes)]
    (directory / "mutations.tsv").write_text(format_rows(("sample", "patient", "gene"), calls))
    rows = [("P" + sample, group) for sample, group in GROUPS.items()]
    assert read_groups(directory, format_rows(("PATIENT_ID", "group"), rows))[0] == GROUPS


def test_each_patient_of_paired_samples_counts_once(directory):
    rows = [(sample, f"P{index // 2}", ("primary", "metastasis")[index % 2]) for index, sample in enumerate(SAMPLES)]
    _, process = read_groups(directory, format_rows(("sample", "patient", "group"), rows))
    assert "75 samples left out of group tests" in process.stderr
    assert sorted(row["samples"] for row in export_table(directory / "results.h5", "group_tests", gene="G00")) == [
        "37",
        "38",
    ]
    # These groups equal the cancer types.
    assert "They cannot be compared" in process.stdout


def test_groups_can_be_added_and_changed_without_new_tasks(directory):
    results = directory / "results.h5"
    run_study(directory)
    modules = export_table(results, "modules")
    assert "it needs cohort.groups" in run_driversweep("export", results, "group_tests").stderr
    assert "0 tasks to run" in run_study(directory, "--groups", "groups.tsv").stderr
    assert {row["group"] for row in export_table(results, "group_tests")} == set(GROUPS.values())

    (directory / "groups.tsv").write_text((directory / "groups.tsv").read_text().replace("former", "current"))
    assert "0 tasks to run" in run_study(directory, "--groups", "groups.tsv").stderr
    run_study(directory, "--groups", "groups.tsv", output="fresh.h5")
    expected = export_table(directory / "fresh.h5", "group_tests")
    assert export_table(results, "group_tests") == expected and len({row["group"] for row in expected}) == 2

    run_study(directory, "--replicates", 2)
    assert export_table(results, "group_tests") == expected
    assert [row["genes"] for row in export_table(results, "modules")] == [row["genes"] for row in modules]


def test_a_run_by_group_equals_a_run_on_its_samples(directory):
    results = directory / "results.h5"
    run_study(directory, "--groups", "groups.tsv", "--by-group", ranks=2)
    assert [row["cohort"] for row in export_table(results, "points")] == ["all", "current", "former", "never"]
    assert {row["cohort"] for row in export_table(results, "group_tests")} == {"all"}
    (directory / "never.txt").write_text("".join(f"{sample}\n" for sample in SAMPLES if GROUPS[sample] == "never"))
    run_study(directory, "--samples", "never.txt", output="never.h5")
    assert [(row["genes"], row["coverage"]) for row in export_table(results, "modules", cohort="never")] == [
        (row["genes"], row["coverage"]) for row in export_table(directory / "never.h5", "modules")
    ]

    # A later run may omit the groups, but not change the meaning of their stored points.
    patients = export_table(results, "patients", cohort="never")
    run_study(directory, "--by-cancer-type")
    assert [row["sample"] for row in export_table(results, "patients", cohort="never")] == [
        row["sample"] for row in patients
    ]
    stored_bytes = results.read_bytes()
    (directory / "groups.tsv").write_text((directory / "groups.tsv").read_text().replace("former", "never"))
    assert "has other groups" in run_study(directory, "--groups", "groups.tsv", expected_status=2).stderr
    assert results.read_bytes() == stored_bytes


def write_hypermutated_maf(directory):
    """Returns the flags of a cohort whose samples of the type and group MSI are all hypermutated."""
    calls = [(sample, gene) for sample, genes in MUTATIONS.items() for gene in sorted(genes)]
    hypermutated = [f"H{index}" for index in range(6)]
    calls += [(sample, gene) for sample in hypermutated for gene in [*GENES, *(f"X{sample}N{n}" for n in range(9))]]
    header = ("Tumor_Sample_Barcode", "Hugo_Symbol", "Variant_Classification")
    (directory / "cohort.maf").write_text(format_rows(header, [(*call, "Missense_Mutation") for call in calls]))
    for name, labels in (("types.tsv", TYPES), ("groups.tsv", GROUPS)):
        rows = (labels | dict.fromkeys(hypermutated, "MSI")).items()
        (directory / name).write_text(format_rows(("sample", "label"), rows))
    inputs = ("--mutations", "cohort.maf", "--network", "network.tsv", "--max-genes-per-sample", 24)
    return ("run", *inputs, "--method", "driverwalk", "mexcowalk", "--k-total", 9, "-o", "results.h5")


@pytest.mark.parametrize(
    "flags", [("--cancer-types", "types.tsv", "--by-cancer-type"), ("--groups", "groups.tsv", "--by-group")]
)
def test_hypermutated_samples_form_a_cohort_for_the_methods_that_keep_them(directory, flags):
    process = run_driversweep(*write_hypermutated_maf(directory), *flags, "--replicates", 3, cwd=directory)
    results = directory / "results.h5"
    assert "only hypermutated samples" in process.stderr
    assert {row["method"] for row in export_table(results, "points", cohort="MSI")} == {"driverwalk"}
    assert {row["samples"] for row in export_table(results, "drivers", cohort="MSI")} <= {"6", "1"}
    if "--groups" in flags:
        (row,) = export_table(results, "group_tests", gene="G00", group="MSI")
        assert (row["samples"], row["altered"]) == ("6", "6")


def test_each_note_names_its_cohort(directory):
    arguments = write_hypermutated_maf(directory)
    assert "Note: [" not in run_driversweep(*arguments, cwd=directory).stderr
    process = run_driversweep(*arguments, "--groups", "groups.tsv", "--by-group", cwd=directory)
    notes = export_table(directory / "results.h5", "notes")
    assert {"all", "MSI"} <= {row["cohort"] for row in notes}
    printed_notes = [line.split("] ", 1) for line in process.stderr.splitlines() if line.startswith("Note: [cohort")]
    assert printed_notes and printed_notes[0][1] == notes[0]["note"]
    for label, note in printed_notes:
        assert set(label.split(" ", 2)[2].split(", ")) == {row["cohort"] for row in notes if row["note"] == note}


def test_the_report_names_no_small_group_and_no_patient(directory):
    skip_without_report()
    rows = [(sample, "ZQXV Smith" if sample < "S002" else GROUPS[sample]) for sample in SAMPLES]
    read_groups(directory, format_rows(("sample", "ZQXV column"), rows), "--by-group")
    page_data = json.dumps(read_page(write_report(directory / "results.h5")))
    assert "never" in page_data and "unnamed group" in page_data
    assert "ZQXV" not in page_data and "S001" not in page_data


@pytest.mark.skipif(not shutil.which("node"), reason="requires node on PATH")
def test_the_oncoprint_of_a_group_counts_its_samples(directory):
    skip_without_report()
    run_study(directory, "--groups", "groups.tsv", "--by-group")
    run_driversweep(
        "plot", "results.h5", "oncoprint", "--where", "cohort=never", "--module", 1, "-o", "figure.svg", cwd=directory
    )
    labels = list(ElementTree.parse(directory / "figure.svg").getroot().itertext())
    (module,) = export_table(directory / "results.h5", "modules", cohort="never", module=1)
    for gene in module["genes"].split():
        altered_count = sum(gene in MUTATIONS[sample] for sample in SAMPLES if GROUPS[sample] == "never")
        assert f"{gene} {2 * altered_count}%" in labels


def test_smokers_have_kras_and_never_smokers_egfr(data_root, tmp_path):
    study = data_root / "data/formats/cbioportal_lung_msk_2017.tar.gz"
    run_driversweep("run", "--mutations", study, "--group-column", "SMOKING_HISTORY", "-o", "r.h5", cwd=tmp_path)
    rows = {row["gene"]: row for row in export_table(tmp_path / "r.h5", "group_tests", group="Never")}
    assert float(rows["EGFR"]["odds_ratio_low"]) > 1.5 and float(rows["KRAS"]["odds_ratio_high"]) < 0.5
    assert max(float(rows[gene]["q"]) for gene in ("EGFR", "KRAS")) < 1e-3
