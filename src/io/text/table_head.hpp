#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/text/cells.hpp"
#include "io/text/line_reader.hpp"

namespace driversweep::io {

/// Whether spaces separate the cells of a file that has no tabs, commas or semicolons.
enum class SpaceHandling : std::uint8_t { separate, separate_if_on_most_lines, are_text };

/// One of the first rows of a file, from which its format is recognised.
struct HeadRow {
  std::size_t line = 0;
  std::vector<std::string> cells;  ///< Excludes trailing empty cells.
  std::vector<std::string> keys;   ///< to_column_key of each cell.
  std::size_t width = 0;           ///< Cell count, including trailing empty cells.
  bool is_before_blank = false;    ///< Whether a blank line follows.

  /// Empty if `column_index >= cells.size()`.
  [[nodiscard]] std::string_view operator[](std::size_t column_index) const;
  /// Returns the column that matches the first matching key in the space-separated `names`.
  [[nodiscard]] std::optional<std::size_t> find_column(std::string_view names) const;
  /// Inserts an empty cell at index 0.
  void prepend_empty_cell();
};

using RowPredicate = std::function<bool(const HeadRow&)>;

struct TableHead {
  char separator = '\t';
  std::vector<HeadRow> rows;      ///< Excludes blank lines and comments.
  std::vector<HeadRow> comments;  ///< Header candidates: comments directly above a row of equal width.
};

/// Reads the first rows without advancing `lines`.
[[nodiscard]] TableHead read_head(LineReader& lines, SpaceHandling spaces);

[[nodiscard]] HeadRow to_head_row(const Cells& cells, std::size_t line);

/// Whether `rows` have one more cell than `header`, as with R's row names.
[[nodiscard]] bool has_extra_column(std::span<const HeadRow> rows, const HeadRow& header);
/// Whether the first row is "V1 V2" or "0 1", the default column names of R and pandas.
[[nodiscard]] bool starts_with_default_header(std::span<const HeadRow> rows);

/// Whether a row that starts with `first_cell` is a comment, a Markdown code fence, or Excel's "sep=;".
[[nodiscard, gnu::always_inline]] inline bool is_comment(std::string_view first_cell) {
  if (first_cell.empty() || (first_cell.front() > '>' && first_cell.front() < '`') || is_digit(first_cell.front()))
    return false;
  if (first_cell.starts_with('#')) return !is_spreadsheet_error(first_cell);
  return first_cell.starts_with('%') || first_cell.starts_with("//") || first_cell.starts_with("```") ||
         first_cell.starts_with("> ") || first_cell.starts_with("sep=");
}

}  // namespace driversweep::io
