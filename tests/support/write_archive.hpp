#pragma once

#include <archive.h>
#include <archive_entry.h>

#include <map>
#include <memory>
#include <stdexcept>
#include <string>

namespace driversweep::test {

/// Writes `members` in the format that the extension of `path` names, by default zip, and returns `path`.
inline std::string write_archive(std::string path, const std::map<std::string, std::string>& members) {
  const auto check_status = [&](int status) {
    if (status != ARCHIVE_OK) throw std::runtime_error{"cannot write the archive " + path};
  };
  const std::unique_ptr<archive, int (*)(archive*)> writer{archive_write_new(), archive_write_free};
  check_status(archive_write_set_format_filter_by_ext_def(writer.get(), path.c_str(), ".zip"));
  check_status(archive_write_open_filename(writer.get(), path.c_str()));
  for (const auto& [name, content] : members) {
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry{archive_entry_new(), archive_entry_free};
    archive_entry_set_pathname(entry.get(), name.c_str());
    archive_entry_set_filetype(entry.get(), AE_IFREG);
    archive_entry_set_size(entry.get(), std::ssize(content));
    check_status(archive_write_header(writer.get(), entry.get()));
    archive_write_data(writer.get(), content.data(), content.size());
  }
  return path;
}

}  // namespace driversweep::test
