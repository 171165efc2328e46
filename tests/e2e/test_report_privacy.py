"""No name that could identify a patient reaches the report, wherever in the inputs it occurs."""

import json
import re

import pytest
from program import export_table, parse_tsv, run_driversweep
from report_pages import read_page, skip_without_report, write_report
from small_study import CDPMINER, MEXCOWALK

MARKER = "ZQXV"


def assert_no_marker(results):
    """Asserts that the results file contains the marker, and that its report does not."""
    skip_without_report()
    assert MARKER.encode() in results.read_bytes()
    page = write_report(results)
    page_data = json.dumps(read_page(page))
    assert re.findall(f".{{0,60}}{MARKER}.{{0,20}}", page_data, re.IGNORECASE) == []
    return page_data


def mark_sample_names(directory):
    """Prefixes the marker to every sample name in every file. Returns the new names."""
    samples = [row["sample"] for row in parse_tsv((directory / "cancer_types.tsv").read_text())]
    new_names = {sample: f"{MARKER}-{index}" for index, sample in enumerate(samples)}
    for path in directory.iterdir():
        path.write_text(re.sub(r"[^\t\n]+", lambda cell: new_names.get(cell[0], cell[0]), path.read_text()))
    return list(new_names.values())


def list_network_genes(directory):
    lines = (directory / "network.tsv").read_text().splitlines()[1:]
    return sorted({gene for line in lines for gene in line.split("\t")[:2]})


def test_file_directory_and_column_names_are_omitted(small_study):
    directory = small_study.directory.rename(small_study.directory.with_name(f"{MARKER}_directory"))
    samples = mark_sample_names(directory)
    genes = list_network_genes(directory)
    matrix_rows = [[gene, *(str((row * column) % 7) for column in range(60))] for row, gene in enumerate(genes)]
    matrix = "".join("\t".join(cells) + "\n" for cells in [["gene", *samples], *matrix_rows])
    for name, content in {"attributes.tsv": matrix, "expression.tsv": matrix, "genes.txt": "\n".join(genes)}.items():
        (directory / name).write_text(content)
    (directory / "samples.txt").write_text("\n".join([*samples[1:], f"{MARKER}-absent"]))
    for path in list(directory.iterdir()):
        path.rename(directory / f"{MARKER}_{path.name}")
    sweep = f"""
        [cohort]
        mutations = "mutations.tsv"
        cancer_types = "cancer_types.tsv"
        survival = "survival.tsv"
        expression = "expression.tsv"
        samples = "samples.txt"
        genes = "genes.txt"
        [networks.first]
        edges = "network.tsv"
        [references]
        known = "known_genes.txt"
        [gene_sets]
        processes = "gene_sets.gmt"
        {MEXCOWALK}{CDPMINER}starts = 1
        gene_attributes = "attributes.tsv"
    """
    (directory / "sweep.toml").write_text(sweep.replace('= "', f'= "{MARKER}_'))
    run_driversweep("run", "sweep.toml", "-o", f"{MARKER}.h5", cwd=directory)
    assert "rows of cdpminer.gene_attributes" in assert_no_marker(directory / f"{MARKER}.h5")


def test_a_second_id_column_is_not_shown_as_genes(small_study):
    path = small_study.directory / "mutations.tsv"
    genes = list_network_genes(small_study.directory)
    rows = [[f"sample{index}", f"{MARKER}{index // 2}", *genes[index % 9 :: 17]] for index in range(60)]
    path.write_text("".join("\t".join(cells) + "\n" for cells in rows))
    run_driversweep(
        "run", "--mutations", path, "--network", "network.tsv", "-o", small_study.results, cwd=small_study.directory
    )
    assert genes[0] in assert_no_marker(small_study.results)


def test_patient_ids_given_as_cancer_types_are_not_shown(small_study):
    path = small_study.directory / "cancer_types.tsv"
    rows = parse_tsv(path.read_text())
    lines = [f"{row['sample']}\t{f'{MARKER}{index}' if index < 5 else 'LUNG'}\n" for index, row in enumerate(rows)]
    path.write_text("sample\tcancer_type\n" + "".join(lines))
    run_driversweep(*small_study.write_sweep())
    assert any(MARKER in row["cancer_type"] for row in export_table(small_study.results, "cancer_types"))
    assert "LUNG" in assert_no_marker(small_study.results)


@pytest.mark.parametrize("method_flags", [[], ["--theta", 0.5]])
def test_misaligned_rows_and_unread_files_of_a_study_directory_are_not_shown(small_study, method_flags):
    study_directory = small_study.directory / f"{MARKER}_study"
    study_directory.mkdir()
    genes = list_network_genes(small_study.directory)
    rows = [["Hugo_Symbol", "Variant_Classification", "Tumor_Sample_Barcode"]]
    for index in range(60):
        rows += [[gene, "Missense_Mutation", f"{MARKER}-{index}"] for gene in genes[index % 9 :: 11]]
    rows += [[genes[0], f"{MARKER}-1", "Missense_Mutation"], [f"{MARKER}-2", "Missense_Mutation", genes[0]]]
    (study_directory / "data_mutations.txt").write_text("".join("\t".join(cells) + "\n" for cells in rows))
    (study_directory / f"data_trial_{MARKER}1.seg").write_text("ID\tchrom\n")
    flags = ["--mutations", study_directory, "--network", "network.tsv", *method_flags]
    run_driversweep("run", *flags, "-o", small_study.results, cwd=small_study.directory)
    assert "not read" in assert_no_marker(small_study.results)
