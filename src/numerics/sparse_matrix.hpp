#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace driversweep::numerics {

struct Entry {
  std::uint32_t row = 0;
  std::uint32_t column = 0;
  float value = 1;  ///< NaN if missing.
};

/// A sparse matrix in coordinate format: each nonzero entry once, in any order.
struct SparseMatrix {
  std::size_t row_count = 0;
  std::size_t column_count = 0;
  std::vector<Entry> entries{};

  void add_entry(std::size_t row, std::size_t column, float value = 1) {
    entries.push_back({static_cast<std::uint32_t>(row), static_cast<std::uint32_t>(column), value});
  }

  [[nodiscard]] SparseMatrix to_transposed() const {
    SparseMatrix result{column_count, row_count, entries};
    for (Entry& entry : result.entries) std::swap(entry.row, entry.column);
    return result;
  }

  /// Appends the columns of `other`, which has the same row count.
  void append_columns(const SparseMatrix& other) {
    for (const Entry& entry : other.entries) add_entry(entry.row, column_count + entry.column, entry.value);
    column_count += other.column_count;
  }
};

}  // namespace driversweep::numerics
