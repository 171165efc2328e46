#include "diffusion/block_kernels.hpp"

#include <algorithm>
#include <limits>
#include <tuple>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "diffusion/block_kernels.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace driversweep::diffusion::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// A row holds a multiple of four such vectors.
template <class Real>
using Tag = hn::CappedTag<Real, BlockData<Real>::lane_count / 4>;
template <class Real>
using PerLane = BlockData<Real>::PerLane;

template <class Lanes>
HWY_INLINE auto load_lanes(const Lanes& lanes, std::size_t first_lane) {
  return hn::Load(Tag<typename Lanes::value_type>{}, lanes.data() + first_lane);
}

template <class Lanes>
HWY_INLINE void store_lanes(Lanes& lanes, std::size_t first_lane, hn::Vec<Tag<typename Lanes::value_type>> vector) {
  hn::Store(vector, Tag<typename Lanes::value_type>{}, lanes.data() + first_lane);
}

template <class Real>
HWY_INLINE auto broadcast(Real value) {
  return hn::Set(Tag<Real>{}, value);
}

/// Not fused in double precision, so that BlockSolver::estimate_next_batch() is the same on every instruction set.
template <class Vector>
HWY_INLINE Vector multiply_add(Vector a, Vector b, Vector addend) {
  if constexpr (sizeof(hn::TFromV<Vector>) == sizeof(double)) return hn::Add(hn::Mul(a, b), addend);
  return hn::MulAdd(a, b, addend);
}

constexpr std::uint32_t chunk_size = 32;

/// The arrays of a block, as pointers that the compiler can keep in registers.
template <class Real>
struct BlockView {
  explicit BlockView(const BlockData<Real>& block)
      : entries{block.entries.data()},
        rows{block.rows.data()},
        values{block.values.data()},
        inflow{block.inflow.data()},
        sources{block.sources.data()} {}

  /// Adds to `initial` the product of the entries [first_entry, end_entry) and the values, and calls visit(first_lane,
  /// sum) for each vector of the result. Four vectors share the load of each entry, and hide the additions' latency.
  template <class Visitor>
  HWY_INLINE void multiply_entries(std::uint32_t first_entry, std::uint32_t end_entry, const PerLane<Real>& initial,
                                   Visitor visit) const {
    const std::size_t width = hn::Lanes(Tag<Real>{});
    for (std::size_t lane = 0; lane < BlockData<Real>::lane_count; lane += 4 * width) {
      auto sum0 = load_lanes(initial, lane);
      auto sum1 = load_lanes(initial, lane + width);
      auto sum2 = load_lanes(initial, lane + 2 * width);
      auto sum3 = load_lanes(initial, lane + 3 * width);
      for (const auto *entry = entries + first_entry, *end = entries + end_entry; entry != end; ++entry) {
        const auto coefficient = broadcast(entry->coefficient);
        const PerLane<Real>& column_values = values[entry->column];
        sum0 = multiply_add(coefficient, load_lanes(column_values, lane), sum0);
        sum1 = multiply_add(coefficient, load_lanes(column_values, lane + width), sum1);
        sum2 = multiply_add(coefficient, load_lanes(column_values, lane + 2 * width), sum2);
        sum3 = multiply_add(coefficient, load_lanes(column_values, lane + 3 * width), sum3);
      }
      visit(lane, sum0);
      visit(lane + width, sum1);
      visit(lane + 2 * width, sum2);
      visit(lane + 3 * width, sum3);
    }
  }

  /// As multiply_entries(), but sums chunks of `chunk_size` terms separately, which limits the rounding error.
  template <class Visitor>
  HWY_INLINE void multiply_in_chunks(std::uint32_t first_entry, std::uint32_t end_entry, const PerLane<Real>& initial,
                                     Visitor visit) const {
    const PerLane<Real>* partial_sum = &initial;
    PerLane<Real> chunk_sum;
    for (; end_entry - first_entry > chunk_size; first_entry += chunk_size, partial_sum = &chunk_sum)
      multiply_entries(first_entry, first_entry + chunk_size, sources[0], [&](std::size_t lane, auto sum) HWY_ATTR {
        store_lanes(chunk_sum, lane, hn::Add(sum, load_lanes(*partial_sum, lane)));
      });
    multiply_entries(first_entry, end_entry, *partial_sum, visit);
  }

  const BlockData<Real>::Entry* entries;
  const BlockData<Real>::RowData* rows;
  const PerLane<Real>* values;
  const PerLane<Real>* inflow;
  const PerLane<Real>* sources;
};

/// Shifting all active rows to match the known mean removes the slowest-converging error component.
template <class Real>
void update_shift(BlockData<Real>& block, const PerLane<Real>& weighted_sum) {
  for (std::size_t lane = 0; lane < BlockData<Real>::lane_count; ++lane)
    block.shift[lane] = block.mean[lane] - weighted_sum[lane] * block.inverse_weight_sum;
}

template <class Real>
void initialize_active_rows(BlockData<Real>& block) {
  const BlockView<Real> view{block};
  PerLane<Real>* const values = block.values.data();
  PerLane<Real>* const inflow = block.inflow.data();
  PerLane<Real> total_inflow{};
  PerLane<Real> weighted_sum{};
  Real weight_sum = std::numeric_limits<Real>::min();
  for (RowId row = block.boundary_end, end_row = block.core_end; row < end_row; ++row) {
    const auto data = view.rows[row];
    weight_sum += data.mean_weight;
    view.multiply_in_chunks(
        data.first_entry, data.first_active_entry, view.sources[0], [&](std::size_t lane, auto sum) HWY_ATTR {
          const auto value = hn::Add(sum, load_lanes(view.sources[data.source_index], lane));
          const auto weighted_value = hn::Mul(broadcast(data.mean_weight), value);
          store_lanes(inflow[row], lane, sum);
          store_lanes(values[row], lane, value);
          store_lanes(weighted_sum, lane, hn::Add(weighted_value, load_lanes(weighted_sum, lane)));
          store_lanes(total_inflow, lane,
                      multiply_add(broadcast(data.inverse_leak), weighted_value, load_lanes(total_inflow, lane)));
        });
  }
  block.inverse_weight_sum = 1 / weight_sum;
  for (std::size_t lane = 0; lane < BlockData<Real>::lane_count; ++lane)
    block.mean[lane] = total_inflow[lane] / weight_sum;
  update_shift(block, weighted_sum);
}

template <class Real>
void sweep_active_rows(BlockData<Real>& block, Real omega) {
  const BlockView<Real> view{block};
  PerLane<Real>* const values = block.values.data();
  PerLane<Real> max_change{};
  PerLane<Real> weighted_sum{};
  for (RowId row = block.boundary_end, end_row = block.core_end; row < end_row; ++row) {
    const auto data = view.rows[row];
    view.multiply_entries(
        data.first_active_entry, data.end_entry, view.inflow[row], [&](std::size_t lane, auto sum) HWY_ATTR {
          const auto old_value = load_lanes(values[row], lane);
          const auto net_source = multiply_add(broadcast(-data.leak), load_lanes(block.shift, lane),
                                               load_lanes(view.sources[data.source_index], lane));
          const auto change = hn::Add(sum, hn::Sub(net_source, old_value));
          const auto value = multiply_add(broadcast(omega), change, old_value);
          store_lanes(values[row], lane, value);
          store_lanes(max_change, lane,
                      hn::Max(load_lanes(max_change, lane), hn::Mul(hn::Abs(change), broadcast(data.inverse_leak))));
          store_lanes(weighted_sum, lane,
                      multiply_add(broadcast(data.mean_weight), value, load_lanes(weighted_sum, lane)));
        });
  }
  update_shift(block, weighted_sum);
  block.max_change = max_change;
}

/// A term of a row of `term_count` terms passes through at most three chunks and the sum of all chunks, and is rounded
/// at most 12 more times before it enters a bound, by at most ε / 2 each. So the row's error is below this fraction of
/// the sum of the terms' magnitudes.
template <class Real>
Real get_rounding_bound(std::uint32_t term_count) {
  const std::uint32_t addition_count = std::min(term_count, 3 * chunk_size) + term_count / chunk_size;
  return (static_cast<Real>(addition_count) / 2 + 7) * std::numeric_limits<Real>::epsilon();
}

/// A row's active coefficients sum to 1 − leak, so the error lies between the minimum and the maximum of residual /
/// leak + boundary_fraction · boundary error. The magnitudes of a row's terms sum to at most the row's product plus
/// twice the magnitude of the most negative z. The remaining rounding error of residual / leak is below 4 ε times the
/// magnitudes of its terms.
template <class Real>
void compute_error_bounds(const BlockData<Real>& block, const LaneErrors<Real>& boundary_errors,
                          LaneErrors<Real>& result) {
  const BlockView<Real> view{block};
  constexpr Real epsilon = std::numeric_limits<Real>::epsilon();
  LaneErrors<Real> errors;
  PerLane<Real> min_value{};
  Real max_rounding = 0;
  for (RowId row = block.boundary_end, end_row = block.core_end; row < end_row; ++row) {
    const auto data = view.rows[row];
    const Real sum_rounding = get_rounding_bound<Real>(data.end_entry - data.first_entry);
    max_rounding = std::max(max_rounding, sum_rounding * data.inverse_leak);
    view.multiply_in_chunks(
        data.first_active_entry, data.end_entry, view.inflow[row], [&](std::size_t lane, auto sum) HWY_ATTR {
          const auto source = load_lanes(view.sources[data.source_index], lane);
          const auto leak_term = hn::Mul(broadcast(data.leak), load_lanes(block.shift, lane));
          const auto value = load_lanes(view.values[row], lane);
          const auto residual = hn::Sub(hn::Add(sum, hn::Sub(source, leak_term)), value);
          const auto other_magnitudes = hn::Add(hn::Add(source, hn::Abs(leak_term)), hn::Abs(value));
          const auto rounding =
              multiply_add(broadcast(sum_rounding), hn::Abs(sum), hn::Mul(broadcast(4 * epsilon), other_magnitudes));
          const auto compute_error = [&](auto residual_bound, const PerLane<Real>& boundary_error) HWY_ATTR {
            return multiply_add(residual_bound, broadcast(data.inverse_leak),
                                hn::Mul(broadcast(data.boundary_fraction), load_lanes(boundary_error, lane)));
          };
          store_lanes(min_value, lane, hn::Min(load_lanes(min_value, lane), value));
          store_lanes(
              errors.low, lane,
              hn::Min(load_lanes(errors.low, lane), compute_error(hn::Sub(residual, rounding), boundary_errors.low)));
          store_lanes(
              errors.high, lane,
              hn::Max(load_lanes(errors.high, lane), compute_error(hn::Add(residual, rounding), boundary_errors.high)));
        });
  }
  for (std::size_t lane = 0; lane < BlockData<Real>::lane_count; ++lane) {
    // The smallest normal number covers underflow.
    const Real margin = std::numeric_limits<Real>::min() - 2 * max_rounding * min_value[lane];
    errors.low[lane] = (errors.low[lane] - margin) * (1 + 4 * epsilon);
    errors.high[lane] = (errors.high[lane] + margin) * (1 + 4 * epsilon);
  }
  result = errors;
}

/// No term is negative, so the rounding error is relative.
template <class Real>
void back_substitute(BlockData<Real>& block) {
  const Tag<Real> tag;
  const BlockView<Real> view{block};
  PerLane<Real>* const values = block.values.data();
  for (RowId row = block.boundary_end, end_row = block.core_end; row < end_row; ++row)
    for (std::size_t lane = 0; lane < BlockData<Real>::lane_count; lane += hn::Lanes(tag))
      store_lanes(values[row], lane,
                  hn::Max(hn::Zero(tag), hn::Add(load_lanes(values[row], lane), load_lanes(block.shift, lane))));
  for (std::size_t row = block.core_end, end_row = block.rows.size(); row < end_row; ++row) {
    const auto& data = view.rows[row];
    view.multiply_entries(data.first_entry, data.end_entry, view.sources[data.source_index],
                          [&](std::size_t lane, auto sum) HWY_ATTR { store_lanes(values[row], lane, sum); });
  }
}

template <class Real>
std::vector<LaneMatch> select_targets(const BlockData<Real>& block,
                                      std::span<const typename BlockData<Real>::Target> targets,
                                      const PerLane<Real>& offset, const PerLane<Real>& scale, Real min_weight) {
  const Tag<Real> tag;
  const BlockView<Real> view{block};
  std::vector<LaneMatch> matches(targets.size());
  std::size_t match_count = 0;
  for (const auto [node, row, heat, strength] : targets) {
    std::uint32_t lane_mask = 0;
    HWY_UNROLL(4)
    for (std::size_t lane = 0; lane < BlockData<Real>::lane_count; lane += hn::Lanes(tag)) {
      const auto reach = hn::Add(load_lanes(view.values[row], lane), load_lanes(offset, lane));
      const auto factor = hn::Max(broadcast(heat), hn::Mul(broadcast(strength), load_lanes(scale, lane)));
      std::array<std::uint8_t, 8> bits{};
      hn::StoreMaskBits(tag, hn::Ge(hn::Mul(reach, factor), broadcast(min_weight)), bits.data());
      lane_mask |= std::uint32_t{bits[0]} << lane;
    }
    matches[match_count] = {node, lane_mask};
    match_count += lane_mask != 0 ? 1 : 0;
  }
  matches.resize(match_count);
  return matches;
}

template <class Real>
constexpr BlockKernels<Real> block_kernels{initialize_active_rows<Real>, sweep_active_rows<Real>,
                                           compute_error_bounds<Real>, back_substitute<Real>, select_targets<Real>};

}  // namespace

std::tuple<BlockKernels<float>, BlockKernels<double>> make_block_kernels() {
  return {block_kernels<float>, block_kernels<double>};
}

}  // namespace driversweep::diffusion::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace driversweep::diffusion {

HWY_EXPORT(make_block_kernels);

template <class Real>
BlockKernels<Real> get_block_kernels() {
  return std::get<BlockKernels<Real>>(HWY_DYNAMIC_DISPATCH(make_block_kernels)());
}

template BlockKernels<float> get_block_kernels();
template BlockKernels<double> get_block_kernels();

}  // namespace driversweep::diffusion
#endif
