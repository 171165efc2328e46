#include <cmath>

#include "io/inputs.hpp"

using namespace driversweep;
using namespace driversweep::io;
using namespace driversweep::test;

namespace {

const std::string maf_header = "Hugo_Symbol\tVariant_Classification\tTumor_Sample_Barcode\n";

/// Two panels, which share ALK, KRAS and TP53. The patient P1 has two samples.
void write_study_directory(InputFixture& inputs) {
  inputs.cohort.mutations = {inputs.scratch.get_directory() + "/study"};
  const auto write_study_file = [&](const std::string& name, const std::string& text) {
    inputs.scratch.write_file("study/" + name, text);
  };
  write_study_file("meta_variants.txt", "datatype: MAF\ndata_filename: variants.txt\n");
  write_study_file("variants.txt", maf_header + "TP53\tSplice_Site\tS1\nTP53\tSplice_Site\tS2\nRB1\tSplice_Site\tS2\n");
  write_study_file("data_cna.txt", "Hugo_Symbol\tS1\tS2\tS3\tS4\nKRAS\t1\t0\t2\t2\n");
  write_study_file("data_sv.txt",
                   "Sample_Id\tSV_Status\tSite1_Hugo_Symbol\tSite2_Hugo_Symbol\nS1\tSOMATIC\tEML4\tALK\n"
                   "S2\tGERMLINE\tALK\t\n");
  write_study_file("case_lists/cases_sequenced.txt", "case_list_ids: S1\tS2\tS3\n");
  write_study_file("data_clinical_sample.txt",
                   "#Patient\tSample\tType\tPanel\nPATIENT_ID\tSAMPLE_ID\tCANCER_TYPE\tGENE_PANEL\n"
                   "P1\tS1\tLung\tsmall\nP1\tS2\tLung\tlarge\nP2\tS3\tColon\tlarge\n");
  write_study_file("data_clinical_patient.txt",
                   "PATIENT_ID\tOS_STATUS\tOS_MONTHS\nP1\t1:DECEASED\t7.5\nP2\t0:LIVING\t20\n");
  write_study_file("data_gene_panel_small.txt", "stable_id: small\ngene_list:\tTP53\tKRAS\tALK\n");
  write_study_file("data_gene_panel_large.txt", "stable_id: large\ngene_list:\tTP53\tKRAS\tALK\tRB1\n");
  write_study_file("data_methylation.txt", "unread");
}

}  // namespace

TEST_CASE("every mutation format gives the same cohort") {
  const std::string text = GENERATE(
      as<std::string>{},
      maf_header + "TP53\tMissense_Mutation\t01\nkras\tsplice site\t01\nEGFR\tSilent\t02\nNA\tSplice_Site\t02\n",
      "Cohort export\n\n#sequenced_samples: 01 02\n" + maf_header + "TP53\tIn_Frame_Del\t01\n" + maf_header +
          "KRAS\tSplice_Site\t01\n",
      maf_header +
          "TP53\tIn_Frame_Del\t01\nTumor_Sample_Barcode\tHugo_Symbol\tMutation_Status\tVariant_Classification\n"
          "01\tKRAS\t\tSplice_Site\n02\tBRCA1\tGermline\tSplice_Site\n02\tRB1\tLOH\tSplice_Site\n",
      "sample,gene,effect\n01,TP53,Nonsense_Mutation\n01,KRAS,Splice_Site\n02,APC,Intron\n",
      "gene;patient\nTP53;01\nKRAS;01\n.;02\n", "\"sample\" \"gene\"\n\"1\" 01 TP53\n\"2\" 01 KRAS\n\"3\" 02 NA\n",
      "01 TP53 KRAS(A)\n02\n", "01,TP53,KRAS,,\n02,,,,\n", "sample\tgenes\n01\tTP53, KRAS\n02\t\n",
      "Mutations in our cohort\n01\tTP53\tKRAS\n02\tnone\n", "donor\tmutated_gene\n01\tTP53\n01\tKRAS\n02\tN/A\n",
      "gene\tsample\nTP53\t01\nsample\tgene\n01\tKRAS\n02\t.\n", "01,KRAS\n01,TP53\n02,NA\nsample,gene\n",
      maf_header + "TP53\tSplice_Site\t01\nKRAS\tSplice_Site\t01\n#N/A\tSplice_Site\t02\n",
      "sample,gene,mutated\n01,TP53,TRUE\n01,KRAS,1\n02,KRAS,FALSE\n",
      "Hugo_Symbol,Sample_Id,Value\nMYC,01,1\nTP53,01,-2\nKRAS,01,2\nRB1,02,-1\n",
      "gene\t01\t02\tTotal\nTP53\t1\t0\t1\nKRAS\t1\t0\t1\n", "gene\t01\t02\nTP53\t1\tNA\nKRAS\t1.0\t0\n",
      "\"sample\" \"gene\"\n\"a\" \"01\" \"TP53\"\n\"b\" \"01\" \"KRAS\"\n\"c\" \"02\" NA\n",
      maf_header + "a\tTP53\tSplice_Site\t01\nb\tKRAS\tSplice_Site\t01\nc\tAPC\tSilent\t02\n",
      "V1\tV2\n01\tTP53\n01\tKRAS\n02\tNA\n", ",sample,genes\n0,01,\"['TP53', 'KRAS']\"\n1,02,[]\n",

      "sample,gene,call\n01,KRAS,gain\n01,TP53,loss\n02,NA,gain\n", "Unnamed: 0,gene,01,02\n0,TP53,1,0\n1,KRAS,1,0\n",
      "01\tTP53\n02\tNA\n01 KRAS TP53\n", maf_header + "APC\tSilent\t02\nTP53 Splice_Site 01\nKRAS\tSplice_Site\t01\n",
      maf_header + "TP53;KRAS\tSplice_Site\t01\nAPC\tRNA\t02\n",
      "Gene\tSample_name\tCN\nKRAS\t01\tAmp\nTP53\t01\tDel\nRB1\t02\tNeutral\n",
      "Gene,Sample ID,Mutation "
      "Type,MS\nTP53,01,Splice_Site,\nKRAS,01,Splice_Site,Somatic\nAPC,02,Splice_Site,Germline\n",
      ",01,02\nTP53|7157,TRUE,FALSE\nKRAS,TRUE,FALSE\n",
      "Gene Symbol\tCytoband\t01\t02\nTP53\t17p13\t-1.5\t1\nKRAS\t12p12\t2\t-1\nMYC\t8q24\t1\t0\n");
  CAPTURE(text);
  InputFixture inputs;
  inputs.add_mutations(text);
  CHECK(format_calls(inputs.load_inputs()) == "01: KRAS TP53; 02:");
}

TEST_CASE("mutation files that would be misparsed are rejected") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"Hugo_Symbol\tVariant_Classification\nTP53\tSilent\n", "f1:1: no column names the samples"},
      {"sample\tchrom\tposition\nS1\tchr1\t5\n", "the rows may be samples or genes"},
      {"TP53\tMissense_Mutation\tS1\n", "head them Tumor_Sample_Barcode"},
      {maf_header + "TP53\tdamaging\tS1\n", "cohort.classes"},
      {maf_header + "TP53\tSilent\tS1\nKRAS\tSile", "f1:3: the row has 2 columns where 3 are expected"},
      {maf_header + "TP53\tSilent\tTUMOR\n" + maf_header + "KRAS\tSilent\tTUMOR\n", "f1:4: the sample is called TUMOR"},
      {maf_header + "TP53\tSilent\tM\xFCller\n", "f1:2: the sample name \"M?ller\""},
      {maf_header, "the cohort is empty"},
      {"sample,gene,effect\nS1,TP53,strong\nS1,APC,weak\nS1,RB1,synonymous_variant\n", "the column effect holds"},
      {"Hugo_Symbol Variant_Classification Tumor_Sample_Barcode\nAPC Silent Ward B\n", "f1:2: the row has more cells"},
      {"sample\tgene1\tgene2\nS1\t0\t1\n", "f1:2: \"0\" is not a gene, but the header"},
      {"TP53 (7157),APC (324),\n2.0,0.0,ACH-1\n0.0,1.0,ACH-2\n", "the first does not hold the samples"},
      {"sample\tgene\tstatus\nS1\tMYC\tAmp\nS1\tAPC\tNeutral\nS2\tRB1\tunclear\n",
       "\"unclear\" in column 3 is not a call"},
      {"TP53\nKRAS\n", "no line has a gene"},
      {"gene\tS1\tS2\nMYC\t0\t0.37\n", "f1:2: 0.37 in column 3 is not a call"},
      {"gene\tS1\tS2\nMYC\t0\t1\nRB1\t0\t1\t1\n", "f1:3: the row has 4 columns"},
      {"Locus\tBase\nchr17:7675088\tC\nchr12:25245350\tC\n",
       "the first line is \"Locus | Base\". The supported formats"},
      {"S1\tTP53\tAPC\t3\nS2\tKRAS\tRB1\t1\n", "\"3\" on line 1 is not a gene"},
      {"gene\tS1\tS2\nMYC\t5\t-1\n", "is not a call on the scale"},
      {"TP53\tS1\nKRAS\tS1\n", "head them Tumor_Sample_Barcode"},
      {"S1\tTP53\tp.R175H\n", "head them Tumor_Sample_Barcode"},
      {"sample\tgene\na\tS1\tTP53\nb\tS1\tAPC\nc\tS2\tAPC\n", "f1:1: every row has one cell more"},
  }));
  InputFixture inputs;
  inputs.add_mutations(text);
  CHECK_THAT(inputs.get_error_message(), contains_text(message));
}

TEST_CASE("a sample name that is the only cell of its line is not split at spaces") {
  InputFixture inputs;
  inputs.add_mutations("MCF7\tTP53\nA549\tKRAS\nHeLa S3\n");
  inputs.cohort.samples.path = inputs.write_file("MCF7\tMCF10\nA549\tlung\nHeLa S3\n");
  const Study study = inputs.load_inputs();
  CHECK(format_calls(study) == "A549: KRAS; HeLa S3:; MCF7: TP53");
}

TEST_CASE("a CN column of copy counts is not parsed as calls") {
  InputFixture inputs;
  inputs.add_mutations("sample\tgene\tCN\nS1\tCDKN2A\t0\nS2\tMYC\t8\n");
  CHECK(format_calls(inputs.load_inputs()) == "S1: CDKN2A; S2: MYC");
}

TEST_CASE("quoted lines with two genes each have no row names") {
  InputFixture inputs;
  inputs.add_mutations("\"sample\"\t\"genes\"\n\"S1\"\t\"TP53\"\t\"KRAS\"\n");
  CHECK(format_calls(inputs.load_inputs()) == "S1: KRAS TP53");
}

TEST_CASE("the audit accounts for every row of a MAF") {
  InputFixture inputs;
  inputs.add_mutations(maf_header +
                       "TP53\tSplice_Site\tTCGA-AA-0001-01\nAPC\tSplice_Site\tTCGA-AA-0001-10\n"
                       "RB1\tSilent\tTCGA-AA-0001\n1-Mar\tSplice_Site\tS2\nUnknown\tSplice_Site\tS2\nMET\tOdd\tS2\n");
  const Study study = inputs.load_inputs();
  CHECK(format_calls(study) == "S2:; TCGA-AA-0001: TP53");
  CHECK(get_audit_count(study, "rows read as MAF") == 6);
  for (const char* reason : {"normal tissue", "does not count", "a date", "no name", "not known"})
    CHECK(get_audit_count(study, reason) == 1);
  CHECK_THAT(format_audit(study.audit), !contains_text("TCGA") && contains_text("!          1 dropped: a date"));
}

TEST_CASE("cohort.classes selects the counted variant classes") {
  InputFixture inputs;
  inputs.add_mutations(maf_header +
                       "TP53\tstopgain\tS1\nKRAS\tsynonymous SNV\tS1\nAPC\tsynonymous SNV\tS1\nRB1\tSplice_Site\tS1\n");
  inputs.cohort.classes = {"Stopgain"};
  CHECK(format_calls(inputs.load_inputs()) == "S1: TP53");
}

TEST_CASE("a copy-number matrix limits the cohort to the samples of both assays, and a list of calls does not") {
  InputFixture inputs;
  inputs.add_mutations(maf_header + "TP53\tSplice_Site\tS1\nMYC\tSplice_Site\tS2\nRB1\tSplice_Site\tS3\n");
  SECTION("a 0/1 matrix") {
    inputs.cohort.copy_number = {inputs.write_file("gene\tS2\tS3\tS4\nMYC\t1\t0\t1\n")};
    const Study study = inputs.load_inputs();
    CHECK(format_calls(study) == "S2: MYC; S3: RB1");
    CHECK(format_calls(study, study.copy_number) == "S2: MYC; S3:");
    CHECK(get_audit_count(study, "not assayed for both") == 2);
  }
  SECTION("marked genes") {
    inputs.add_mutations("S4\tMYC(A)\n");
    const Study study = inputs.load_inputs();
    CHECK(format_calls(study, study.copy_number) == "S1:; S2:; S3:; S4: MYC");
  }
  SECTION("disjoint sample names") {
    inputs.add_mutations("gene\tX1\nMYC\t-2\n");
    CHECK_THAT(inputs.get_error_message(),
               contains_text("share no samples") && contains_text("X1") && contains_text("S1"));
  }
}

TEST_CASE("only distinct point mutations make a sample hypermutated") {
  InputFixture inputs;
  inputs.add_mutations("S1 A B C\nS2 A A B C(A) D(D)\n");
  inputs.cohort.max_genes_per_sample = 2;
  CHECK(format_calls(inputs.load_inputs()) == "S2: A B C D");
}

TEST_CASE("cohort.samples limits the cohort") {
  InputFixture inputs;
  inputs.add_mutations("Ward A\tTP53\nWard B\tKRAS\n");
  inputs.cohort.samples.path = inputs.write_file("Ward B\nWard C\n");
  const Study study = inputs.load_inputs();
  CHECK(format_calls(study) == "Ward B: KRAS");
  CHECK(get_audit_count(study, "listed sample is not in") == 1);
}

TEST_CASE("a study directory provides calls, cohort, panels and clinical tables") {
  InputFixture inputs;
  write_study_directory(inputs);
  SECTION("complete directory") {
    const Study study = inputs.load_inputs();
    CHECK(format_calls(study) == "S1: ALK TP53; S2: TP53; S3: KRAS");
    CHECK(format_calls(study, study.copy_number) == "S1:; S2:; S3: KRAS");
    CHECK(study.genes.join_names(study.panel.value()) == "ALK KRAS TP53");
    CHECK(study.cancer_types == std::vector<std::string>{"Colon", "Lung"});
    CHECK(study.cohort.cancer_type == std::vector<std::int32_t>{1, 1, 0});
    REQUIRE(study.survival.size() == 2);
    CHECK(
        (study.survival[0].time == 7.5 && study.survival[0].has_event && study.survival[1].sample == to_sample_id(2)));
    CHECK_THAT(format_audit(study.audit), contains_text("1 file not read (data_methylation_txt)"));
    CHECK(get_audit_count(study, "not on every panel") == 2);
  }
  SECTION("samples of one panel keep all their genes") {
    inputs.cohort.samples.path = inputs.write_file("S2\nP2\n");
    CHECK(format_calls(inputs.load_inputs()) == "S2: RB1 TP53; S3: KRAS");
  }
  SECTION("a panel without a file covers the genes altered on it") {
    std::filesystem::remove(inputs.cohort.mutations[0] + "/data_gene_panel_small.txt");
    const Study study = inputs.load_inputs();
    CHECK(format_calls(study) == "S1: ALK TP53; S2: TP53; S3:");
    CHECK(get_audit_count(study, "no data_gene_panel file") == 1);
  }
  SECTION("an invalid optional clinical table is not an error") {
    inputs.scratch.write_file("study/data_clinical_patient.txt", "PATIENT_ID\tOS_STATUS\tOS_MONTHS\nP1\tLIVING\t>90\n");
    CHECK(get_audit_count(inputs.load_inputs(), "give it as cohort.survival") == 1);
  }
  SECTION("copy number in the long format, without its zeros") {
    std::filesystem::remove(inputs.cohort.mutations[0] + "/data_cna.txt");
    inputs.scratch.write_file(
        "study/meta_cna.txt",
        "genetic_alteration_type: COPY_NUMBER_ALTERATION\ndatatype: DISCRETE_LONG\ndata_filename: long.txt\n");
    inputs.scratch.write_file(
        "study/long.txt",
        "Hugo_Symbol\tEntrez_Gene_Id\tSample_Id\tValue\nKRAS\t3845\tS1\t1\nKRAS\t3845\tS3\t2\nKRAS\t3845\tS4\t2\n");
    inputs.scratch.write_file("study/case_lists/cases_cna.txt", "case_list_ids: S1\tS2\tS3\tS4\n");
    const Study study = inputs.load_inputs();
    CHECK(format_calls(study) == "S1: ALK TP53; S2: TP53; S3: KRAS");
    CHECK(format_calls(study, study.copy_number) == "S1:; S2:; S3: KRAS");
  }
  SECTION("a missing data file") {
    std::filesystem::remove(inputs.cohort.mutations[0] + "/variants.txt");
    CHECK_THAT(inputs.get_error_message(),
               contains_text("meta_variants.txt: its data file \"variants.txt\" is not in"));
  }
}

TEST_CASE("cancer types and survival are read from sample tables") {
  InputFixture inputs;
  inputs.add_mutations("S1 TP53\nS2 TP53\nS3 TP53\n");
  const std::string path = inputs.write_file(
      "site\tpatient\ttype\tOS\tOS.time\tPFI\tPFI.time\nlung\tS1\tLUAD\t1\t30\t0\t5\n"
      "lung\tS2\tLUSC\t0\tNA\t1\t6\ngut\tS3\tCOAD\t0\t9\t1\t7\ngut\tS3\tREAD\t0\t9\t1\t7\n");
  inputs.cohort.cancer_types = inputs.cohort.survival = {path};
  SECTION("default column names") {
    const Study study = inputs.load_inputs();
    CHECK(study.cohort.cancer_type == std::vector<std::int32_t>{0, 1, Cohort::no_type});
    CHECK(get_audit_count(study, "rows disagree") == 1);
    REQUIRE(study.survival.size() == 2);
    CHECK((study.survival[1].sample == to_sample_id(2) && study.survival[1].time == 9 && !study.survival[1].has_event));
  }
  SECTION("user-specified column names") {
    inputs.cohort.cancer_types.column = "Site";
    inputs.cohort.survival.column = "PFI";
    const Study study = inputs.load_inputs();
    CHECK(study.cancer_types == std::vector<std::string>{"gut", "lung"});
    CHECK(study.survival.at(1).time == 6);
  }
  SECTION("case-insensitive type names") {
    inputs.cohort.cancer_types = {inputs.write_file("S1\tluad\nS2\tLuad\nS2\tluad\n")};
    CHECK(inputs.load_inputs().cancer_types == std::vector<std::string>{"Luad"});
  }
  SECTION("with R's row names, or a space-separated line") {
    inputs.cohort.cancer_types = {inputs.write_file(
        GENERATE(as<std::string>{}, "type\tstage\nS1\tLUAD\tI\nS2\tBRCA\tII\n",
                 "\"type\"\n\"S1\" \"LUAD\"\n\"S2\" \"BRCA\"\n", "sample\ttype\nS1\tLUAD\nS2 BRCA\n"))};
    CHECK(inputs.load_inputs().cancer_types == std::vector<std::string>{"BRCA", "LUAD"});
  }
  SECTION("types named like a header") {
    inputs.cohort.cancer_types = {inputs.write_file("S1\tcase\nS2\tCancer\nS3\tcase\n")};
    CHECK(inputs.load_inputs().cohort.cancer_type == std::vector<std::int32_t>{1, 0, 1});
  }
  SECTION("a type name that contains the space separator") {
    inputs.cohort.cancer_types = {inputs.write_file("sample type\nS1 Breast Sarcoma\n")};
    CHECK_THAT(inputs.get_error_message(), contains_text(":2: the row has more cells"));
  }
  SECTION("a missing column") {
    inputs.cohort.cancer_types.column = "stage";
    CHECK_THAT(inputs.get_error_message(), contains_text("no column \"stage\"; name one of site, patient"));
  }
  SECTION("R's coding of events as 2") {
    inputs.cohort.survival = {inputs.write_file("sample,time,status\nS1,3,1\nS2,4,2\n")};
    CHECK_THAT(inputs.get_error_message(), contains_text(":3: the status \"2\" is not known"));
  }
  SECTION("disjoint sample names") {
    inputs.cohort.cancer_types = {inputs.write_file("X1\tLUAD\n")};
    CHECK_THAT(inputs.get_error_message(), contains_text("share no samples"));
  }
}

TEST_CASE("expression keeps every column, averages repeated genes, and detects normal tissue") {
  InputFixture inputs;
  inputs.add_mutations("TCGA-AA-0001 TP53\nP2 KRAS\n");
  inputs.cohort.expression = {
      inputs.write_file("sample\tTCGA-AA-0001-01\tTCGA-AA-0001-11\tP2-Tumor\tP9-Normal\n"
                        "TP53\t1\t2\tNA\t4\ntp53\t3\t2\t5\t4\nKRAS\t6\t7\t8\t9\n")};
  inputs.cohort.normal_expression = {inputs.write_file(
      GENERATE(as<std::string>{}, "N1 N2\nTP53 10 11\n", "REF N1 N2\ngene_id count count\nTP53|7157 10 11\n"))};
  const Study study = inputs.load_inputs();
  const auto& [matrix, is_normal, sample] = study.expression;
  CHECK(is_normal == std::vector<std::uint8_t>{0, 1, 0, 1, 1, 1});
  CHECK((sample[0] == to_sample_id(1) && sample[2] == to_sample_id(0) && !sample[3]));
  REQUIRE(matrix.rows == std::vector<std::uint32_t>{0, 1});
  CHECK((matrix.get_row(0)[3] == 9 && std::isnan(matrix.get_row(0)[4])));
  CHECK(std::ranges::equal(matrix.get_row(1), std::vector<float>{2, 2, 5, 4, 10, 11}));
}

TEST_CASE("a gene after a space is not parsed as part of the sample name") {
  InputFixture mixed_separator_inputs;
  mixed_separator_inputs.add_mutations("S1 TP53,KRAS\nS2 EGFR,TP53\nS3 KRAS,PTEN\n");
  CHECK_THAT(mixed_separator_inputs.get_error_message(), contains_text("ends in the gene TP53"));
  InputFixture spaced_name_inputs;
  spaced_name_inputs.add_mutations("Case A,TP53,KRAS\nCase B,EGFR,TP53\n");
  CHECK(format_calls(spaced_name_inputs.load_inputs()) == "Case A: KRAS TP53; Case B: EGFR TP53");
}
