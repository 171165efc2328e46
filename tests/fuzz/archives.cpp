// Tar and zip archives of per-sample files or of a study. Each segment is a member: a line with its path, then its
// text.

#include "fuzz_input.hpp"
#include "support/write_archive.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  constexpr std::size_t max_path_length = 99;  // Every tar format can store it.
  driversweep::test::FuzzInput input{data, size};
  std::map<std::string, std::string> members;
  for (std::string_view segment = input.take_segment(); !segment.empty(); segment = input.take_segment()) {
    const std::string_view path = segment.substr(0, segment.find('\n'));
    // libarchive's writer rejects other paths.
    if (path.empty() || path.size() > max_path_length || !std::ranges::all_of(path, [](char c) { return c >= ' '; }))
      return -1;
    members[std::string{path}] = segment.substr(std::min(path.size() + 1, segment.size()));
  }
  driversweep::io::InputFiles files;
  files.cohort.mutations = {
      driversweep::test::write_archive(input.get_directory() + (size % 2 == 1 ? "/a.tar" : "/a.zip"), members)};
  return driversweep::test::check_study_loading(files);
}
