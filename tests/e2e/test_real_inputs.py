"""The input cases of the test data, and every real file against a naive Python reader."""

import csv
import gzip
import re
import shlex
import subprocess
import tarfile
from collections import Counter

import pytest
from program import build_command, run_driversweep

CLASSES = """Missense_Mutation Nonsense_Mutation Nonstop_Mutation Frame_Shift_Del Frame_Shift_Ins In_Frame_Del
In_Frame_Ins Splice_Site Translation_Start_Site Start_Codon_SNP Start_Codon_Del Start_Codon_Ins Stop_Codon_Del
Stop_Codon_Ins""".split()


@pytest.fixture
def data_directory(data_root):
    return data_root / "data"


def read_lines(path):
    content = path.read_bytes()
    text = (gzip.decompress(content) if path.suffix == ".gz" else content).decode(errors="replace")
    return [line for line in re.split("\r?\n", text) if line.strip()]


def read_records(path):
    table = [line for line in read_lines(path) if not line.startswith("#")]
    return list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))


def normalize_symbol(name):
    """Normalizes the name forms that occur in these files. Returns None for the two ambiguous dates."""
    date = re.fullmatch(r"(\d+)-(Sep|Mar|Dec)", name)
    if not date:
        return name.upper().split("|")[0]
    if name in ("1-Mar", "2-Mar"):
        return None
    return "SEP15" if name == "15-Sep" else {"Sep": "SEPT", "Mar": "MARCH", "Dec": "DEC"}[date[2]] + date[1]


def get_patient_id(name):
    return name[:12] if name.startswith("TCGA") else name


def inspect_table(name, *flags):
    output_lines = run_driversweep("inspect", *flags, "--table", name).stdout.splitlines()[1:]
    cells = [tuple(row) for row in csv.reader(output_lines, delimiter="\t")]
    assert cells == sorted(cells)
    return set(cells)


def read_audit(*flags):
    """Returns the audit as {description: count}."""
    matches = re.findall(r"^[ !] +([\d,]+) (.*)$", run_driversweep("inspect", *flags).stdout, re.MULTILINE)
    return {text: int(count.replace(",", "")) for count, text in matches}


def make_edge_set(pairs):
    endpoints = ((normalize_symbol(a), normalize_symbol(b)) for a, b in pairs)
    return {(min(a, b), max(a, b)) for a, b in endpoints if a and b and a != b}


def read_maf_calls(path):
    nonsilent = (row for row in read_records(path) if row["Variant_Classification"] in CLASSES)
    somatic = (row for row in nonsilent if row.get("Mutation_Status") != "GERMLINE")
    return {(get_patient_id(row["Tumor_Sample_Barcode"]), normalize_symbol(row["Hugo_Symbol"])) for row in somatic}


def read_matrix_calls(path, first_column, values):
    header, *body = read_lines(path)
    samples = [get_patient_id(name) for name in header.split("\t")[first_column:]]
    calls = set()
    for line in body:
        cells = line.split("\t")
        calls |= {
            (sample, normalize_symbol(cells[0]))
            for sample, cell in zip(samples, cells[first_column:])
            if cell in values
        }
    return {call for call in calls if call[1]}


def test_input_cases(data_root):
    cases = sorted(data_root.glob("cases*/*"))
    assert cases
    for case in cases:
        command_line = build_command("inspect", *shlex.split((case / "command").read_text()))
        process = subprocess.run(command_line, cwd=case, capture_output=True, text=True)
        if (case / "expected.tsv").exists():
            assert (process.returncode, process.stdout) == (0, (case / "expected.tsv").read_text()), (
                case,
                process.stderr,
            )
        else:
            assert process.returncode == 2, case
            assert all(
                argument in process.stderr.lower() for argument in (case / "refused.txt").read_text().lower().split()
            ), case


def test_one_line_per_sample(data_directory):
    files = [data_directory / "pan12/src_snvs.tsv", data_directory / "pan12/src_cnas.tsv"]
    cells = [line.split() for path in files for line in read_lines(path)]
    calls = {(row[0], normalize_symbol(gene.split("(")[0])) for row in cells for gene in row[1:]}
    assert inspect_table("mutations", "--mutations", *files) == calls
    assert len(inspect_table("samples", "--mutations", *files)) == 3110


@pytest.mark.parametrize("pattern", ["brca/*.maf.gz", "stad/*.maf.gz", "formats/tcga_laml.maf.gz", "formats/0b*.gz"])
def test_mafs(data_directory, pattern):
    (path,) = data_directory.glob(pattern)
    calls = read_maf_calls(path)
    burden = Counter(sample for sample, _ in calls)
    assert inspect_table("mutations", "--mutations", path) == {call for call in calls if burden[call[0]] <= 500}


@pytest.mark.parametrize(
    "name, identifier, values",
    [
        ("formats/all_thresholded.by_genes.txt", 3, {"2", "-2"}),
        ("stad/STAD_cnv_gistic.tsv.gz", 1, {"2", "-2"}),
        ("brca/BRCA_cnv_binary.tsv.gz", 1, {"1"}),
    ],
)
def test_copy_number_matrices(data_directory, name, identifier, values):
    assert inspect_table("mutations", "--set", f"cohort.copy_number={data_directory / name}") == read_matrix_calls(
        data_directory / name, identifier, values
    )


def test_gistic_peaks(data_directory):
    expected = set()
    lesions = [line.split("\t") for line in read_lines(data_directory / "formats/all_lesions.conf_99.txt")]
    for kind in ("amp", "del"):
        rows = [line.split("\t") for line in read_lines(data_directory / f"formats/{kind}_genes.conf_99.txt")]
        for peak in lesions[1:]:
            if peak[0].lower().startswith(kind) and "CN values" not in peak[0]:
                column = rows[3].index(peak[2].split("(")[0])
                genes = {normalize_symbol(row[column]) for row in rows[4:] if row[column]}
                samples = [get_patient_id(name) for name, level in zip(lesions[0][9:], peak[9:]) if level == "2"]
                expected |= {(sample, gene) for sample in samples for gene in genes}
    assert expected
    assert inspect_table("mutations", "--copy-number", data_directory / "formats/all_lesions.conf_99.txt") == expected


def test_study_directory(data_directory, tmp_path):
    with tarfile.open(data_directory / "formats/cbioportal_lung_msk_2017.tar.gz") as tar:
        tar.extractall(tmp_path)
    study = tmp_path / "lung_msk_2017"
    panels = {
        path.stem.split("_")[-1].upper(): set(read_lines(path)[-1].upper().split()[1:])
        for path in study.glob("data_gene_panel_*")
    }
    calls = read_maf_calls(study / "data_mutations_extended.txt")
    calls |= read_matrix_calls(study / "data_CNA.txt", 1, {"2", "-2", "-1.5"})
    fusions = {
        (row["Tumor_Sample_Barcode"], normalize_symbol(row["Hugo_Symbol"]))
        for row in read_records(study / "data_fusions.txt")
    }
    sample_panels = {row["SAMPLE_ID"]: row["mutations"] for row in read_records(study / "data_gene_matrix.txt")}
    covered_genes = set.intersection(*panels.values())
    fusion_genes = set.intersection(
        *(genes | {gene for sample, gene in fusions if sample_panels[sample] == name} for name, genes in panels.items())
    )
    expected = {call for call in calls if call[1] in covered_genes}
    expected |= {call for call in fusions if call[1] in fusion_genes}
    assert "EML4" in fusion_genes - covered_genes
    assert inspect_table("mutations", "--mutations", study) == expected
    assert (
        inspect_table("mutations", "--mutations", data_directory / "formats/cbioportal_lung_msk_2017.tar.gz")
        == expected
    )
    counts = read_audit("--mutations", study)
    assert counts["samples"] == 915
    assert counts["file not read (*_data_cna_hg19_seg)"] == 1


@pytest.mark.parametrize(
    "edges, index, min_confidence",
    [
        ("networks/hint_edge_file.txt", "networks/hint_index_file.txt", 0),
        ("networks/hint_edge_file.txt", "networks/hint_index_case_kept.txt", 0),
        ("networks/intact_edge_file.txt", "networks/intact_index_file.txt", 0.5),
        ("networks/irefindex9_edge_list", "networks/irefindex9_index_gene", 0),
        ("formats/string_protein_links_test.txt.gz", "formats/string_protein_info_test.txt.gz", 0.7),
    ],
)
def test_networks_with_an_index(data_directory, edges, index, min_confidence):
    gene_names = dict(line.split()[:2] for line in read_lines(data_directory / index))
    scale = 1000 if "string" in edges else 1
    cells = [line.split() for line in read_lines(data_directory / edges) if not line.startswith("protein1")]
    expected = make_edge_set(
        (gene_names[a], gene_names[b]) for a, b, score in cells if float(score) / scale >= min_confidence
    )
    assert (
        inspect_table(
            "edges",
            "--network",
            data_directory / edges,
            "--index",
            data_directory / index,
            "--min-confidence",
            min_confidence,
        )
        == expected
    )


def test_other_networks(data_directory):
    sif = data_directory / "formats/galFiltered.sif"
    assert inspect_table("edges", "--network", sif) == make_edge_set(line.split()[::2] for line in read_lines(sif))
    tab3 = data_directory / "formats/BIOGRID-GENE-111808-4.4.214.tab3.txt"
    cells = [line.split("\t") for line in read_lines(tab3)]
    human = (row[7:9] for row in cells if row[12] == "physical" and row[15] == row[16] == "9606")
    assert inspect_table("edges", "--network", tab3) == make_edge_set(human)
    intact = inspect_table("edges", "--network", data_directory / "formats/psimitab_10075675.txt")
    assert intact == {("SEC23A", "SEC24B"), ("SEC23A", "SEC24C")}
    assert inspect_table("edges", "--network", data_directory / "formats/psimitab_mitab27_line_header.txt") == {
        ("BLA", "LY96")
    }
    biogrid = data_directory / "networks/biogrid_pathfindR_edges.tsv.gz"
    edges = make_edge_set(line.split("\t") for line in read_lines(biogrid)[1:])
    genes = {gene for edge in edges for gene in edge}
    assert read_audit("--network", biogrid)[f"edges between {len(genes):,} genes"] == len(edges)


def test_gene_lists_and_scores(data_directory):
    for path in [
        *data_directory.glob("*/*intogen.txt"),
        *data_directory.glob("pan12/*2*.txt"),
        *data_directory.glob("genesets/[Cd]*"),
    ]:
        names = {
            (normalize_symbol(line.split()[0]),) for line in read_lines(path) if not line.startswith("Gene Symbol")
        }
        assert inspect_table("genes", "--genes", path) == names, path
    scores = data_directory / "pan12/pan12.gene2mutsig.txt"
    assert read_audit("--set", f"cohort.scores={scores}")["genes with a score"] == len(read_lines(scores))


def test_gene_sets(data_directory):
    for path in [*data_directory.glob("*/*.gmt*")]:
        cells = [line.split("\t") for line in read_lines(path)]
        members = {(row[0].strip(), normalize_symbol(gene)) for row in cells for gene in row[2:] if gene}
        assert inspect_table("pathways", "--pathways", path) == members, path
    edges = data_directory / "pathways/pid_edges.tsv.gz"
    members = {
        (row["pathway"].strip(), normalize_symbol(row[end]))
        for row in read_records(edges)
        for end in ("source", "target")
    }
    assert inspect_table("pathways", "--pathways", edges) == members


def test_aliases(data_directory, tmp_path):
    hgnc = data_directory / "formats/hgnc_complete_set.txt.gz"
    (tmp_path / "genes.txt").write_text("MLL3\nFAM123B\n2-Sep\nlkb1\nTP53\nNA\n")
    renamed = inspect_table("genes", "--genes", tmp_path / "genes.txt", "--aliases", hgnc)
    assert renamed == {(gene,) for gene in ("KMT2C", "AMER1", "SEPTIN2", "STK11", "TP53", "NA")}
    assert read_audit("--aliases", hgnc)["rows read as HGNC symbols"] == len(read_lines(hgnc)) - 1


def test_clinical_tables(data_directory):
    cohort = ["--mutations", data_directory / "pan12/src_snvs.tsv"]
    patients = {line.split()[0] for line in read_lines(data_directory / "pan12/src_snvs.tsv")}
    types, survival = (
        data_directory / "pan12/pan12_patient_cancer_type.tsv",
        data_directory / "pan12/tcga_cdr_survival.tsv",
    )
    followed_patients = {
        row["bcr_patient_barcode"] for row in read_records(survival) if "NA" not in (row["OS"], row["OS.time"])
    }
    counts = read_audit(*cohort, "--set", f"cohort.cancer_types={types}", "--set", f"cohort.survival={survival}")
    assert counts[next(text for text in counts if text.startswith("cancer types"))] == len(
        {row["study"] for row in read_records(types)}
    )
    assert counts["patients with survival"] == len(patients & followed_patients)

    maf, annotation = data_directory / "formats/tcga_laml.maf.gz", data_directory / "formats/tcga_laml_annot.tsv"
    followed_patients = {
        row["Tumor_Sample_Barcode"] for row in read_records(annotation) if row["days_to_last_followup"].isdigit()
    }
    counts = read_audit("--mutations", maf, "--set", f"cohort.survival={annotation}")
    assert counts["patients with survival"] == len(
        followed_patients & {row["Tumor_Sample_Barcode"] for row in read_records(maf)}
    )


def test_expression(data_directory):
    for path in [*data_directory.glob("*/*_gene*.tsv.gz"), *data_directory.glob("brca/*dawnrank*")]:
        if path.parent.name == "ncrna":
            continue
        header, *body = read_lines(path)
        counts = read_audit("--set", f"cohort.expression={path}")
        assert counts[f"rows read as a matrix of {len(header.split()) - 1} columns"] == len(body), path
        assert counts["genes with expression"] == len(
            {normalize_symbol(line.split("\t", 1)[0]) for line in body} - {None}
        ), path
        assert counts.get("columns are normal tissue", 0) == len(re.findall(r"-Normal|TCGA.{9}1", header)), path


@pytest.mark.parametrize("cohort", ["brca", "stad"])
@pytest.mark.parametrize("kind, noun", [("mirna", "miRNA"), ("lncrna", "lncRNA")])
def test_rnas(data_directory, cohort, kind, noun):
    def normalize_name(name):
        return "-".join(re.sub("-[35]p$", "", name.lower()).split("-")[:3]) if kind == "mirna" else name.upper()

    (list_path,) = data_directory.glob(f"{cohort}/*_{kind}s*.txt")
    expected_names = {normalize_name(line.strip()) for line in read_lines(list_path)}
    files = {f"{kind}_attributes": next(data_directory.glob(f"{cohort}/*{kind}*.gz"))}
    files[f"{kind}_gene"] = (
        data_directory / "ncrna" / ("mirna_gene_mirtarbase.tsv.gz" if kind == "mirna" else "LncTar.csv.gz")
    )
    if kind == "mirna":
        files["mirna_lncrna"] = data_directory / "ncrna/mirna_lncrna.tsv.gz"
    for name, path in files.items():
        file_names = {
            normalize_name(identifier) for identifier in {re.match("[^\t,]*", line)[0] for line in read_lines(path)[1:]}
        }
        counts = read_audit("--set", f"cdpminer.{kind}s={list_path}", "--set", f"cdpminer.{name}={path}")
        assert counts[f"of {len(expected_names)} {noun}s matched"] == len(expected_names & file_names), path
