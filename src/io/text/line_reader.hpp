#pragma once

#include <iconv.h>

#include <algorithm>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/text/byte_source.hpp"

namespace driversweep::io {

/// A sliding buffer over a text file, decoded to UTF-8 with line endings normalized to '\n'. Each peek may move the
/// buffer, which invalidates earlier views.
class LineReader {
 public:
  explicit LineReader(ByteSource source);
  explicit LineReader(std::string path) : LineReader{ByteSource{std::move(path)}} {}

  /// Rejects recognizable non-table formats, such as web pages and archives. Call it before skip_bytes().
  void reject_unsupported_formats();
  /// Substitutes `text`, a conversion of the file, for the unread text. The file must have been read to its end.
  void replace_text(std::string_view text);
  /// If true, line numbers do not refer to the file.
  [[nodiscard]] bool is_converted() const { return is_converted_; }

  [[nodiscard]] const std::string& get_path() const { return source_.get_path(); }
  [[nodiscard]] std::string finalize_sha256() { return source_.finalize_sha256(); }

  /// Returns the unread text: at least `byte_count` bytes, unless the file ends first.
  std::string_view peek_bytes(std::size_t byte_count) {
    while (end_ - begin_ < byte_count && refill_buffer()) {
    }
    return {buffer_.data() + begin_, end_ - begin_};
  }

  /// Returns the line that starts at `offset` in the unread text, without its newline. `line_number` is for error
  /// messages.
  std::string_view peek_line(std::size_t offset, std::size_t line_number);

  void skip_bytes(std::size_t byte_count) { begin_ = std::min(begin_ + byte_count, end_); }

 private:
  bool refill_buffer();
  /// Converts the `byte_count` bytes at `end_` from UTF-16 in place, and returns their length in UTF-8.
  std::size_t decode_utf16(std::size_t byte_count);
  std::size_t normalize_line_endings(std::span<char> text);

  ByteSource source_;
  std::unique_ptr<void, int (*)(iconv_t)> utf16_converter_{nullptr, iconv_close};  ///< Null for UTF-8.
  std::string undecoded_bytes_;  ///< An incomplete UTF-16 character at the end of the last block.
  std::vector<char> buffer_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  bool has_started_ = false;
  bool is_converted_ = false;
  bool is_after_carriage_return_ = false;  ///< Whether the last byte read was '\r'.
};

}  // namespace driversweep::io
