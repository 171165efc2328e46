// Annotated VCFs. The fixed signature keeps every input in the VCF reader.

#include "fuzz_input.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  driversweep::test::ScratchFiles scratch;
  driversweep::io::InputFiles files;
  files.keeps_mutation_records = size % 2 == 1;
  files.cohort.mutations = {scratch.write_file("P1.vcf", "##fileformat=VCFv4.3\n" + std::string(data, data + size))};
  return driversweep::test::check_study_loading(files);
}
