#include "io/inputs.hpp"
#include "io/study/hypermutated_cohort.hpp"

using namespace driversweep;
using namespace driversweep::io;
using namespace driversweep::test;

TEST_CASE("cells without a header that name genes are never skipped as notes") {
  InputFixture inputs;
  inputs.add_mutations("S1 ATM CHEK2 RAF1 GATA3\n");
  SECTION("in an edge list") {
    inputs.networks = {{"n", inputs.write_file(GENERATE(as<std::string>{}, "TP53 MDM2 ATM CHEK2\nKRAS BRAF RAF1\n",
                                                        "A1\tA2\tA3\nA3\tA4\tA1\n"))}};
  }
  SECTION("in a gene list") { inputs.cohort.genes.path = inputs.write_file("MDM2\tATM\nMAX\tMYC\n"); }
  SECTION("in GMT") { inputs.pathways.pathways = inputs.write_file("a\tATM\tMDM2\nb\tRAF1\tBRAF\n"); }
  CHECK_THAT(inputs.get_error_message(), contains_text("may be genes or notes"));
}

TEST_CASE("a line with spaces among lines with tabs is split, kept or rejected") {
  const auto [lines, expected] = GENERATE(table<std::string, std::string>({
      {"S3 GATA3 MYC(A)\n", "S1: TP53; S2: GATA3; S3: GATA3 MYC"},
      {"Patient 3\n", "Patient 3:; S1: TP53; S2: GATA3"},
      {"MDA MB231\t\n", "MDA MB231:; S1: TP53; S2: GATA3"},
      {"S3 OR4F5\n", ""},
      {"S3 tp53\n", ""},
      {"Case 1\tAPC\nCase 2 KRAS\n", ""},
  }));
  CAPTURE(lines);
  InputFixture inputs;
  inputs.add_mutations("S1\tTP53\nS2\tGATA3\n" + lines);
  if (expected.empty())
    CHECK_THAT(inputs.get_error_message(), contains_text("may be one sample's name, or a sample and its genes"));
  else
    CHECK(format_calls(inputs.load_inputs()) == expected);
}

TEST_CASE("a value below a header of samples and genes is rejected for itself") {
  InputFixture inputs;
  inputs.add_mutations("sample\tgene\nS1\tTP53\nS2\tp.R175H\n");
  CHECK_THAT(inputs.get_error_message(), contains_text(":3: \"p.R175H\" is not a gene, but the header has only"));
}

TEST_CASE("a small matrix of mostly 1s and some 2s is not taken for GISTIC's") {
  InputFixture inputs;
  inputs.add_mutations("gene\tS1\tS2\nTP53\t2\t1\nKRAS\t1\t1\nAPC\t0\t1\n");
  CHECK_THAT(inputs.get_error_message(), contains_text("may be mutation counts or GISTIC's calls"));
}

TEST_CASE("without classes, a silent protein change does not count") {
  InputFixture inputs;
  inputs.add_mutations(
      "sample\tgene\tProtein_Change\nS1\tTP53\tp.R175H\nS1\tKRAS\tp.G60G\nS2\tAPC\t\nS3\tRB1\tp.L9=\n");
  CHECK(format_calls(inputs.load_inputs()) == "S1: TP53; S2: APC; S3:");
}

TEST_CASE("full-width letters and digits are read as ASCII, and full-width separators are rejected") {
  InputFixture inputs;
  inputs.add_mutations("\uFF47ene\tS\uFF11\tS2\n\uFF34\uFF30\uFF15\uFF13\u3000\t\uFF11\t0\nKRAS\t0\t1\n");
  CHECK(format_calls(inputs.load_inputs()) == "S1: TP53; S2: KRAS");
  inputs.cohort.genes.path = inputs.write_file("TP53\uFF0CKRAS\n");
  CHECK_THAT(inputs.get_error_message(), contains_text("full-width comma"));
}

TEST_CASE("a table of mutations supplies cancer types that are constant within samples and differ between them") {
  const auto [last_type, expected_types] = GENERATE(table<std::string, std::vector<std::string>>(
      {{"S3\tBRCA", {"BRCA", "LUAD"}}, {"S3\tLUAD", {}}, {"S1\tBRCA", {}}}));
  InputFixture inputs;
  inputs.add_mutations("gene\tsample\tCancer_Type\nTP53\tS1\tLuad\nAPC\tS1\t\nRB1\tS2\tLUAD\nNF1\t" + last_type + "\n");
  const Study study = inputs.load_inputs();
  CHECK(study.cancer_types == expected_types);
  if (!expected_types.empty()) CHECK(study.cohort.cancer_type == std::vector{1, 1, 0});
  inputs.cohort.cancer_types.path = inputs.write_file("S1\tOV\nS2\tOV\n");
  CHECK(inputs.load_inputs().cancer_types == std::vector<std::string>{"OV"});
}

TEST_CASE("a sample whose rows disagree on the cancer type has none, and the others keep theirs") {
  InputFixture inputs;
  inputs.add_mutations(
      "gene\tsample\tCancer_Type\nTP53\tS1\tLUAD\nAPC\tS1\tOV\nNF1\tS1\tLUAD\nRB1\tS2\tLUAD\nNF1\tS3\tBRCA\n");
  CHECK(inputs.load_inputs().cohort.cancer_type == std::vector<std::int32_t>{Cohort::no_type, 1, 0});
}

TEST_CASE("hypermutated samples have their expression columns, and may be the whole cohort") {
  InputFixture inputs;
  inputs.add_mutations("A TP53 KRAS APC\nB TP53 KRAS\n");
  inputs.cohort.expression = {inputs.write_file("gene\tA-Tumor\tB\nTP53\t1.5\t2.5\n")};
  inputs.cohort.max_genes_per_sample = 2;
  CHECK(inputs.load_inputs().expression.sample == std::vector<std::optional<SampleId>>{SampleId{1}, SampleId{0}});
  inputs.cohort.max_genes_per_sample = 1;
  CHECK_THROWS_AS(inputs.load_inputs(), HypermutatedCohortError);
  const Study study = load_hypermutated_study(inputs);
  CHECK(format_calls(study) == "A: APC KRAS TP53; B: KRAS TP53");
  CHECK(get_audit_count(study, "hypermutated, which is every sample") == 2);
}

TEST_CASE("the keys of an index are texts, even where they are numbers") {
  InputFixture inputs;
  inputs.networks = {{"n", inputs.write_file("0 7\n07 1234567\n"), inputs.write_file("0 A\n7 B\n07 C\n1234567 D\n")}};
  const Study study = inputs.load_inputs();
  CHECK(study.genes.join_names(study.networks.at(0).network.neighbours.entries) == "B A D C");
}
