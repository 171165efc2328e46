#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/table_source.hpp"
#include "driversweep/core/dataset.hpp"

namespace driversweep::analysis {

/// The row range [first, end) of one randomization's replicates in a table.
struct ReplicateRows {
  Randomization randomization = Randomization::none;
  std::size_t first = 0;
  std::size_t end = 0;

  /// Calls `visit(first_row, row_count)` for each block of at most `block_row_count` rows.
  void for_each_block(auto visit) const {
    constexpr std::size_t block_row_count = 2048;
    for (std::size_t row = first; row < end; row += block_row_count) visit(row, std::min(block_row_count, end - row));
  }
};

/// The number of rows of `table` that precede the replicates' rows.
[[nodiscard]] std::size_t count_observed_rows(const TableSource& results, std::string_view table);

/// The row range of each randomization in `table`. Rows are sorted by randomization, so this uses binary search.
[[nodiscard]] std::vector<ReplicateRows> find_replicate_rows(const TableSource& results, std::string_view table);

/// Reads `row_count` rows of `column`, starting at `first_row`.
[[nodiscard]] inline Table read_column(const TableSource& results, std::string_view table, const std::string& column,
                                       std::size_t first_row, std::size_t row_count) {
  return results.read_rows(table, first_row, row_count, std::span{&column, 1});
}

}  // namespace driversweep::analysis
