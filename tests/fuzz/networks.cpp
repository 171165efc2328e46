// Every network format, with an index file and HGNC aliases.

#include "fuzz_input.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  driversweep::test::FuzzInput input{data, size};
  driversweep::io::InputFiles files;
  files.networks.push_back({"fuzz", input.write_next_file("edges"), input.write_next_file("index")});
  files.cohort.aliases = input.write_next_file("aliases");
  if (size % 2 == 1) files.networks.back().min_confidence = {0, 0.5};
  return driversweep::test::check_study_loading(files);
}
