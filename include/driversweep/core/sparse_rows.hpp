#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "driversweep/core/ids.hpp"

namespace driversweep {

/// A binary matrix in compressed sparse row format. Each row is sorted and has no duplicates.
template <class Row, class Column>
struct SparseRows {
  std::vector<std::uint32_t> offsets{0};  ///< Row r is entries[offsets[r], offsets[r + 1]).
  std::vector<Column> entries;

  [[nodiscard]] std::size_t get_row_count() const { return offsets.size() - 1; }

  /// The span is valid until the matrix is modified or destroyed.
  [[nodiscard]] std::span<const Column> operator[](Row row) const {
    const std::size_t row_index = to_index(row);
    return {entries.data() + offsets[row_index], entries.data() + offsets[row_index + 1]};
  }

  void push_row(std::span<const Column> row) {
    entries.insert(entries.end(), row.begin(), row.end());
    offsets.push_back(static_cast<std::uint32_t>(entries.size()));
  }

  /// The result's rows are sorted even where this matrix's are not.
  [[nodiscard]] SparseRows<Column, Row> get_transpose(std::size_t column_count) const {
    SparseRows<Column, Row> result{std::vector<std::uint32_t>(column_count + 1), std::vector<Row>(entries.size())};
    for (const Column column : entries) ++result.offsets[to_index(column) + 1];
    std::partial_sum(result.offsets.begin(), result.offsets.end(), result.offsets.begin());
    std::vector<std::uint32_t> write_offsets = result.offsets;
    for (std::size_t row_index = 0; row_index < get_row_count(); ++row_index) {
      const auto row = static_cast<Row>(row_index);
      for (const Column column : (*this)[row]) result.entries[write_offsets[to_index(column)]++] = row;
    }
    return result;
  }

  bool operator==(const SparseRows&) const = default;
  void serialize(auto& archive) { archive(offsets, entries); }
};

}  // namespace driversweep
