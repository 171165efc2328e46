#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/table_source.hpp"
#include "driversweep/core/names.hpp"

namespace driversweep::io {

/// Selects the table rows that satisfy conditions such as `beta=0.4`. Conditions are combined with OR within a column
/// and with AND across columns. Numbers are compared numerically, an empty value matches an empty cell, and a gene list
/// matches each gene that it contains.
class RowFilter {
 public:
  /// `schema` has the table's columns. Throws InputError if a condition is invalid for `schema`.
  RowFilter(std::span<const std::string> conditions, const Table& schema, const GeneNames& genes);

  /// Passes the matching rows to `visitor` in order, in blocks of bounded size, and returns their count.
  std::size_t for_each_block(const TableSource& source, std::string_view table,
                             const std::function<void(const Table&)>& visitor) const;

  [[nodiscard]] std::vector<std::size_t> find_matching_rows(const Table& block) const;

 private:
  std::vector<std::string> columns_;
  std::vector<std::vector<Cell>> accepted_values_;  ///< Parallel to columns_.
};

}  // namespace driversweep::io
