#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>
#include <string_view>

namespace driversweep::test {

/// A temporary directory that the destructor removes.
class ScratchFiles {
 public:
  ScratchFiles() {
    if (mkdtemp(directory_.data()) == nullptr) throw std::runtime_error{"cannot create directory " + directory_};
  }
  ScratchFiles(const ScratchFiles&) = delete;
  ScratchFiles& operator=(const ScratchFiles&) = delete;
  ~ScratchFiles() {
    std::error_code ignored;
    std::filesystem::remove_all(directory_, ignored);
  }

  [[nodiscard]] const std::string& get_directory() const { return directory_; }

  /// Returns the file's path. `name` may include subdirectories.
  std::string write_file(std::string_view name, std::string_view bytes) {
    const auto path = std::filesystem::path{directory_} / name;
    std::filesystem::create_directories(path.parent_path());
    std::ofstream{path, std::ios::binary} << bytes;
    return path;
  }

 private:
  std::string directory_ = std::filesystem::temp_directory_path() / "driversweep-XXXXXX";
};

}  // namespace driversweep::test
