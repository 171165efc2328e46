// GISTIC's all_lesions file and its gene files.

#include "fuzz_input.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  driversweep::test::FuzzInput input{data, size};
  driversweep::io::InputFiles files;
  input.add_file(files.cohort.copy_number, "all_lesions.txt");
  input.write_next_file("amp_genes.txt");
  input.write_next_file("del_genes.txt");
  return driversweep::test::check_study_loading(files);
}
