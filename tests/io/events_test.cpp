

#include "io/inputs.hpp"

using namespace driversweep;
using namespace driversweep::io;
using namespace driversweep::test;

TEST_CASE("Records hold each coding mutation, silent ones and hypermutated samples included") {
  InputFixture inputs;
  inputs.add_mutations(
      "Hugo_Symbol\tChromosome\tStart_Position\tVariant_Classification\tReference_Allele\tTumor_Seq_Allele1\t"
      "Tumor_Seq_Allele2\tTumor_Sample_Barcode\tMutation_Status\tHGVSp_Short\n"
      "TP53\tchr17\t7675088\tMissense_Mutation\tC\tC\tT\tS2\tSomatic\tp.R175H\n"
      "TP53\tchr17\t7674000\tFrame_Shift_Del\tCA\tCA\t-\tS2\tSomatic\tp.K320Rfs*25\n"
      "TTN\t2\t900\tSilent\tG\tA\tG\tS2\tSomatic\tp.L30=\n"
      "ATM\t11\t5\tSilent\tG\tG\tA\tS2\tGermline\tp.L3=\n"
      "ATM\t11\t6\tIntron\tG\tG\tA\tS2\tSomatic\t\n"
      "AR\tX\t70\tNonsense_Mutation\tA\tA\tT\tS1\tSomatic\tp.K7*\n"
      "TP53\t17\t80\tSplice_Site\tA\tA\tG\tS1\tSomatic\te5-2\n");
  inputs.cohort.max_genes_per_sample = 1;
  inputs.cohort.cancer_types.path = inputs.write_file("sample\ttype\nS1\tLUAD\nS2\tLUAD\n");
  const Study plain_study = inputs.load_inputs();
  CHECK(plain_study.mutations.empty());

  inputs.keeps_mutation_records = true;
  const Study study = inputs.load_inputs();
  CHECK(format_records(study) ==
        "S2 TP53 frameshift 320 17:7674000 ->-; S2 TP53 missense 175 17:7675088 C>T; S2 TTN silent 30 2:900 G>A; "
        "S1 AR nonsense 7 23:70 A>T; S1 TP53 splice_site 0 17:80 A>G");
  CHECK(format_calls(study) == "S2: TP53");
  CHECK(format_events(study) == "mutation AR 23: S1; mutation TP53 17: S2 S1");
  CHECK(study.hypermutated.cohort.cancer_type == std::vector{0});
  CHECK(study.hypermutated.cohort.altered.entries == std::vector(2, SampleId{0}));
  CHECK(format_events(plain_study) == format_events(study));
  CHECK(format_audit(plain_study.audit) == format_audit(study.audit));
}

TEST_CASE("Hypermutated samples keep their survival, and the audit names a cancer type that only they have") {
  InputFixture inputs;
  inputs.add_mutations("S1 TP53 KRAS\nS2 TP53\n");
  inputs.cohort.max_genes_per_sample = 1;
  inputs.cohort.survival =
      inputs.cohort.cancer_types = {inputs.write_file("sample,type,OS,OS.time\nS1,SKCM,1,5\nS2,LUAD,0,9\n")};
  const Study study = inputs.load_inputs();
  REQUIRE(study.survival.size() == 2);
  CHECK((study.survival[1].sample == SampleId{1} && study.survival[1].time == 5));
  CHECK_THAT(format_audit(study.audit), contains_text("run on it (SKCM)"));
}

TEST_CASE("Copy-number calls and fusions are events") {
  InputFixture inputs;
  SECTION("with a direction") {
    inputs.add_mutations("Gene Symbol\tCytoband\tS1\tS2\nMYC\t8q24.21\t2\t-2\nAR\tXq12\t1\t2\n");
    inputs.add_mutations("S1\tPTEN(D)\tPTEN\nS2\tMYC(A)\n");
    CHECK(format_events(inputs.load_inputs()) ==
          "amplification AR 23: S2; amplification MYC 8: S1 S2; deletion MYC 8: S2; mutation PTEN 0: S1; "
          "deletion PTEN 0: S1");
  }
  SECTION("without a direction, on the chromosome of the HGNC table") {
    inputs.cohort.aliases = inputs.write_file("symbol\tprev_symbol\tlocation\nMYC\t\t8q24.21\n");
    inputs.cohort.copy_number = {inputs.write_file("gene\tS1\tS2\nMYC\t1\t0\n")};
    CHECK(format_events(inputs.load_inputs()) == "copy_number MYC 8: S1");
  }
  SECTION("with both partners") {
    inputs.add_mutations(
        "Hugo_Symbol\tTumor_Sample_Barcode\tFusion\nALK\tS1\tEML4-ALK\nRET\tS1\tRET-intragenic\nEML4\tS1\tEML4-ALK\n");
    inputs.add_mutations("Sample_Id\tSite1_Hugo_Symbol\tSite2_Hugo_Symbol\nS2\tEML4\tALK\n");
    CHECK(format_events(inputs.load_inputs()) == "fusion ALK EML4 0: S1 S2; fusion RET 0: S1");
  }
}

TEST_CASE("Samples of one patient share a patient index") {
  InputFixture inputs;
  SECTION("from MSK-IMPACT ids") {
    inputs.add_mutations("P-0000001-T01-IM3\tTP53\nP-0000001-T02-IM5\tTP53\nP-0000002-T01-IM3\tKRAS\n");
  }
  SECTION("from a clinical table") {
    inputs.add_mutations("A\tTP53\nB\tTP53\nC\tKRAS\n");
    inputs.cohort.cancer_types.path = inputs.write_file("patient\tsample\ttype\nC\tA\tLUAD\nC\tB\tLUAD\nNA\tC\tLUAD\n");
  }
  SECTION("from the mutation table") {
    inputs.add_mutations("sample\tpatient_id\tgene\nA\t1\tTP53\nB\t1\tTP53\nC\t2\tKRAS\n");
  }
  const Study study = inputs.load_inputs();
  CHECK(study.patients == std::vector<std::uint32_t>{0, 0, 1});
  CHECK(get_audit_count(study, "treat a patient's samples as one unit") == 2);
}
