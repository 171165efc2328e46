#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

// All of these throw std::system_error.
namespace driversweep::store {

/// True for ENOSPC, EDQUOT and EFBIG.
[[nodiscard]] bool is_disk_full_error(std::error_code error);

/// Owns a file descriptor.
class File {
 public:
  /// `flags` and `mode` are those of open(2).
  File(std::filesystem::path path, int flags, unsigned mode = 0666);
  File(File&& other) noexcept : path_{std::move(other.path_)}, descriptor_{std::exchange(other.descriptor_, -1)} {}
  File& operator=(File&&) = delete;
  ~File();

  [[nodiscard]] int get_descriptor() const { return descriptor_; }
  [[nodiscard]] std::uint64_t size() const;
  /// Returns fewer than `count` bytes at end of file.
  [[nodiscard]] std::string read(std::uint64_t offset, std::size_t count) const;
  void write(std::string_view bytes);
  /// Flushes written data to stable storage (fsync).
  void sync();

 private:
  [[noreturn]] void throw_system_error() const;

  std::filesystem::path path_;
  int descriptor_;
};

/// A file name that is unique across processes. Names sort chronologically.
[[nodiscard]] std::string generate_unique_name();

/// The path of a temporary file, which the destructor removes unless it was published.
class TemporaryFile {
 public:
  static constexpr std::string_view extension = ".draft";

  explicit TemporaryFile(const std::filesystem::path& directory);
  TemporaryFile(TemporaryFile&&) = delete;
  ~TemporaryFile();

  [[nodiscard]] const std::filesystem::path& get_path() const { return path_; }
  /// Atomically replaces `target`: after a kill or power failure it is either unchanged or complete.
  void publish(const std::filesystem::path& target) const;
  /// Releases the file's disk space, even if HDF5 failed to close its descriptor.
  void truncate() const;
  /// Unlinks the file. Open descriptors stay valid.
  void unlink() const;

 private:
  std::filesystem::path path_;
};

}  // namespace driversweep::store
