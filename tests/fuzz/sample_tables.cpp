// Cancer type, survival and expression tables, with a cohort.

#include "fuzz_input.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  driversweep::test::FuzzInput input{data, size};
  driversweep::io::InputFiles files;
  files.cohort.cancer_types.path = input.write_next_file("types");
  files.cohort.survival.path = input.write_next_file("survival");
  input.add_file(files.cohort.expression, "expression");
  input.add_file(files.cohort.normal_expression, "normal");
  input.add_file(files.cohort.mutations, "mutations");
  return driversweep::test::check_study_loading(files);
}
