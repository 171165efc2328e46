#include "io/containers/extracted_archives.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <cstdlib>
#include <fstream>

#include "driversweep/core/error.hpp"
#include "io/containers/archive_reader.hpp"
#include "io/text/text.hpp"

namespace driversweep::io {

bool has_archive_extension(std::string_view path) {
  const std::string name = to_lower_case(path);
  return std::ranges::any_of(std::array{".tar", ".tar.gz", ".tgz", ".zip"},
                             [&](const char* extension) { return name.ends_with(extension); });
}

ExtractedArchives::~ExtractedArchives() {
  for (const Extraction& extraction : extractions_) {
    std::error_code ignored;
    std::filesystem::remove_all(extraction.directory, ignored);
  }
}

std::filesystem::path ExtractedArchives::extract_archive(const std::string& path) {
  namespace fs = std::filesystem;
  ArchiveReader reader{path};
  const InputError write_error{path, 0,
                               "cannot be extracted; set TMPDIR to a writable directory with free space, or unpack it"};
  std::error_code error;
  std::string directory = fs::temp_directory_path(error) / "driversweep-archive-XXXXXX";
  if (error || mkdtemp(directory.data()) == nullptr) throw InputError{write_error};
  extractions_.push_back({path, directory});
  std::vector<char> buffer(std::size_t{64} << 10);
  while (const auto name = reader.open_next_member()) {
    const fs::path member{*name};
    if (member.is_absolute() || std::ranges::contains(member, fs::path{".."}))
      throw InputError{path, 0,
                       "has the member \"" + sanitize_text(*name) +
                           "\", which lies outside the archive; unpack only the files that you need"};
    const fs::path target = directory / member;
    fs::create_directories(target.parent_path(), error);
    std::ofstream file{target, std::ios::binary};
    while (const std::size_t byte_count = reader.read(buffer))
      file.write(buffer.data(), static_cast<std::streamsize>(byte_count));
    if (!file.flush()) throw InputError{write_error};
  }
  return directory;
}

bool ExtractedArchives::contains_path(std::string_view path) const {
  return std::ranges::any_of(extractions_,
                             [&](const Extraction& extraction) { return path.starts_with(extraction.directory); });
}

std::string ExtractedArchives::restore_paths(std::string message) const {
  for (const auto& [archive_path, directory] : extractions_) boost::replace_all(message, directory, archive_path);
  return message;
}

}  // namespace driversweep::io
