// Eigen selects its instruction set at compile time, so an epoch's matrix products are implemented here.
#include "numerics/multiply.hpp"

#include <algorithm>

// A block of sums is an array of SIMD vectors, which sizeless vector types cannot form.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/multiply.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace driversweep::numerics::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, FloatMatrix::floats_per_line>;
constexpr std::size_t simd_lane_count = hn::MaxLanes(Tag{});

// A block's sums, one row of the right factor and one entry of the left fill 31 of AVX-512's 32
// registers, or all 16 of AVX2.
constexpr std::size_t block_row_count = simd_lane_count == 16 ? 5 : 4;
constexpr std::size_t block_vector_count = simd_lane_count == 16 ? 5 : 3;

/// Inlining would spill the sums from their registers.
template <std::size_t Rows, std::size_t Vectors>
HWY_NOINLINE void multiply_block(const MatrixProduct& product, std::size_t first_row, std::size_t first_column) {
  const Tag tag;
  const std::size_t stride = product.stride;
  const float* left = product.left.values + first_row * product.left.row_stride;
  const float* right = product.right + first_column;
  float* const result = product.result + first_row * stride + first_column;

  hn::Vec<Tag> sums[Rows][Vectors];
#pragma GCC unroll 25
  for (std::size_t index = 0; index < Rows * Vectors; ++index) {
    const float* const previous_sum = result + index / Vectors * stride + index % Vectors * simd_lane_count;
    sums[index / Vectors][index % Vectors] = product.is_accumulating ? hn::Load(tag, previous_sum) : hn::Zero(tag);
  }
  for (std::size_t inner_index = 0; inner_index < product.left.column_count; ++inner_index) {
#pragma GCC unroll 10
    for (std::size_t row = 0; row < Rows; ++row) {
      const auto factor = hn::Set(tag, left[row * product.left.row_stride]);
#pragma GCC unroll 5
      for (std::size_t vector_index = 0; vector_index < Vectors; ++vector_index)
        sums[row][vector_index] =
            hn::MulAdd(factor, hn::Load(tag, right + vector_index * simd_lane_count), sums[row][vector_index]);
    }
    left += product.left.column_stride;
    right += stride;
  }
#pragma GCC unroll 25
  for (std::size_t index = 0; index < Rows * Vectors; ++index)
    hn::Store(sums[index / Vectors][index % Vectors], tag,
              result + index / Vectors * stride + index % Vectors * simd_lane_count);
}

/// Multiplies the rows from `first_row` in blocks of `Rows`, and the remainder in smaller blocks.
template <std::size_t Rows, std::size_t Vectors>
void multiply_strip(const MatrixProduct& product, std::size_t first_row, std::size_t first_column) {
  for (; first_row + Rows <= product.left.row_count; first_row += Rows)
    multiply_block<Rows, Vectors>(product, first_row, first_column);
  if constexpr (Rows > 1) multiply_strip<Rows / 2, Vectors>(product, first_row, first_column);
}

/// Multiplies the columns from `first_column` in strips of `Vectors` SIMD vectors, and the remainder in a narrower
/// strip. That has more rows to a block, because fewer than eight sums cannot hide the latency of a multiply-add.
template <std::size_t Vectors>
void multiply_strips(const MatrixProduct& product, std::size_t first_column) {
  constexpr std::size_t row_count = Vectors > 2 ? block_row_count : 10 / Vectors;
  for (; first_column + (Vectors - 1) * simd_lane_count < product.column_count;
       first_column += Vectors * simd_lane_count)
    multiply_strip<row_count, Vectors>(product, 0, first_column);
  if constexpr (Vectors > 1) multiply_strips<Vectors - 1>(product, first_column);
}

/// Splits the left factor into square tiles, so that the operands of a tile stay in cache.
void multiply_kernel(const MatrixProduct& product) {
  constexpr std::size_t tile_size = 80;
  const LeftFactor& left = product.left;
  for (std::size_t row = 0; row < left.row_count; row += tile_size) {
    for (std::size_t column = 0; column == 0 || column < left.column_count; column += tile_size) {
      const LeftFactor tile{left.values + row * left.row_stride + column * left.column_stride,
                            std::min(tile_size, left.row_count - row), std::min(tile_size, left.column_count - column),
                            left.row_stride, left.column_stride};
      multiply_strips<block_vector_count>(
          {tile, product.right + column * product.stride, product.result + row * product.stride, product.column_count,
           product.stride, product.is_accumulating || column > 0},
          0);
    }
  }
}

}  // namespace
}  // namespace driversweep::numerics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace driversweep::numerics {

HWY_EXPORT(multiply_kernel);

void multiply_matrices(const MatrixProduct& product) { HWY_DYNAMIC_DISPATCH(multiply_kernel)(product); }

}  // namespace driversweep::numerics
#endif
