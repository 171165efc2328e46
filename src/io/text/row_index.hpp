#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace driversweep::io {

/// The cell offsets of many consecutive lines, which one vectorized pass finds.
class RowIndex {
 public:
  /// Indexes the lines of `text`, whose last line has no newline. Stops before the first line that needs Cells::split:
  /// one with a quote, with more than limits::max_column_count cells or, if `separator` is ' ', with a tab or an empty
  /// cell. `text` must outlive the rows.
  void index_lines(std::string_view text, char separator);

  [[nodiscard]] bool has_row() const { return next_row_ < row_count_; }
  [[nodiscard]] const char* get_text() const { return text_; }
  /// Returns the offsets in get_text() of the next row's cells, followed by the offset after its newline.
  std::span<const std::uint32_t> take_row() {
    const std::uint32_t first_cell = first_cells_[next_row_++];
    return {cell_starts_.data() + first_cell, first_cells_[next_row_] - first_cell + 1};
  }

 private:
  const char* text_ = nullptr;
  std::vector<std::uint32_t> cell_starts_;
  std::vector<std::uint32_t> first_cells_;  ///< For each row and the end, an index in `cell_starts_`.
  std::size_t row_count_ = 0;
  std::size_t next_row_ = 0;
};

/// The maximum size of a `text` of several lines for RowIndex::index_lines. Text and offsets then fit the L1 cache.
inline constexpr std::size_t max_indexed_bytes = std::size_t{8} << 10;

}  // namespace driversweep::io
