#include "io/text/cells.hpp"

#include <algorithm>

namespace driversweep::io {

std::size_t Cells::get_trimmed_size() const {
  std::size_t count = count_;
  while (count > 0 && (*this)[count - 1].empty()) --count;
  return count;
}

/// Returns the position of the quote that closes `cell`; 0 if `cell` is unquoted or its quote is unmatched, and so
/// literal.
std::size_t Cells::find_closing_quote(std::string_view cell) const {
  if (!cell.starts_with('"')) return 0;
  std::size_t quote_position = cell.find('"', 1);
  while (quote_position != std::string_view::npos && cell.substr(quote_position).starts_with("\"\""))
    quote_position = cell.find('"', quote_position + 2);
  if (quote_position == std::string_view::npos) return 0;
  const std::size_t next_position =
      separator_ == ' ' ? quote_position + 1 : cell.find_first_not_of(' ', quote_position + 1);
  if (next_position < cell.size() && !is_cell_terminator(cell[next_position])) return 0;

  // A quoted cell may contain newlines, but if it contains a full row's separators, its two quotes are treated as
  // literal.
  const std::string_view quoted_text = cell.substr(0, quote_position);
  if (quoted_text.find('\n') == std::string_view::npos) return quote_position;
  return static_cast<std::size_t>(std::ranges::count(quoted_text, separator_)) + 1 < max_cell_count_ ? quote_position
                                                                                                     : 0;
}

/// Appends the cell at the start of `text` to unquoted_ and returns its end offset.
std::size_t Cells::copy_cell(std::string_view text) {
  std::size_t offset = 0;
  if (const std::size_t quote_position = find_closing_quote(text); quote_position > 0) {
    // Each run ends in the first quote of a doubled pair, or in the closing quote.
    for (offset = 1; offset <= quote_position;) {
      const std::size_t end = text.find('"', offset);
      const std::size_t escape_length = end < quote_position ? 1 : 0;
      unquoted_.append(text.substr(offset, end - offset + escape_length));
      offset = end + 1 + escape_length;
    }
  }
  const std::size_t start = offset;
  while (offset < text.size() && !is_cell_terminator(text[offset])) ++offset;
  if (offset > start) unquoted_.append(text.substr(start, offset - start));
  unquoted_ += separator_;
  return offset;
}

std::size_t Cells::split(std::string_view text) {
  unquoted_.clear();
  unquoted_starts_.assign(1, 0);
  std::size_t offset = 0;
  for (bool has_more_cells = true; has_more_cells && unquoted_starts_.size() <= all_columns;
       offset += has_more_cells ? 1 : 0) {
    while (offset < text.size() && (text[offset] == ' ' || (separator_ == ' ' && text[offset] == '\t'))) ++offset;
    offset += copy_cell(text.substr(offset));
    unquoted_starts_.push_back(static_cast<std::uint32_t>(unquoted_.size()));
    has_more_cells = offset < text.size() && text[offset] != '\n';
  }
  text_ = unquoted_.data();
  starts_ = unquoted_starts_.data();
  count_ = unquoted_starts_.size() - 1;
  if (separator_ == ' ') count_ = get_trimmed_size();
  max_cell_count_ = std::max(max_cell_count_, count_);
  return offset;
}

}  // namespace driversweep::io
