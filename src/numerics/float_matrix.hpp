#pragma once

#include <algorithm>
#include <boost/align/aligned_allocator.hpp>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace driversweep::numerics {

/// A dense row-major matrix. Rows are zero-padded to a multiple of the cache line, so that the kernels load and store
/// full SIMD vectors.
class FloatMatrix {
 public:
  static constexpr std::size_t floats_per_line = 16;  ///< Floats per cache line, and in the widest SIMD vector used.

  FloatMatrix() = default;
  FloatMatrix(std::size_t row_count, std::size_t column_count)
      : row_count_{row_count},
        column_count_{column_count},
        stride_{(column_count + floats_per_line - 1) / floats_per_line * floats_per_line},
        values_(row_count * stride_) {}

  [[nodiscard]] std::size_t get_row_count() const { return row_count_; }
  [[nodiscard]] std::size_t get_column_count() const { return column_count_; }
  [[nodiscard]] std::size_t get_stride() const { return stride_; }
  [[nodiscard]] float* operator[](std::size_t row) { return values_.data() + row * stride_; }
  [[nodiscard]] const float* operator[](std::size_t row) const { return values_.data() + row * stride_; }

  void set_zero() { std::fill(values_.begin(), values_.end(), 0.0F); }

  /// Copies the rows `row_indices` of `source`, which has the same column count.
  void set_rows(const FloatMatrix& source, std::span<const std::uint32_t> row_indices) {
    for (std::size_t row = 0; row < row_indices.size(); ++row)
      std::copy_n(source[row_indices[row]], stride_, (*this)[row]);
  }

  /// Copies `source_row_count` rows of `source`, starting at `first_row`, into the leading columns.
  void set_transposed(const FloatMatrix& source, std::size_t first_row, std::size_t source_row_count) {
    for (std::size_t row = 0; row < row_count_; ++row) {
      float* const values = (*this)[row];
      for (std::size_t column = 0; column < source_row_count; ++column)
        values[column] = source[first_row + column][row];
      std::fill(values + source_row_count, values + stride_, 0.0F);
    }
  }

 private:
  std::size_t row_count_ = 0;
  std::size_t column_count_ = 0;
  std::size_t stride_ = 0;
  std::vector<float, boost::alignment::aligned_allocator<float, floats_per_line * sizeof(float)>> values_;
};

}  // namespace driversweep::numerics
