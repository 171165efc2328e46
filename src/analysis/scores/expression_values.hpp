#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <span>
#include <vector>

#include "driversweep/core/study.hpp"

namespace driversweep::analysis {

/// The expression of `gene` in `columns`, with missing values replaced by the mean. Returns nullopt if all values are
/// missing.
[[nodiscard]] inline std::optional<std::vector<double>> get_expression_values(const Matrix& matrix, GeneId gene,
                                                                              std::span<const std::size_t> columns) {
  const auto iterator = std::ranges::lower_bound(matrix.rows, to_index(gene));
  if (iterator == matrix.rows.end() || *iterator != to_index(gene)) return std::nullopt;
  const std::span<const float> row = matrix.get_row(iterator - matrix.rows.begin());
  std::vector<double> values;
  values.reserve(columns.size());
  double sum = 0;
  double measured_count = 0;
  for (const std::size_t column : columns) {
    values.push_back(row[column]);
    if (!std::isfinite(row[column])) continue;
    sum += row[column];
    ++measured_count;
  }
  if (measured_count == 0) return std::nullopt;
  for (double& value : values)
    if (!std::isfinite(value)) value = sum / measured_count;
  return values;
}

/// The column indices of `matrix` sorted by name, so that the result is independent of the input order.
[[nodiscard]] inline std::vector<std::size_t> sort_columns_by_name(const Matrix& matrix) {
  std::vector<std::size_t> columns(matrix.columns.size());
  std::iota(columns.begin(), columns.end(), 0);
  std::ranges::stable_sort(columns, {},
                           [&](std::size_t column) -> const std::string& { return matrix.columns[column]; });
  return columns;
}

}  // namespace driversweep::analysis
