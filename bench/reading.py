"""Reading inputs.

The large MAFs repeat the rows of a real one, under new sample names. The baseline only reads three columns; ours also
takes the file's SHA-256 and builds the cohort.
"""

import gzip
import shutil
from collections.abc import Iterator
from pathlib import Path

from harness import (
    Bench,
    Measurement,
    Result,
    get_baseline_environment,
    compare_measurements,
    format_cost,
    format_duration,
    measure_command,
)

REQUIRED_COLUMNS = ["Hugo_Symbol", "Variant_Classification", "Tumor_Sample_Barcode"]
PANDAS = f"import sys, pandas; pandas.read_csv(sys.argv[1], sep='\\t', comment='#', usecols={REQUIRED_COLUMNS})"
GIGABYTE = 10**9
VCF_FIELDS = r"%CHROM\t%POS\t%REF\t%ALT\t%FILTER\t%CSQ[\t%GT]\n"


def write_maf(template_path: Path, path: Path, size: int) -> None:
    header, *rows = [
        row for row in gzip.decompress(template_path.read_bytes()).splitlines(True) if not row.startswith(b"#")
    ]
    body = b"".join(rows)
    with path.open("wb") as maf:
        maf.write(header)
        while maf.tell() < size:
            maf.write(body.replace(b"\tTCGA-", b"\tC%05d-" % (maf.tell() // len(body))))


def measure_inspect(bench: Bench, template_path: Path, path: Path, size: int) -> Measurement:
    write_maf(template_path, path, size)
    return bench.run_driversweep("inspect", "--mutations", path, repeat_count=2)


def write_vcfs(template_path: Path, directory: Path, file_count: int) -> None:
    """Writes tumour-normal VCFs of 300 records each, with five transcripts a record, from the rows of a real MAF."""
    header = (
        "##fileformat=VCFv4.2\n"
        + "".join(f"##contig=<ID={name}>\n" for name in range(1, 25))
        + '##FORMAT=<ID=GT,Number=1,Type=String,Description="Genotype">\n'
        + '##INFO=<ID=CSQ,Number=.,Type=String,Description="Format: Allele|Consequence|IMPACT|SYMBOL|Gene|'
        + 'Feature_type|Feature|BIOTYPE|HGVSp">\n'
        + "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tNORMAL\tTUMOR\n"
    )
    records = []
    for row in gzip.decompress(template_path.read_bytes()).decode().splitlines()[1:]:
        gene, chromosome, position, _, reference, alternate, variant_class, *_, change, _, _ = row.split("\t")
        if variant_class in ("Missense_Mutation", "Silent") and chromosome.isdigit():
            term = "synonymous_variant" if variant_class == "Silent" else "missense_variant"
            entry = f"{alternate}|{term}|MODERATE|{gene}|ENSG00000000001|Transcript|ENST00000000001|protein_coding|"
            info = "CSQ=" + ",".join([entry + change] * 5)
            records.append(f"{chromosome}\t{position}\t.\t{reference}\t{alternate}\t.\tPASS\t{info}\tGT\t0/0\t0/1\n")
    directory.mkdir()
    for index in range(file_count):
        text = header + "".join(records[index % 200 :: 200][:300])
        (directory / f"P{index}.vcf.gz").write_bytes(gzip.compress(text.encode(), 1))


def compare_vcf_reading(bench: Bench) -> Result:
    directory = bench.scratch_directory / "vcfs"
    write_vcfs(bench.data_directory / "brca/BRCA_firehose.maf.gz", directory, 1000)
    file_list = bench.scratch_directory / "vcfs.txt"
    file_list.write_text("".join(f"{path}\n" for path in directory.iterdir()))
    reading = bench.run_driversweep("inspect", "--mutations", directory, repeat_count=2)
    query = measure_command(["bcftools", "query", "-f", VCF_FIELDS, "--vcf-list", file_list, "-o", "/dev/null"])
    shutil.rmtree(directory)
    return compare_measurements("1,000 per-sample VCFs, against bcftools query", reading, query)


def run_benchmark(bench: Bench) -> Iterator[Result]:
    studies = {
        "the MEXCOwalk paper's inputs": bench.get_paper_study().to_toml(),
        "CDPMiner's inputs for breast cancer": bench.get_cancer_study("BRCA").to_toml("multiplex"),
    }
    for job, sweep in studies.items():
        seconds = measure_command([bench.build_directory / "bench/bench_reading", sweep]).output
        yield Result(f"loading {job}", format_duration(float(seconds)))

    if shutil.which("bcftools"):
        yield compare_vcf_reading(bench)

    maf = bench.scratch_directory / "large.maf"
    templates = {"14 columns": "brca/BRCA_firehose.maf.gz", "the GDC's 140 columns": "formats/*masked.maf.gz"}
    for shape, pattern in templates.items():
        template_path = next(bench.data_directory.glob(pattern))
        small_file = measure_inspect(bench, template_path, maf, GIGABYTE // 10)
        large_file = measure_inspect(bench, template_path, maf, GIGABYTE)
        pandas = measure_command(["/usr/bin/python3", "-c", PANDAS, maf], get_baseline_environment())
        yield compare_measurements(f"a 1 GB MAF of {shape}, against pandas", large_file, pandas)
        yield Result(
            "a tenth of it, and the time of the whole against that",
            format_cost(small_file),
            "",
            f"{large_file.seconds / small_file.seconds:.1f}×",
        )
    maf.unlink()
