#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace driversweep::io {

/// Whether the file name `path` ends in .tar, .tar.gz, .tgz or .zip.
[[nodiscard]] bool has_archive_extension(std::string_view path);

/// Owns the private temporary directories into which archives are extracted.
class ExtractedArchives {
 public:
  ExtractedArchives() = default;
  ExtractedArchives(const ExtractedArchives&) = delete;
  ExtractedArchives& operator=(const ExtractedArchives&) = delete;
  ~ExtractedArchives();

  /// Returns the directory that holds the members of the archive `path`. Throws InputError.
  std::filesystem::path extract_archive(const std::string& path);
  [[nodiscard]] bool contains_path(std::string_view path) const;
  /// Replaces each temporary directory in `message` by the path of its archive.
  [[nodiscard]] std::string restore_paths(std::string message) const;

 private:
  struct Extraction {
    std::string archive_path;
    std::string directory;
  };

  std::vector<Extraction> extractions_;
};

}  // namespace driversweep::io
