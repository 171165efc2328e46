#pragma once

#include <cmath>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "io/text/cells.hpp"
#include "io/text/line_reader.hpp"
#include "io/text/row_index.hpp"
#include "io/text/table_head.hpp"

namespace driversweep::io {

/// Streams the rows of a delimited file. Callers inspect get_head_rows(), set the header, then call read_next_row().
class TableReader {
 public:
  /// Number of lines read, by kind.
  struct LineCounts {
    std::size_t row_count = 0;
    std::size_t comment_count = 0;
    std::size_t title_count = 0;  ///< Lines above the header; totals and notes below the data.
    std::size_t repeated_header_count = 0;
  };

  TableReader(LineReader lines, SpaceHandling spaces);
  /// For a tab-separated format with its own header syntax, which is read with read_next_line() and has no head rows.
  explicit TableReader(LineReader lines) : lines_{std::move(lines)} {}

  [[nodiscard]] const std::string& get_path() const { return lines_.get_path(); }
  [[nodiscard]] char get_separator() const { return head_.separator; }
  [[nodiscard]] const LineCounts& get_line_counts() const { return counts_; }
  /// Consumes the remaining input.
  [[nodiscard]] std::string finalize_sha256() { return lines_.finalize_sha256(); }

  /// Returns the first data rows; includes the header row until a header is set.
  [[nodiscard]] std::span<const HeadRow> get_head_rows() const;
  /// Has no cells if the file has no header.
  [[nodiscard]] const HeadRow& get_header() const { return header_; }
  [[nodiscard]] bool has_header() const { return !header_.cells.empty(); }

  /// Sets the header to the first row, or else the first comment, that satisfies `predicate`. Preceding lines are
  /// skipped as a title unless they are recognizable as data.
  bool find_header(const RowPredicate& predicate);
  /// The data starts `line_offset` lines below `row`.
  void set_header(HeadRow row, std::size_t line_offset = 1);
  /// Reclassifies the current row, which read_next_row() returned as data, as the header of the following rows.
  void set_repeated_header(HeadRow row);
  /// If the rows have one more cell than the header, treats the first cell as a row name, as R does.
  void allow_row_names();
  /// Rejects rows with one more cell than the header, for formats in which the first cell may be data.
  void reject_row_names() const;
  /// Skips leading prose in a file without a header.
  void skip_title();
  /// Returns the index of the user-specified column `name`; throws an error listing the available columns if absent.
  [[nodiscard]] std::size_t find_named_column(std::string_view name) const;

  /// Stops read_next_row() from splitting single-cell rows again, for formats that allow one name with spaces on a
  /// line.
  void preserve_single_cell_rows() { preserves_single_cell_rows_ = true; }
  void set_comment_handler(std::function<void(const Cells&)> handler) { comment_handler_ = std::move(handler); }

  /// Advances to the next data row; returns false at end of file. Also splits a line that uses a different separator.
  bool read_next_row();
  /// Returns the next line, unsplit and valid until the next call; nullopt at end of file.
  std::optional<std::string_view> read_next_line();
  /// The 1-based line number of the current row.
  [[nodiscard]] std::size_t get_line_number() const { return line_; }
  /// These views are valid until the next read_next_row().
  [[nodiscard]] const Cells& get_cells() const { return cells_; }
  [[nodiscard, gnu::always_inline]] std::string_view operator[](std::size_t column) const { return cells_[column]; }
  /// Splits the current row again, at any separator.
  void resplit_row();
  /// False if no cell of the current row contains another separator. Faster than checking each cell.
  [[nodiscard]] bool may_contain_lists() const;
  [[nodiscard]] HeadRow get_full_row() const { return to_head_row(cells_, line_); }
  /// Returns nullopt for a missing or infinite value; rejects other non-numeric text.
  [[nodiscard, gnu::always_inline]] std::optional<double> get_number(std::size_t column) const {
    const std::string_view cell = cells_[column];
    if (cell.size() == 1 && is_digit(cell.front())) return cell.front() - '0';
    const double value = parse_number(cell, get_separator() == ';');
    if (std::isfinite(value)) return value;
    if (std::isnan(value)) require_missing_value(column);
    return std::nullopt;
  }

  /// Rejects the current row if it has fewer than `count` cells.
  void require_columns(std::size_t count) const {
    if (cells_.size() < count) reject_row_width(count);
  }
  /// Rejects a space-separated row with more than `count` cells, which indicates that a name was split at a space.
  void require_unsplit_names(std::size_t count) const {
    if ((get_separator() == ' ' || line_ == resplit_line_) && cells_.size() > count)
      reject_row("the row has more cells than expected; put names that hold spaces in quotes, or separate with tabs");
  }
  [[noreturn]] void reject_row_width(std::size_t expected_count) const;
  /// Throws an InputError with the current line number, or the header's if no row has been read.
  [[noreturn]] void reject_row(const std::string& message) const;
  [[noreturn]] void reject_file(const std::string& message) const;

 private:
  bool read_raw_row();
  void index_next_lines();
  void split_quoted_row();
  [[nodiscard]] bool is_repeated_header() const;
  [[nodiscard]] bool is_footnote() const;
  [[nodiscard]] bool has_other_separator() const;
  void require_missing_value(std::size_t column) const;

  LineReader lines_;
  TableHead head_;
  HeadRow header_;
  RowIndex rows_;  ///< Of unread lines in the buffer of `lines_`, which must not be refilled while a row remains.
  Cells cells_;
  LineCounts counts_;
  std::function<void(const Cells&)> comment_handler_;
  std::optional<std::string_view> unquoted_line_;  ///< The current row, if `rows_` split it.
  std::size_t first_data_line_ = 1;
  std::size_t line_ = 0;
  std::size_t next_line_ = 1;
  std::size_t resplit_line_ = 0;
  bool preserves_single_cell_rows_ = false;
};

}  // namespace driversweep::io
