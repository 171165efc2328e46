#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/formats/input.hpp"

namespace driversweep::io {

/// Column indices of the names and values in a matrix.
struct MatrixLayout {
  std::size_t name_column = 0;
  std::vector<std::size_t> value_columns;
  std::vector<std::string> column_names;  ///< Parallel to value_columns.
  std::size_t column_count = 0;
  bool is_transposed = false;   ///< If true, the rows are samples and the columns are genes.
  bool is_from_gistic = false;  ///< Whether the matrix has GISTIC's annotation columns.

  /// Rejects the current row if its cell count differs from `column_count`.
  void validate_row(const Input& input) const;
};

/// Whether `cell` is a number or a boolean.
[[nodiscard]] bool is_matrix_value(std::string_view cell);

/// If `input` is a matrix, sets its header and returns the layout.
[[nodiscard]] std::optional<MatrixLayout> detect_matrix_layout(Input& input);

/// Returns the layout of a matrix whose header is set and whose cells satisfy `is_value`.
[[nodiscard]] MatrixLayout find_matrix_columns(Input& input, bool (*is_value)(std::string_view));

}  // namespace driversweep::io
