#include "io/text/table_reader.hpp"

#include <algorithm>
#include <format>

#include "core/format.hpp"
#include "core/plural.hpp"
#include "driversweep/core/error.hpp"

namespace driversweep::io {
namespace {

constexpr std::string_view separator_characters = " \t,;";

bool has_separator(std::string_view cell) { return cell.find_first_of(separator_characters) != std::string_view::npos; }

bool is_total_row(std::string_view first_cell) {
  return (first_cell.starts_with('T') || first_cell.starts_with('t')) && first_cell.size() == 5 &&
         equals_ignore_case(first_cell, "total");
}

bool has_space(const std::string& cell) { return cell.find(' ') != std::string::npos; }

/// Whether data rows precede `header`, as after sorting a file or appending it to a file without a header.
bool has_data_above(const HeadRow& header, std::span<const HeadRow> rows) {
  constexpr std::ptrdiff_t min_row_count = 3;  // Fewer rows may be a title.
  const auto end = std::ranges::lower_bound(rows, header.line, {}, &HeadRow::line);
  return end - rows.begin() >= min_row_count && std::all_of(rows.begin(), end, [&](const HeadRow& row) {
           return row.cells.size() == header.cells.size() && !row.is_before_blank && !row[0].ends_with(':') &&
                  std::ranges::none_of(row.cells, has_space);
         });
}

/// Whether `row` is prose. It must be a single cell unless `separator` is a space.
bool is_prose_row(const HeadRow& row, char separator) {
  return (separator == ' ' || row.cells.size() == 1) && is_prose(join(row.cells, " "));
}

}  // namespace

TableReader::TableReader(LineReader lines, SpaceHandling spaces) : lines_{std::move(lines)} {
  lines_.reject_unsupported_formats();
  head_ = read_head(lines_, spaces);
  cells_ = Cells{head_.separator};
  if (head_.rows.empty()) reject_file("the file is empty, or holds only comments; export or download it again");
}

std::span<const HeadRow> TableReader::get_head_rows() const {
  return {std::ranges::lower_bound(head_.rows, first_data_line_, {}, &HeadRow::line), head_.rows.end()};
}

bool TableReader::find_header(const RowPredicate& predicate) {
  for (const auto* rows : {&head_.rows, &head_.comments}) {
    for (const HeadRow& row : *rows) {
      // In a space-separated file, the tokens of a title can match column names.
      const bool is_title_row = get_separator() == ' ' && row.is_before_blank && row.width != head_.rows.back().width;
      if (is_title_row || !predicate(row)) continue;
      set_header(row);
      if (has_data_above(row, head_.rows)) first_data_line_ = 1;
      return true;
    }
  }
  return false;
}

void TableReader::set_header(HeadRow row, std::size_t line_offset) {
  header_ = std::move(row);
  first_data_line_ = header_.line + line_offset;
}

void TableReader::set_repeated_header(HeadRow row) {
  set_header(std::move(row));
  --counts_.row_count;
  ++counts_.repeated_header_count;
}

void TableReader::allow_row_names() {
  if (has_header() && !header_[0].empty() && has_extra_column(get_head_rows(), header_)) header_.prepend_empty_cell();
}

void TableReader::reject_row_names() const {
  const auto rows = get_head_rows();
  const auto is_longer = [&](const HeadRow& row) { return row.cells.size() == header_.cells.size() + 1; };
  if (has_header() && rows.size() > 2 && std::ranges::all_of(rows, is_longer))
    reject_row(
        "every row has one cell more than the header; name each column, or write it from R with row.names = FALSE");
}

void TableReader::skip_title() {
  constexpr std::ptrdiff_t max_title_row_count = 5;
  const auto rows = get_head_rows();
  const auto is_title = [&](const HeadRow& row) { return is_prose_row(row, get_separator()); };
  if (const auto first_data_row = std::ranges::find_if_not(rows, is_title);
      first_data_row != rows.end() && first_data_row - rows.begin() <= max_title_row_count &&
      std::none_of(first_data_row + 1, rows.end(), is_title))
    first_data_line_ = first_data_row->line;

  // Any text may be a title if a blank line separates it from the data.
  const auto last_title_row = std::ranges::find_if(rows, &HeadRow::is_before_blank);
  if (rows.end() - last_title_row < 2 || last_title_row - rows.begin() >= max_title_row_count) return;
  const bool is_rectangular =
      std::all_of(last_title_row + 1, rows.end(), [&](auto& row) { return row.width == last_title_row[1].width; });
  const auto is_separated_title = [&](const HeadRow& row) {
    if (row[0].ends_with(':') || (get_separator() == ' ' && is_rectangular && row.width != last_title_row[1].width))
      return true;
    return row.cells.size() <= 2 && std::ranges::any_of(row.cells, has_space) && !has_space(last_title_row[1].cells[0]);
  };
  if (std::any_of(rows.begin(), last_title_row + 1, is_separated_title))
    first_data_line_ = std::max(first_data_line_, last_title_row[1].line);
}

std::size_t TableReader::find_named_column(std::string_view name) const {
  const auto exact_match = std::ranges::find(header_.cells, name);
  if (exact_match != header_.cells.end()) return static_cast<std::size_t>(exact_match - header_.cells.begin());
  if (const auto column = header_.find_column(to_column_key(name))) return *column;
  std::string column_names;
  for (const std::string& cell : (has_header() ? header_ : head_.rows.front()).cells)
    if (column_names.size() < 400) column_names += (column_names.empty() ? "" : ", ") + sanitize_text(cell);
  reject_row(std::format("there is no column \"{}\"; name one of {}", sanitize_text(name), column_names));
}

void TableReader::index_next_lines() {
  const std::size_t first_line_length = lines_.peek_line(0, next_line_).size();
  const std::string_view text = lines_.peek_bytes(0);
  const std::size_t last_newline = text.substr(0, max_indexed_bytes).rfind('\n');
  rows_.index_lines(text.substr(0, last_newline == std::string_view::npos ? first_line_length : last_newline),
                    get_separator());
}

void TableReader::split_quoted_row() {
  constexpr std::size_t max_multiline_bytes = std::size_t{32} << 10;
  unquoted_line_.reset();
  const std::size_t first_line_length = lines_.peek_line(0, line_).size();
  const std::size_t max_length = first_line_length + max_multiline_bytes;
  const std::string_view text = lines_.peek_bytes(max_length).substr(0, max_length);
  const std::size_t length = cells_.split(text);
  if (length > first_line_length)
    next_line_ += static_cast<std::size_t>(std::ranges::count(text.substr(0, length), '\n'));
  lines_.skip_bytes(length + 1);
}

[[gnu::always_inline]] inline bool TableReader::read_raw_row() {
  if (!rows_.has_row()) {
    if (lines_.peek_bytes(1).empty()) return false;
    index_next_lines();
  }
  line_ = next_line_++;
  if (rows_.has_row()) {
    const auto starts = rows_.take_row();
    cells_.assign_row(rows_.get_text(), starts);
    unquoted_line_.emplace(rows_.get_text() + starts.front(), starts.back() - starts.front() - 1);
    lines_.skip_bytes(starts.back() - starts.front());
  } else {
    split_quoted_row();
  }
  if (cells_.size() > limits::max_column_count)
    reject_row(std::format("the row exceeds the limit of {} columns; check its line endings",
                           format_with_commas(limits::max_column_count)));
  return true;
}

std::optional<std::string_view> TableReader::read_next_line() {
  if (lines_.peek_bytes(1).empty()) return std::nullopt;
  line_ = next_line_++;
  const std::string_view line = lines_.peek_line(0, line_);
  lines_.skip_bytes(line.size() + 1);
  if (!line.empty() && !line.starts_with('#')) ++counts_.row_count;
  return line;
}

bool TableReader::is_repeated_header() const {
  for (std::size_t column_index = 0; column_index < std::max(cells_.size(), header_.cells.size()); ++column_index)
    if (!equals_ignore_case(cells_[column_index], header_[column_index])) return false;
  return true;
}

bool TableReader::is_footnote() const {
  if (get_separator() != ' ' && !cells_[1].empty()) return false;
  const auto rows = get_head_rows();
  return !rows.empty() && !is_prose_row(rows.front(), get_separator()) && is_prose_row(get_full_row(), get_separator());
}

/// Whether the current row's single cell uses a different separator. Detectable only if the table's first column
/// contains no separators.
bool TableReader::has_other_separator() const {
  if (preserves_single_cell_rows_ || get_separator() == ' ' || !has_separator(cells_[0]) || is_prose(cells_[0]))
    return false;
  if (header_.cells.size() > 2 && split_tokens(cells_[0], separator_characters).size() != header_.cells.size())
    return false;
  bool is_below_table = header_.cells.size() > 1;
  for (const HeadRow& row : get_head_rows()) {
    if (row.cells.size() < 2) continue;
    if (has_separator(row[0])) return false;
    is_below_table = is_below_table || row.line < line_;
  }
  return is_below_table;
}

bool TableReader::read_next_row() {
  bool is_after_blank = false;
  while (read_raw_row()) {
    const std::string_view first_cell = cells_[0];
    const bool is_blank_row = first_cell.empty() && cells_.get_trimmed_size() == 0;
    is_after_blank = is_after_blank || is_blank_row;
    if (is_blank_row || line_ == header_.line) continue;
    if (is_comment(first_cell)) {
      ++counts_.comment_count;
      if (comment_handler_) comment_handler_(cells_);
    } else if (line_ < first_data_line_ || is_total_row(first_cell) || (is_after_blank && is_footnote())) {
      ++counts_.title_count;
    } else if (has_header() && first_cell.size() == header_.cells[0].size() && is_repeated_header()) {
      ++counts_.repeated_header_count;
    } else {
      if (cells_.size() == 1 && has_other_separator()) resplit_row();
      ++counts_.row_count;
      return true;
    }
  }
  line_ = 0;
  return false;
}

void TableReader::resplit_row() {
  if (!unquoted_line_) return;
  std::string text;
  for (const std::string_view token : split_tokens(*unquoted_line_, separator_characters))
    text.append(text.empty() ? 0 : 1, get_separator()).append(token);
  unquoted_line_.reset();
  cells_.split(text);
  resplit_line_ = line_;
}

bool TableReader::may_contain_lists() const {
  const auto is_in_cell = [&](char c) {
    return c != get_separator() && unquoted_line_->find(c) != std::string_view::npos;
  };
  return !unquoted_line_ || std::ranges::any_of(separator_characters, is_in_cell);
}

void TableReader::require_missing_value(std::size_t column) const {
  const std::string_view cell = cells_[column];
  if (is_missing(cell)) return;
  reject_row(std::format("\"{}\" in column {} is not a plain number; write it like 1234.5, or as NA if it is missing",
                         sanitize_text(cell), column + 1));
}

void TableReader::reject_row_width(std::size_t expected_count) const {
  reject_row(std::format(
      "the row has {} where {} are expected; check its separators, or copy the file again if it was truncated",
      format_count(cells_.size(), "column"), expected_count));
}

void TableReader::reject_row(const std::string& message) const {
  if (lines_.is_converted()) reject_file(message);
  throw InputError{get_path(), line_ > 0 ? line_ : header_.line, message};
}

void TableReader::reject_file(const std::string& message) const { throw InputError{get_path(), 0, message}; }

}  // namespace driversweep::io
