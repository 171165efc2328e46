"""The VCF reader against bcftools (htslib), on valid files with awkward content."""

import random
import shutil
import subprocess

import pytest
from program import parse_tsv, run_driversweep

pytestmark = pytest.mark.skipif(not shutil.which("bcftools"), reason="bcftools is not installed")

TUMOURS = ["S 1", "007", "S#3"]
HEADER = """##fileformat=VCFv4.3
##contig=<ID=chr17>
##FILTER=<ID=q10,Description="Low, \\"really\\" low; ID=x">
##INFO=<ID=XCSQ,Number=.,Type=String,Description="Copied. Format: Allele|Consequence|SYMBOL">
##INFO=<ID=CSQ,Number=.,Type=String,Description="Annotations from Ensembl VEP. Format: Allele|Consequence|SYMBOL|HGVSp">
##INFO=<ID=NOTE,Number=1,Type=String,Description="Either a|b">
##INFO=<ID=SOMATIC,Number=0,Type=Flag,Description="">
##FORMAT=<ID=GT,Number=1,Type=String,Description="">
##FORMAT=<ID=DP,Number=1,Type=Integer,Description="">
##FORMAT=<ID=FT,Number=1,Type=String,Description="">
##normal_sample=N
#CHROM	POS	ID	REF	ALT	QUAL	FILTER	INFO	FORMAT	N	""" + "\t".join(
    TUMOURS
)
# REF, and each ALT with the allele that VEP writes for it.
SITES = [
    ("C", {"T": "T"}),
    ("C", {"T": "T", "G": "G", "*": "*"}),
    ("CA", {"C": "-", "CAA": "AA", "CT": "T"}),
    ("CA", {"C": "C", "TA": "TA"}),
    ("C", {"T": "T", "<NON_REF>": "<NON_REF>"}),
    ("C", {"C" + "A" * length: "A" * length for length in range(1, 13)}),
]


def make_sample_cell(generator, allele_count, reference_weight):
    alleles = ["0"] * reference_weight + [".", *map(str, range(1, allele_count + 1))]
    genotype = generator.choice("/|").join(generator.choices(alleles, k=generator.randint(1, 3)))
    return ":".join([genotype, "9", generator.choice(["PASS", ".", "q10"])][: generator.randint(1, 3)])


def make_record(generator, position):
    """Each allele has its own gene, whose name holds the allele, so that the oracle needs no rule to match them."""
    reference, alleles = generator.choice(SITES)
    annotations = [
        f"{vep_allele}|{generator.choice(['stop_gained', 'intron_variant'])}|G{position}X{allele}|p.A1%3D"
        for allele, vep_allele in alleles.items()
        if allele[0] in "ACGT"
    ]
    info = ["SOMATIC", 'NOTE="CSQ%3Dx', "XCSQ=T|stop_gained|DECOY", "CSQ=" + ",".join(annotations)]
    generator.shuffle(info)
    cells = [make_sample_cell(generator, len(alleles), weight) for weight in (20, 1, 1, 1)]
    site = ["chr17", str(position), "a;b", reference, ",".join(alleles), "1e2"]
    return "\t".join([*site, generator.choice(["PASS", ".", "PASS", "q10"]), ";".join(info), "GT:DP:FT", *cells])


def run_bcftools(*arguments):
    return subprocess.run(["bcftools", *arguments], check=True, capture_output=True, text=True).stdout


def query_calls(path):
    """Returns (sample, gene) from the fields and translated genotypes that htslib parses."""
    calls = set()
    for line in run_bcftools("query", "-f", r"%FILTER\t%INFO/CSQ[\t%TGT %FT]\n", path).splitlines():
        record_filter, annotations, normal, *tumours = line.split("\t")
        for _, consequence, gene, _ in (annotation.split("|") for annotation in annotations.split(",")):

            def is_carrier(cell):
                return gene.split("X")[1] in cell.split()[0].replace("|", "/").split("/")

            if record_filter != "q10" and consequence == "stop_gained" and not is_carrier(normal):
                calls |= {
                    (name, gene) for name, cell in zip(TUMOURS, tumours) if is_carrier(cell) and "q10" not in cell
                }
    return calls


def inspect_calls(path):
    rows = parse_tsv(run_driversweep("inspect", "--mutations", path, "--table", "mutations").stdout)
    return {(row["sample"], row["gene"]) for row in rows}


@pytest.fixture
def vcf(tmp_path):
    generator = random.Random(1)
    path = tmp_path / "calls.vcf"
    path.write_text("\n".join([HEADER, *(make_record(generator, position) for position in range(1, 600))]))
    return path


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_calls_are_those_that_htslib_parses(vcf, line_end):
    vcf.write_bytes(vcf.read_bytes().replace(b"\n", line_end.encode()))
    expected = query_calls(vcf)
    assert len(expected) > 200
    assert inspect_calls(vcf) == expected


@pytest.mark.parametrize("command", [("view", "-Oz"), ("norm", "-m-", "-Oz")])
def test_files_that_bcftools_rewrites_give_the_same_calls(vcf, tmp_path, command):
    run_bcftools(*command, "-o", tmp_path / "rewritten.vcf.gz", vcf)
    assert inspect_calls(tmp_path / "rewritten.vcf.gz") == query_calls(vcf)


@pytest.mark.parametrize("output_type", ["-Ob", "-Ou"])
def test_bcf_is_rejected_with_a_command_that_converts_it(vcf, tmp_path, output_type):
    directory = tmp_path / "calls"
    directory.mkdir()
    run_bcftools("view", output_type, "-o", directory / "P1.bcf", vcf)
    for path in (directory / "P1.bcf", directory):
        message = run_driversweep("inspect", "--mutations", path, expected_status=2).stderr
        assert "P1.bcf" in message and "binary VCF" in message
    command = message.split("`")[1].replace("NAME", str(directory / "P1")).split()
    subprocess.run(command, check=True)
    assert inspect_calls(directory) == query_calls(vcf)
