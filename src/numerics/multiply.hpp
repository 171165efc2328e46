#pragma once

#include <cstddef>

#include "numerics/float_matrix.hpp"

namespace driversweep::numerics {

/// The left factor of a product. Its entries are read as scalars, so transposition needs no copy.
struct LeftFactor {
  const float* values = nullptr;
  std::size_t row_count = 0;
  std::size_t column_count = 0;
  std::size_t row_stride = 0;
  std::size_t column_stride = 1;

  [[nodiscard]] LeftFactor to_transposed() const {
    return {values, column_count, row_count, column_stride, row_stride};
  }
};

/// Returns a view of `row_count` rows of `matrix`, starting at `first_row`.
[[nodiscard]] inline LeftFactor view_rows(const FloatMatrix& matrix, std::size_t first_row, std::size_t row_count) {
  return {matrix[first_row], row_count, matrix.get_column_count(), matrix.get_stride()};
}

[[nodiscard]] inline LeftFactor view_matrix(const FloatMatrix& matrix) {
  return view_rows(matrix, 0, matrix.get_row_count());
}

/// `right` and `result` point into FloatMatrix objects with the same stride.
struct MatrixProduct {
  LeftFactor left;
  const float* right = nullptr;
  float* result = nullptr;
  std::size_t column_count = 0;
  std::size_t stride = 0;
  bool is_accumulating = false;  ///< If true, the product is added to `result`; otherwise it overwrites `result`.
};

/// Each entry is summed in the order of the inner index, so the result is bit-identical at any SIMD vector width.
void multiply_matrices(const MatrixProduct& product);

/// result = left · right, where `right` may have extra rows.
inline void multiply_matrices(const LeftFactor& left, const FloatMatrix& right, FloatMatrix& result) {
  multiply_matrices({left, right[0], result[0], right.get_column_count(), right.get_stride()});
}

}  // namespace driversweep::numerics
