#pragma once

#include <cstdint>
#include <span>

#include "numerics/float_matrix.hpp"

// The elementwise operations of an epoch. No summation order depends on the SIMD vector width, so AVX2 and AVX-512 give
// bit-identical results.
namespace driversweep::methods::cdpminer {

inline constexpr float leaky_slope = 0.01F;
inline constexpr float linear_loss_threshold = 0.99F;  ///< Above this error, an entry's loss is extrapolated linearly.

/// Each row becomes LeakyReLU(row + bias).
void apply_activation(numerics::FloatMatrix& values, const float* bias);
/// Backpropagates `gradient` through `apply_activation`, whose output is `activated`.
void backpropagate_activation(const numerics::FloatMatrix& activated, numerics::FloatMatrix& gradient,
                              float* bias_gradient);

/// Scales each row to unit length, and stores the scale factors in `factors`.
void normalize_rows(const numerics::FloatMatrix& values, numerics::FloatMatrix& unit_vectors, std::span<float> factors);
/// Backpropagates `gradient` through `normalize_rows`.
void backpropagate_normalization(const numerics::FloatMatrix& unit_vectors, std::span<const float> factors,
                                 numerics::FloatMatrix& gradient);

/// Adds `factor` times row i of `values` to row `row_indices[i]` of `sums`.
void add_rows(const numerics::FloatMatrix& values, float factor, std::span<const std::uint32_t> row_indices,
              numerics::FloatMatrix& sums);

/// Adam (Kingma and Ba 2015) on one matrix of parameters.
struct AdamMoments {
  numerics::FloatMatrix mean;
  numerics::FloatMatrix mean_square;
  int step_count = 0;
};
void apply_adam_step(numerics::FloatMatrix& parameters, const numerics::FloatMatrix& gradient, double learning_rate,
                     AdamMoments& moments);

/// Multiplicities of a tile: entry (i, j) represents row_counts[i] · column_counts[j] equal entries.
struct TileCounts {
  std::span<const float> row_counts;
  std::span<const float> column_counts;
};
/// Returns the summed loss of `cosines` against `targets`, where NaN is a missing target. Overwrites each cosine with
/// the derivative of that sum.
double compute_tile_loss(numerics::FloatMatrix& cosines, const numerics::FloatMatrix& targets,
                         const TileCounts& counts);

}  // namespace driversweep::methods::cdpminer
