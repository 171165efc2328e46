// The XML members of an .xlsx workbook.

#include "fuzz_input.hpp"
#include "support/write_archive.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  driversweep::test::FuzzInput input{data, size};
  std::map<std::string, std::string> members;
  for (const char* name :
       {"xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/sharedStrings.xml", "xl/1.xml", "xl/2.xml"})
    members[name] = input.take_segment();
  driversweep::io::InputFiles files;
  files.cohort.mutations = {driversweep::test::write_archive(input.get_directory() + "/book.xlsx", members)};
  if (size % 2 == 1) files.cohort.cancer_types.path = files.cohort.mutations.front();
  return driversweep::test::check_study_loading(files);
}
