#include "io/containers/archive_reader.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <format>
#include <string_view>
#include <utility>

#include "driversweep/core/error.hpp"
#include "io/text/limits.hpp"
#include "io/text/text.hpp"

namespace driversweep::io {
namespace {

std::size_t compute_expansion_limit(const std::string& path) {
  std::error_code error;
  const std::size_t file_size = std::filesystem::file_size(path, error);
  return limits::base_expansion_bytes + (error ? 0 : limits::max_expansion_ratio * file_size);
}

}  // namespace

ExpansionBudget::ExpansionBudget(std::string path)
    : path_{std::move(path)}, max_bytes_{compute_expansion_limit(path_)} {}

void ExpansionBudget::require_capacity(std::size_t byte_count) const {
  if (byte_count > max_bytes_ - consumed_bytes_)
    throw InputError{path_, 0,
                     std::format("expands past the limit of {} bytes for a file of its size; unpack it, or save the "
                                 "sheet as CSV",
                                 format_with_commas(max_bytes_))};
}

ArchiveReader::ArchiveReader(std::string path)
    : path_{std::move(path)}, budget_{path_}, archive_{archive_read_new(), archive_read_free} {
  constexpr std::size_t block_bytes = std::size_t{64} << 10;
  archive_read_support_filter_gzip(archive_.get());
  archive_read_support_format_tar(archive_.get());
  archive_read_support_format_zip_seekable(archive_.get());
  if (archive_read_open_filename(archive_.get(), path_.c_str(), block_bytes) != ARCHIVE_OK) throw_archive_error();
}

std::optional<std::string> ArchiveReader::open_next_member() {
  for (archive_entry* entry = nullptr;;) {
    const int status = archive_read_next_header(archive_.get(), &entry);
    if (status == ARCHIVE_EOF) return std::nullopt;
    if (status < ARCHIVE_WARN) throw_archive_error();
    if (++member_count_ > limits::max_file_count)
      throw InputError{
          path_, 0,
          std::format("exceeds the limit of {} members; unpack it", format_with_commas(limits::max_file_count))};
    budget_.require_capacity(static_cast<std::size_t>(archive_entry_size(entry)));
    if (archive_entry_filetype(entry) == AE_IFDIR) continue;
    const char* name = archive_entry_pathname(entry);
    if (name == nullptr || archive_entry_filetype(entry) != AE_IFREG || archive_entry_hardlink(entry) != nullptr)
      throw InputError{path_, 0, "has a member that is a link, a device or has no readable name; unpack it"};
    if (std::ranges::any_of(std::string_view{name}, [](unsigned char c) { return std::iscntrl(c) != 0; }))
      throw InputError{path_, 0,
                       "has a member whose name contains a control character; unpack it, and rename that file"};
    return name;
  }
}

bool ArchiveReader::open_member(const std::string& name) {
  while (const auto member = open_next_member())
    if (equals_ignore_case(*member, name)) return true;
  return false;
}

std::size_t ArchiveReader::read(std::span<char> out) {
  const la_ssize_t byte_count = archive_read_data(archive_.get(), out.data(), out.size());
  if (byte_count < 0) throw_archive_error();
  budget_.consume_bytes(static_cast<std::size_t>(byte_count));
  return static_cast<std::size_t>(byte_count);
}

void ArchiveReader::throw_archive_error() const {
  const char* reason = archive_error_string(archive_.get());
  throw InputError{path_, 0,
                   std::format("cannot be read as an archive or workbook ({}); check the path, or download it again",
                               sanitize_text(reason != nullptr ? reason : "damaged"))};
}

}  // namespace driversweep::io
