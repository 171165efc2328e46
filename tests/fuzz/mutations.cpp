// MAFs, other tools' tables, per-sample lines and call matrices, uncompressed or gzip.

#include "fuzz_input.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  driversweep::test::FuzzInput input{data, size};
  driversweep::io::InputFiles files;
  files.keeps_mutation_records = size % 2 == 1;
  input.add_file(files.cohort.mutations, "first");
  input.add_file(files.cohort.mutations, "second");
  input.add_file(files.cohort.copy_number, "copy_number");
  files.cohort.samples.path = input.write_next_file("samples");
  return driversweep::test::check_study_loading(files);
}
