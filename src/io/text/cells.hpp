#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/text/limits.hpp"
#include "io/text/text.hpp"

namespace driversweep::io {

/// Whether the last space-separated token of `cell` is a number.
[[nodiscard]] inline bool ends_in_number(std::string_view cell) { return is_number(cell.substr(cell.rfind(' ') + 1)); }

/// One row split into cells. Splitting stops after limits::max_column_count is exceeded.
class Cells {
 public:
  static constexpr std::size_t all_columns = limits::max_column_count + 1;

  /// A `separator` of ' ' matches any run of spaces and tabs.
  explicit Cells(char separator = '\t') : separator_{separator} {}

  [[nodiscard]] char get_separator() const { return separator_; }
  [[nodiscard]] std::size_t size() const { return count_; }
  /// Returns the cell count excluding trailing empty cells.
  [[nodiscard]] std::size_t get_trimmed_size() const;

  /// Returns the trimmed, unquoted cell; empty if `index >= size()`. Valid for the lifetime of the split text.
  [[nodiscard, gnu::always_inline]] std::string_view operator[](std::size_t index) const {
    if (index >= count_) return {};
    const std::string_view cell{text_ + starts_[index], starts_[index + 1] - starts_[index] - 1};
    return cell.empty() || (is_visible(cell.front()) && is_visible(cell.back())) ? cell : trim_whitespace(cell);
  }

  /// Refers to a row of a RowIndex: its `text` and `starts`.
  void assign_row(const char* text, std::span<const std::uint32_t> starts) {
    text_ = text;
    starts_ = starts.data();
    count_ = starts.size() - 1;
    max_cell_count_ = std::max(max_cell_count_, count_);
  }
  /// Splits the row at the start of `text` and returns its length in bytes. A quoted cell may span several lines.
  std::size_t split(std::string_view text);

 private:
  static bool is_visible(char c) { return static_cast<signed char>(c) > ' '; }
  [[nodiscard]] bool is_cell_terminator(char c) const {
    return c == separator_ || c == '\n' || (separator_ == ' ' && c == '\t');
  }
  [[nodiscard]] std::size_t find_closing_quote(std::string_view cell) const;
  std::size_t copy_cell(std::string_view text);

  char separator_;
  const char* text_ = nullptr;
  const std::uint32_t* starts_ = nullptr;  ///< Cell i is text_[starts_[i], starts_[i + 1] - 1).
  std::size_t count_ = 0;
  std::size_t max_cell_count_ = 0;  ///< Maximum over all rows split.
  std::string unquoted_;
  std::vector<std::uint32_t> unquoted_starts_;
};

}  // namespace driversweep::io
