#pragma once

#include <cstdint>
#include <cstdio>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "io/containers/workbook.hpp"

struct evp_md_ctx_st;
struct inflate_state;

namespace driversweep::io {

/// Returns the index of the sheet to read, of several; nullopt if that is ambiguous.
using SheetSelector = std::function<std::optional<std::size_t>(std::span<const Sheet>)>;

/// Streams a file's bytes, decompressing gzip or converting a workbook to text, and computes its SHA-256. Only a
/// workbook is not read sequentially, so any other file may be a pipe.
class ByteSource {
 public:
  explicit ByteSource(std::string path, const SheetSelector& select_sheet = {});
  /// Streams one `sheet` of the workbook `path`, without a digest.
  ByteSource(std::string path, const Sheet& sheet) : path_{std::move(path)}, workbook_{sheet.open()} {}

  [[nodiscard]] const std::string& get_path() const { return path_; }
  /// Reads up to `out.size()` bytes and returns the byte count, which is 0 only at end of file.
  std::size_t read(std::span<char> out);
  /// Returns the hexadecimal digest of the file as stored. Consumes the remaining input.
  [[nodiscard]] std::string finalize_sha256();

 private:
  struct Deleter {
    void operator()(std::FILE* file) const noexcept;
    void operator()(evp_md_ctx_st* digest) const noexcept;
    void operator()(inflate_state* state) const noexcept;
  };

  /// Reads stored bytes, and adds them to the digest.
  std::size_t read_file(std::span<std::byte> out);
  /// Appends input after the unread bytes; returns false at end of file.
  bool refill_buffer();
  [[nodiscard]] bool is_at_gzip_member() const;
  bool start_next_member();
  std::size_t inflate_chunk(std::span<char> out);

  std::string path_;
  std::unique_ptr<std::FILE, Deleter> file_;
  std::unique_ptr<evp_md_ctx_st, Deleter> digest_;
  std::unique_ptr<inflate_state, Deleter> gzip_;  ///< Null for an uncompressed file.
  ByteStream workbook_;                           ///< Empty unless the file is an .xlsx workbook.
  std::vector<std::uint8_t> buffer_;
  std::span<std::uint8_t> unread_;
};

}  // namespace driversweep::io
