"""The reports of unusual sweeps, in a browser."""

import random
import subprocess

from program import PROGRAM, export_table, parse_tsv, run_driversweep
from report_pages import run_browser_test, skip_without_report, write_report
from small_study import INPUTS, MEXCOWALK, NETWORK, SmallStudy


def write_empty_report(study):
    (study.directory / "mutations.tsv").write_text("".join(f"sample{index}\tTP53\tMDM2\tATM\n" for index in range(10)))
    (study.directory / "network.tsv").write_text("TP53\tMDM2\nMDM2\tATM\n")
    run_driversweep(
        "run", "--mutations", "mutations.tsv", "--network", "network.tsv", "-o", study.results, cwd=study.directory
    )
    return write_report(study.results)


def write_partial_report(study):
    run_driversweep(*study.write_sweep(replicates=2), "--part", "1/2")
    return write_report(study.results)


def write_failed_report(study):
    run_driversweep(*study.write_sweep(MEXCOWALK.replace("[0.3, 0.5]", "0.3")))
    run_driversweep(*study.write_sweep(), env={"PETSC_OPTIONS": "-ksp_max_it 1"}, expected_status=1)
    return write_report(study.results)


def write_report_by_type(study):
    sweep_path = study.directory / "sweep.toml"
    sweep_path.write_text(INPUTS.replace("[references]", 'by = "cancer_type"\n[references]') + NETWORK + MEXCOWALK)
    run_driversweep("run", sweep_path, "-o", study.results)
    return write_report(study.results)


def write_degenerate_report(study):
    """A path of 60 genes, each altered in its own sample, and 60 samples with another gene."""
    genes = [f"GENE{index}" for index in range(60)]
    calls = [f"sample{index}\t{gene}\n" for index, gene in enumerate(genes + ["OTHER"] * 60)]
    (study.directory / "mutations.tsv").write_text("".join(calls))
    (study.directory / "network.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in zip(genes, genes[1:])))
    flags = ["--mutations", "mutations.tsv", "--network", "network.tsv", "--replicates", 19]
    run_driversweep("run", *flags, "-o", study.results, cwd=study.directory)
    return write_report(study.results)


def write_report_without_network(study):
    toy_program = PROGRAM.parent / "tests" / "toy_driversweep"
    (study.directory / "sweep.toml").write_text(
        INPUTS + "[toy]\ntoy_limit = [3, 5]\n[replicates]\nfixed_margins = 19\n"
    )
    for arguments in (["run", "sweep.toml", "-o", study.results], ["report", study.results]):
        subprocess.run([toy_program, *arguments], cwd=study.directory, check=True, capture_output=True)
    return study.results.with_suffix(".html")


def write_selected_mutations(study):
    """Writes a MAF with three hotspot genes among 600 passengers, and one hypermutated sample."""
    generator = random.Random(1)
    lines = ["Hugo_Symbol\tTumor_Sample_Barcode\tVariant_Classification\tHGVSp_Short\n"]
    for index in range(61):
        for gene in generator.sample(range(600), 590 if index == 60 else 25):
            variant_class = generator.choices(["Missense_Mutation", "Silent", "Nonsense_Mutation"], [18, 2, 1])[0]
            lines.append(f"GENE{gene}\tsample{index}\t{variant_class}\tp.A{generator.randint(1, 500)}V\n")
        driver = ["DRIVER", "SECOND", "DRIVER", "THIRD"][index % 4]
        lines.append(f"{driver}\tsample{index}\tMissense_Mutation\tp.G12D\n")
    (study.directory / "cohort.maf").write_text("".join(lines))


def write_driver_report(study):
    write_selected_mutations(study)
    run_driversweep("run", "--mutations", "cohort.maf", "-o", study.results, cwd=study.directory)
    return write_report(study.results)


def write_combined_network_report(study):
    write_selected_mutations(study)
    passenger_edges = "".join(f"GENE{index}\tGENE{(index * 7 + 1) % 600}\n" for index in range(600))
    (study.directory / "first.tsv").write_text(passenger_edges + "DRIVER\tSECOND\n")
    (study.directory / "second.tsv").write_text(passenger_edges + "SECOND\tTHIRD\n")
    flags = ["--mutations", "cohort.maf", "--network", "first.tsv", "--network", "second.tsv"]
    run_driversweep("run", *flags, "-o", study.results, cwd=study.directory)
    return write_report(study.results)


def test_unusual_sweeps_in_a_browser(small_inputs, tmp_path):
    skip_without_report()
    report_writers = {
        "empty": write_empty_report,
        "partial": write_partial_report,
        "failed": write_failed_report,
        "byType": write_report_by_type,
        "degenerate": write_degenerate_report,
        "noNetwork": write_report_without_network,
        "drivers": write_driver_report,
        "combined": write_combined_network_report,
    }
    fixture = {
        "pages": {name: write(SmallStudy(small_inputs, tmp_path / name)) for name, write in report_writers.items()},
        "cancerType": parse_tsv((small_inputs / "cancer_types.tsv").read_text())[0]["cancer_type"],
        "drivers": export_table(tmp_path / "drivers" / "results.h5", "drivers"),
    }
    run_browser_test("variants_test.js", "chromium", fixture)
