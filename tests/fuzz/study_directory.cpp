// A cBioPortal study directory.

#include "fuzz_input.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  driversweep::test::FuzzInput input{data, size};
  driversweep::io::InputFiles files;
  for (const char* name : {"data_mutations.txt", "data_cna.txt", "data_sv.txt", "data_gene_panel_matrix.txt",
                           "data_gene_panel_a.txt", "data_clinical_sample.txt", "data_clinical_patient.txt",
                           "meta_mutations.txt", "case_lists/cases_sequenced.txt"})
    input.write_next_file(name);
  files.cohort.mutations.push_back(input.get_directory());
  return driversweep::test::check_study_loading(files);
}
