#include "io/text/table_head.hpp"

#include <algorithm>

namespace driversweep::io {
namespace {

/// Returns the text of the first `max_row_count` rows, or of fewer if they exceed `target_bytes`.
std::string_view peek_head_text(LineReader& lines) {
  constexpr std::size_t max_row_count = 30;
  constexpr std::size_t min_row_count = 6;
  constexpr std::size_t target_bytes = std::size_t{64} << 10;
  std::size_t end = 0;
  std::size_t row_count = 0;
  for (std::size_t line_number = 1; end < limits::max_line_bytes && lines.peek_bytes(end + 1).size() > end;
       ++line_number) {
    const std::string_view line = lines.peek_line(end, line_number);
    end += line.size() + 1;
    if (!trim_whitespace(line).empty() && !is_comment(line)) ++row_count;
    if (row_count == max_row_count || (row_count >= min_row_count && end > target_bytes)) break;
  }
  return lines.peek_bytes(end).substr(0, end);
}

/// Calls `visit(cells, line)` for each row of `text`.
void for_each_row(std::string_view text, char separator, const auto& visit) {
  Cells cells{separator};
  for (std::size_t line = 1; !text.empty();) {
    const std::size_t length = cells.split(text);
    visit(cells, line);
    line += 1 + static_cast<std::size_t>(std::ranges::count(text.substr(0, length), '\n'));
    text.remove_prefix(std::min(length + 1, text.size()));
  }
}

/// A lower-priority separator can occur inside cells, so it is chosen only if it splits at least twice as many rows.
char choose_separator(std::string_view text, SpaceHandling spaces) {
  const auto count_rows = [&](char separator, std::size_t min_cell_count, bool count_comments = false) {
    std::size_t row_count = 0;
    for_each_row(text, separator, [&](const Cells& cells, std::size_t) {
      // A trailing tab is often accidental; a trailing comma or semicolon is spreadsheet padding.
      const std::size_t cell_count = separator == '\t' ? cells.get_trimmed_size() : cells.size();
      if (cell_count >= min_cell_count && is_comment(cells[0]) == count_comments) ++row_count;
    });
    return row_count;
  };
  const std::size_t tab_row_count = count_rows('\t', 2);
  const std::size_t total_row_count = count_rows('\t', 1);
  if (2 * tab_row_count > total_row_count) return '\t';
  const std::size_t semicolon_row_count = count_rows(';', 2);
  const std::size_t comma_row_count = count_rows(',', 2);
  std::size_t space_row_count = spaces == SpaceHandling::are_text ? 0 : count_rows(' ', 2);
  if (spaces == SpaceHandling::separate_if_on_most_lines && 2 * space_row_count <= total_row_count) space_row_count = 0;
  const std::size_t punctuation_row_count = std::max(semicolon_row_count, comma_row_count);
  if (2 * tab_row_count > std::max(punctuation_row_count, space_row_count)) return '\t';
  if (2 * punctuation_row_count > space_row_count && semicolon_row_count != comma_row_count)
    return semicolon_row_count > comma_row_count ? ';' : ',';
  if (2 * punctuation_row_count > space_row_count && text.contains(",\"") && !text.contains(";\"")) return ',';
  // A quoted cell or a commented header breaks a tie; without either, the commas are decimal marks.
  if (2 * punctuation_row_count > space_row_count)
    return count_rows(',', 2, true) > count_rows(';', 2, true) ? ',' : ';';
  return space_row_count > 0 || spaces == SpaceHandling::separate ? ' ' : '\t';
}

/// R's write.table omits the header of the row-name column. Row names are numeric or, by default, quoted like the
/// header.
void insert_row_name_header(std::string_view text, TableHead& head) {
  if (head.rows.size() < 2) return;
  HeadRow& header = head.rows.front();
  const auto rows = std::span{head.rows}.subspan(1);
  const bool is_quoted = text.starts_with('"') && text.substr(0, text.find('\n') + 2).ends_with("\"\n\"") &&
                         (head.separator == ' ' || head.separator == '\t') && !header.find_column("genes");
  const auto has_row_name = [&](const HeadRow& row) {
    return row.width == header.width + 1 && (is_quoted || is_number(row[0]));
  };
  if (!is_number(header[0]) && std::ranges::all_of(rows, has_row_name) && has_extra_column(rows, header))
    header.prepend_empty_cell();
}

}  // namespace

std::string_view HeadRow::operator[](std::size_t column_index) const {
  return column_index < cells.size() ? std::string_view{cells[column_index]} : std::string_view{};
}

std::optional<std::size_t> HeadRow::find_column(std::string_view names) const {
  for (const std::string_view name : split_tokens(names))
    if (const auto iterator = std::ranges::find(keys, name); iterator != keys.end()) return iterator - keys.begin();
  return std::nullopt;
}

void HeadRow::prepend_empty_cell() {
  cells.emplace(cells.begin());
  keys.emplace(keys.begin());
  ++width;
}

bool has_extra_column(std::span<const HeadRow> rows, const HeadRow& header) {
  const std::size_t extended_width = header.cells.size() + 1;
  const auto wide_row_count =
      std::ranges::count_if(rows, [&](const HeadRow& row) { return row.width >= extended_width; });
  return 2 * wide_row_count > std::ssize(rows) &&
         std::ranges::any_of(rows, [&](const HeadRow& row) { return row.cells.size() == extended_width; });
}

bool starts_with_default_header(std::span<const HeadRow> rows) {
  if (rows.size() < 2) return false;
  const HeadRow& header = rows.front();
  const std::size_t first_column = header[0].empty() ? 1 : 0;
  const bool is_from_r = header[first_column] == "V1";
  for (std::size_t column_index = first_column; column_index < header.cells.size(); ++column_index)
    if (header[column_index] != (is_from_r ? "V" + std::to_string(column_index - first_column + 1)
                                           : std::to_string(column_index - first_column)))
      return false;
  return strip_trailing_digits(rows.back()[first_column]) != strip_trailing_digits(header[first_column]);
}

HeadRow to_head_row(const Cells& cells, std::size_t line) {
  HeadRow row;
  row.line = line;
  row.width = cells.size();
  for (std::size_t column_index = 0, end = cells.get_trimmed_size(); column_index < end; ++column_index) {
    row.cells.emplace_back(cells[column_index]);
    row.keys.push_back(to_column_key(cells[column_index]));
  }
  return row;
}

TableHead read_head(LineReader& lines, SpaceHandling spaces) {
  const std::string_view text = peek_head_text(lines);
  TableHead head;
  head.separator = choose_separator(text, spaces);
  HeadRow comment;
  for_each_row(text, head.separator, [&](const Cells& cells, std::size_t line) {
    if (cells.get_trimmed_size() == 0) {
      if (!head.rows.empty()) head.rows.back().is_before_blank = true;
    } else if (is_comment(cells[0])) {
      comment = to_head_row(cells, line);
    } else {
      head.rows.push_back(to_head_row(cells, line));
      if (comment.width == cells.size()) head.comments.push_back(std::move(comment));
      comment = {};
    }
  });
  insert_row_name_header(text, head);
  return head;
}

}  // namespace driversweep::io
