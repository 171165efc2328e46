#include "io/inputs.hpp"
#include "store/study_tables.hpp"

using namespace driversweep;
using namespace driversweep::test;

TEST_CASE("Records, events, patients and hypermutated samples survive a results file's tables") {
  InputFixture inputs;
  inputs.add_mutations(
      "sample\tpatient\tgene\tVariant_Classification\tchrom\tpos\tref\talt\tProtein_Change\n"
      "A\tP\tTP53\tMissense_Mutation\t17\t5\tC\tT\tp.R175H\nB\tP\tTP53\tSplice_Site\t17\t9\tC\tG\t\n"
      "B\tP\tKRAS\tMissense_Mutation\t12\t7\tC\tA\tp.G12V\nC\tQ\tTTN\tSilent\t2\t8\tA\tG\tp.L3=\n");
  inputs.add_mutations("A\tMYC(A)\nC\tPTEN(D)\n");
  inputs.cohort.cancer_types.path = inputs.write_file("A\tLUAD\nB\tSTAD\nC\tSTAD\n");
  inputs.cohort.max_genes_per_sample = 1;
  inputs.keeps_mutation_records = true;
  const Study study = inputs.load_inputs();
  Tables tables = store::to_study_tables(study);
  auto names = study.genes.get_all() | std::ranges::to<std::vector>();
  names.emplace_back("A1BG");

  const Study restored = store::to_study(tables, study.genes, GeneNames{names});
  CHECK(format_records(restored) == format_records(study));
  CHECK(format_events(restored) == format_events(study));
  CHECK(restored.patients == std::vector<std::uint32_t>{0, 1, 0});
  CHECK(restored.hypermutated.cohort.cancer_type == std::vector{1});
  CHECK(store::to_study(tables, study.genes, study.genes).hypermutated.cohort == study.hypermutated.cohort);

  SECTION("Release 0.2.0 stored none of them") {
    for (const std::string name : {"events", "event_samples", "mutations", "patients", "hypermutated_samples"})
      tables.erase("study/" + name);
    CHECK(format_events(store::to_study(tables, study.genes, study.genes)) ==
          "copy_number MYC 0: A; copy_number PTEN 0: C; mutation TP53 0: A");
  }
}
