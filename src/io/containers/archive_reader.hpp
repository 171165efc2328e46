#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>

struct archive;

namespace driversweep::io {

/// Counts the bytes that a compressed file expands to, against the limit for its size.
class ExpansionBudget {
 public:
  explicit ExpansionBudget(std::string path);

  /// Throws InputError if `byte_count` more bytes would exceed the limit.
  void require_capacity(std::size_t byte_count) const;
  void consume_bytes(std::size_t byte_count) {
    require_capacity(byte_count);
    consumed_bytes_ += byte_count;
  }

 private:
  std::string path_;
  std::size_t max_bytes_;
  std::size_t consumed_bytes_ = 0;
};

/// Streams the regular files of a tar or zip archive, through libarchive. Errors are InputErrors.
class ArchiveReader {
 public:
  explicit ArchiveReader(std::string path);

  /// Advances to the next regular file and returns its path in the archive; nullopt after the last.
  std::optional<std::string> open_next_member();
  /// Advances to the member `name`; returns false if no remaining member has that path.
  bool open_member(const std::string& name);
  /// Returns the number of bytes read, which is 0 only at the end of the member.
  std::size_t read(std::span<char> out);

 private:
  [[noreturn]] void throw_archive_error() const;

  std::string path_;
  ExpansionBudget budget_;
  std::unique_ptr<archive, int (*)(archive*)> archive_;
  std::size_t member_count_ = 0;
};

}  // namespace driversweep::io
