#include "methods/cdpminer/kernels.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "methods/cdpminer/kernels.cpp"
#include <hwy/foreach_target.h>
// These headers must follow foreach_target.h.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace driversweep::methods::cdpminer::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<float, numerics::FloatMatrix::floats_per_line> tag;

HWY_INLINE float compute_simd_dot_product(const float* a, const float* b, std::size_t size) {
  const hn::CappedTag<float, 8> narrow_tag;
  auto sums = hn::Zero(narrow_tag);
  for (std::size_t offset = 0; offset < size; offset += hn::Lanes(narrow_tag))
    sums = hn::MulAdd(hn::Load(narrow_tag, a + offset), hn::Load(narrow_tag, b + offset), sums);
  return hn::GetLane(hn::SumOfLanes(narrow_tag, sums));
}

void activate_kernel(numerics::FloatMatrix& values, const float* bias) {
  const std::size_t column_count = values.get_column_count();
  for (std::size_t row = 0; row < values.get_row_count(); ++row) {
    float* const entries = values[row];
    for (std::size_t offset = 0; offset < column_count; offset += hn::Lanes(tag)) {
      const auto sum = hn::Add(hn::Load(tag, entries + offset), hn::Load(tag, bias + offset));
      hn::Store(hn::Max(sum, hn::Mul(sum, hn::Set(tag, leaky_slope))), tag, entries + offset);
    }
  }
}

void activate_backward_kernel(const numerics::FloatMatrix& activated, numerics::FloatMatrix& gradient,
                              float* bias_gradient) {
  const std::size_t column_count = activated.get_column_count();
  std::fill_n(bias_gradient, column_count, 0.0F);
  for (std::size_t row = 0; row < activated.get_row_count(); ++row) {
    const float* const outputs = activated[row];
    float* const row_gradient = gradient[row];
    for (std::size_t offset = 0; offset < column_count; offset += hn::Lanes(tag)) {
      const auto output_gradient = hn::Load(tag, row_gradient + offset);
      const auto is_positive = hn::Gt(hn::Load(tag, outputs + offset), hn::Zero(tag));
      const auto input_gradient =
          hn::IfThenElse(is_positive, output_gradient, hn::Mul(output_gradient, hn::Set(tag, leaky_slope)));
      hn::Store(input_gradient, tag, row_gradient + offset);
      hn::Store(hn::Add(input_gradient, hn::Load(tag, bias_gradient + offset)), tag, bias_gradient + offset);
    }
  }
}

void normalize_kernel(const numerics::FloatMatrix& values, numerics::FloatMatrix& unit_vectors,
                      std::span<float> factors) {
  const std::size_t column_count = values.get_column_count();
  for (std::size_t row = 0; row < values.get_row_count(); ++row) {
    const float* const entries = values[row];
    float* const scaled = unit_vectors[row];
    factors[row] = 1 / std::max(std::sqrt(compute_simd_dot_product(entries, entries, column_count)), 1e-12F);
    const auto factor = hn::Set(tag, factors[row]);
    for (std::size_t offset = 0; offset < column_count; offset += hn::Lanes(tag))
      hn::Store(hn::Mul(hn::Load(tag, entries + offset), factor), tag, scaled + offset);
  }
}

/// With u = x / |x|, the gradient g with respect to u becomes (g - (g · u) u) / |x|.
void normalize_backward_kernel(const numerics::FloatMatrix& unit_vectors, std::span<const float> factors,
                               numerics::FloatMatrix& gradient) {
  const std::size_t column_count = unit_vectors.get_column_count();
  for (std::size_t row = 0; row < unit_vectors.get_row_count(); ++row) {
    const float* const direction = unit_vectors[row];
    float* const row_gradient = gradient[row];
    const auto parallel_component = hn::Set(tag, compute_simd_dot_product(direction, row_gradient, column_count));
    const auto factor = hn::Set(tag, factors[row]);
    for (std::size_t offset = 0; offset < column_count; offset += hn::Lanes(tag)) {
      const auto orthogonal_component =
          hn::NegMulAdd(parallel_component, hn::Load(tag, direction + offset), hn::Load(tag, row_gradient + offset));
      hn::Store(hn::Mul(orthogonal_component, factor), tag, row_gradient + offset);
    }
  }
}

void add_rows_kernel(const numerics::FloatMatrix& values, float factor, std::span<const std::uint32_t> row_indices,
                     numerics::FloatMatrix& sums) {
  const std::size_t column_count = values.get_column_count();
  for (std::size_t row = 0; row < row_indices.size(); ++row) {
    const float* const entries = values[row];
    float* const totals = sums[row_indices[row]];
    for (std::size_t offset = 0; offset < column_count; offset += hn::Lanes(tag))
      hn::Store(hn::MulAdd(hn::Set(tag, factor), hn::Load(tag, entries + offset), hn::Load(tag, totals + offset)), tag,
                totals + offset);
  }
}

void adam_step_kernel(numerics::FloatMatrix& parameters, const numerics::FloatMatrix& gradient, double learning_rate,
                      AdamMoments& moments) {
  constexpr float mean_decay = 0.9F;
  constexpr float square_decay = 0.999F;
  constexpr float epsilon = 1e-8F;
  ++moments.step_count;
  const auto step_size =
      hn::Set(tag, static_cast<float>(learning_rate / (1 - std::pow(mean_decay, moments.step_count))));
  const auto bias_correction = hn::Set(tag, static_cast<float>(1 / (1 - std::pow(square_decay, moments.step_count))));
  for (std::size_t offset = 0; offset < parameters.get_row_count() * parameters.get_stride();
       offset += hn::Lanes(tag)) {
    const auto derivative = hn::Load(tag, gradient[0] + offset);
    const auto squared_derivative = hn::Mul(derivative, derivative);
    const auto mean =
        hn::MulAdd(hn::Set(tag, mean_decay), hn::Sub(hn::Load(tag, moments.mean[0] + offset), derivative), derivative);
    const auto mean_square =
        hn::MulAdd(hn::Set(tag, square_decay),
                   hn::Sub(hn::Load(tag, moments.mean_square[0] + offset), squared_derivative), squared_derivative);
    const auto update = hn::Div(mean, hn::Add(hn::Sqrt(hn::Mul(mean_square, bias_correction)), hn::Set(tag, epsilon)));
    hn::Store(mean, tag, moments.mean[0] + offset);
    hn::Store(mean_square, tag, moments.mean_square[0] + offset);
    hn::Store(hn::NegMulAdd(step_size, update, hn::Load(tag, parameters[0] + offset)), tag, parameters[0] + offset);
  }
}

/// Processes one SIMD vector of columns over `row_count` rows. Returns each column's loss, not yet multiplied by
/// `counts`.
HWY_INLINE auto compute_run_loss(float* cosines, const float* targets, std::size_t stride, std::size_t row_count,
                                 hn::Vec<decltype(tag)> counts) {
  const auto zeros = hn::Zero(tag);
  const auto ones = hn::Set(tag, 1);
  auto product = ones;
  auto excess_error = zeros;
  for (std::size_t offset = 0; offset < row_count * stride; offset += stride) {
    const auto target = hn::Load(tag, targets + offset);
    const auto difference = hn::Sub(hn::Load(tag, cosines + offset), target);
    // Both comparisons are false for a NaN target, and for a target of 0 with a negative cosine.
    const auto residual = hn::IfThenElseZero(hn::Or(hn::Gt(target, zeros), hn::Gt(difference, zeros)), difference);
    const auto error = hn::Abs(residual);
    const auto capped_error = hn::Min(error, hn::Set(tag, linear_loss_threshold));
    const auto error_complement = hn::Sub(ones, capped_error);
    product = hn::Mul(product, error_complement);
    excess_error = hn::Add(excess_error, hn::Sub(error, capped_error));
    const auto derivative = hn::CopySignToAbs(hn::Div(counts, error_complement), residual);
    hn::Store(hn::IfThenZeroElse(hn::Eq(residual, zeros), derivative), tag, cosines + offset);
  }
  return hn::MulSub(excess_error, hn::Set(tag, 1 / (1 - linear_loss_threshold)), hn::Log(tag, product));
}

double tile_loss_kernel(numerics::FloatMatrix& cosines, const numerics::FloatMatrix& targets,
                        const TileCounts& counts) {
  // Rows of equal multiplicity need only one logarithm, of their product. 0.01^16 is still a normal float.
  constexpr std::size_t max_run_length = 16;
  double total = 0;
  for (std::size_t column = 0; column < counts.column_counts.size(); column += hn::Lanes(tag)) {
    const std::size_t lane_count = std::min(hn::Lanes(tag), counts.column_counts.size() - column);
    std::array<float, numerics::FloatMatrix::floats_per_line> column_counts{};
    std::copy_n(&counts.column_counts[column], lane_count, column_counts.begin());
    auto sums = hn::Zero(tag);
    for (std::size_t row = 0, run_end = 0; row < counts.row_counts.size(); row = run_end) {
      while (run_end < std::min(counts.row_counts.size(), row + max_run_length) &&
             counts.row_counts[run_end] == counts.row_counts[row])
        ++run_end;
      const auto multiplicities = hn::Mul(hn::Set(tag, counts.row_counts[row]), hn::LoadU(tag, column_counts.data()));
      sums = hn::MulAdd(multiplicities,
                        compute_run_loss(cosines[row] + column, targets[row] + column, cosines.get_stride(),
                                         run_end - row, multiplicities),
                        sums);
    }
    std::array<float, numerics::FloatMatrix::floats_per_line> column_losses{};
    hn::StoreU(sums, tag, column_losses.data());
    for (std::size_t lane = 0; lane < lane_count; ++lane) total += column_losses[lane];
  }
  return total;
}

}  // namespace
}  // namespace driversweep::methods::cdpminer::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace driversweep::methods::cdpminer {

HWY_EXPORT(activate_kernel);
HWY_EXPORT(activate_backward_kernel);
HWY_EXPORT(normalize_kernel);
HWY_EXPORT(normalize_backward_kernel);
HWY_EXPORT(add_rows_kernel);
HWY_EXPORT(adam_step_kernel);
HWY_EXPORT(tile_loss_kernel);

void apply_activation(numerics::FloatMatrix& values, const float* bias) {
  HWY_DYNAMIC_DISPATCH(activate_kernel)(values, bias);
}

void backpropagate_activation(const numerics::FloatMatrix& activated, numerics::FloatMatrix& gradient,
                              float* bias_gradient) {
  HWY_DYNAMIC_DISPATCH(activate_backward_kernel)(activated, gradient, bias_gradient);
}

void normalize_rows(const numerics::FloatMatrix& values, numerics::FloatMatrix& unit_vectors,
                    std::span<float> factors) {
  HWY_DYNAMIC_DISPATCH(normalize_kernel)(values, unit_vectors, factors);
}

void backpropagate_normalization(const numerics::FloatMatrix& unit_vectors, std::span<const float> factors,
                                 numerics::FloatMatrix& gradient) {
  HWY_DYNAMIC_DISPATCH(normalize_backward_kernel)(unit_vectors, factors, gradient);
}

void add_rows(const numerics::FloatMatrix& values, float factor, std::span<const std::uint32_t> row_indices,
              numerics::FloatMatrix& sums) {
  HWY_DYNAMIC_DISPATCH(add_rows_kernel)(values, factor, row_indices, sums);
}

void apply_adam_step(numerics::FloatMatrix& parameters, const numerics::FloatMatrix& gradient, double learning_rate,
                     AdamMoments& moments) {
  HWY_DYNAMIC_DISPATCH(adam_step_kernel)(parameters, gradient, learning_rate, moments);
}

double compute_tile_loss(numerics::FloatMatrix& cosines, const numerics::FloatMatrix& targets,
                         const TileCounts& counts) {
  return HWY_DYNAMIC_DISPATCH(tile_loss_kernel)(cosines, targets, counts);
}

}  // namespace driversweep::methods::cdpminer
#endif
