#include "diffusion/block.hpp"

#include <cmath>
#include <functional>
#include <limits>
#include <map>
#include <numeric>
#include <ranges>
#include <utility>

#include "core/cancellation.hpp"

namespace driversweep::diffusion {
namespace {

/// Limits the memory for the boundary's values in future batches.
constexpr std::size_t max_boundary_bytes = std::size_t{64} << 20U;

/// Young's relaxation factor, where unrelaxed sweeps reduce the error by the factor `rate`.
double compute_relaxation_factor(double rate) { return 2 / (1 + std::sqrt(1 - rate)); }

/// An adaptive relaxation factor, increased whenever convergence is slower than it predicts (Hageman and Young 1981).
/// Dense networks mix fast and need a far smaller factor than β alone implies.
class Relaxation {
 public:
  explicit Relaxation(double beta)
      : max_rate_{(1 - beta) * (1 - beta)}, factor_{compute_relaxation_factor(max_rate_ / 3)} {}

  [[nodiscard]] double get_factor() const { return factor_; }

  /// `rate` is the ratio of the last sweep's change to the previous sweep's.
  void adapt_factor(double rate) {
    if (!(rate > std::pow(factor_ - 1, 0.75))) return;
    const double unrelaxed_rate = std::pow((rate + factor_ - 1) / factor_, 2) / rate;
    factor_ = std::max(factor_, compute_relaxation_factor(std::min(max_rate_, unrelaxed_rate)));
  }

 private:
  double max_rate_;
  double factor_;
};

}  // namespace

// A value is rounded once in the core, at most 8 times in each elimination round, and 4 times for the boundary.
template <class Real>
BlockSolver<Real>::BlockSolver(const Walk& walk, const ReducedSystem& system, std::span<const ReachRequest> requests,
                               bool use_boundary)
    : walk_{walk},
      system_{system},
      requests_{requests},
      first_node_{walk.component_offsets[walk.component[requests.front().node]]},
      relative_error_{(4 + 5.0 * system.round_count) * std::numeric_limits<Real>::epsilon()},
      boundary_values_((requests.size() + lane_count - 1) / lane_count) {
  order_rows(use_boundary ? max_boundary_bytes / sizeof(Real) / requests.size() : 0);
  inverse_total_strength_ =
      1 / std::ranges::fold_left(std::span{walk.strength}.subspan(first_node_, system_rows_.size()), 0.0, std::plus{});
  copy_matrix();
  data_.values.resize(system_rows_.size());
  data_.inflow.resize(data_.core_end);
  for (std::size_t batch_index = 0; batch_index < boundary_values_.size(); ++batch_index)
    boundary_values_[batch_index].reserve(std::min<std::size_t>(max_boundary_end_, batch_index * lane_count));
}

template <class Real>
void BlockSolver<Real>::order_rows(std::size_t max_boundary_size) {
  constexpr RowId no_row = std::numeric_limits<RowId>::max();
  const std::uint32_t component = walk_.component[first_node_];
  data_.core_end = system_.core_ends[component] - first_node_;
  row_by_system_row_.assign(walk_.component_offsets[component + 1] - first_node_, no_row);
  const auto add_row = [&](RowId system_row) {
    if (row_by_system_row_[system_row - first_node_] != no_row) return;
    row_by_system_row_[system_row - first_node_] = static_cast<RowId>(system_rows_.size());
    system_rows_.push_back(system_row);
  };
  for (const ReachRequest& request : requests_)
    if (const RowId system_row = system_.row_by_node[request.node];
        system_row < system_.core_ends[component] && system_rows_.size() < max_boundary_size)
      add_row(system_row);
  max_boundary_end_ = static_cast<RowId>(system_rows_.size());
  for (RowId system_row = first_node_; system_row < walk_.component_offsets[component + 1]; ++system_row)
    add_row(system_row);
}

template <class Real>
void BlockSolver<Real>::copy_matrix() {
  std::vector<double> inverse_diagonal;
  inverse_diagonal.reserve(system_rows_.size());
  data_.rows.reserve(system_rows_.size());
  std::uint32_t entry_count = 0;
  for (const RowId system_row : system_rows_) {
    inverse_diagonal.push_back(1 / system_.diagonal[system_row]);
    data_.rows.push_back({entry_count, entry_count, entry_count});
    entry_count += system_.offsets[system_row + 1] - system_.offsets[system_row];
  }
  data_.entries.resize(entry_count);
  // Filling the core's rows as the columns of a symmetric matrix leaves them sorted.
  for (RowId row = 0; row < system_rows_.size(); ++row)
    system_.for_each_entry(system_rows_[row], [&](RowId system_column, double coupling) {
      const RowId other = row_by_system_row_[system_column - first_node_];
      const auto [filled_row, column] = row < data_.core_end ? std::pair{other, row} : std::pair{row, other};
      data_.entries[data_.rows[filled_row].end_entry++] = {column,
                                                           static_cast<Real>(coupling * inverse_diagonal[filled_row])};
    });
  boundary_couplings_.resize(data_.core_end);
  for (RowId row = 0; row < data_.core_end; ++row) update_leak(row);
}

template <class Real>
void BlockSolver<Real>::update_leak(RowId row) {
  const double leak = system_.leak[system_rows_[row]] + boundary_couplings_[row];
  const double inverse_leak = system_.diagonal[system_rows_[row]] / leak;
  auto& data = data_.rows[row];
  data.leak = static_cast<Real>(1 / inverse_leak);
  data.inverse_leak = static_cast<Real>(inverse_leak);
  data.boundary_fraction = static_cast<Real>(boundary_couplings_[row] / leak);
  data.mean_weight = static_cast<Real>(leak * inverse_total_strength_);
}

template <class Real>
std::span<const ReachRequest> BlockSolver<Real>::solve_next_batch(double tolerance_scale) {
  start_next_batch();
  LaneErrors<Real> boundary_errors;
  for (std::size_t lane = 0; lane < batch_.size(); ++lane) {
    const double strength = get_strength(batch_[lane].node) * (1 + 4 * std::numeric_limits<Real>::epsilon());
    boundary_errors.low[lane] = static_cast<Real>(boundary_error_.low * strength);
    boundary_errors.high[lane] = static_cast<Real>(boundary_error_.high * strength);
  }
  // Later batches would inherit a large error, so a batch that misses its tolerances gets a second attempt.
  for (int attempt = 0; attempt < 2; ++attempt) {
    run_sweeps(tolerance_scale);
    kernels_.compute_error_bounds(data_, boundary_errors, errors_);
    double max_error_ratio = 0;
    for (std::size_t lane = 0; lane < batch_.size(); ++lane)
      max_error_ratio =
          std::max(max_error_ratio, (errors_.high[lane] - errors_.low[lane]) /
                                        std::max<double>(tolerance_scale * batch_[lane].tolerance,
                                                         boundary_errors.high[lane] - boundary_errors.low[lane]));
    // The next sweeps target two thirds of the tolerances.
    change_per_error_ = std::clamp(change_per_error_ * std::pow(1.5 * max_error_ratio, -0.25), 0.25, 64.0);
    if (max_error_ratio < 2) break;
  }
  for (std::size_t lane = 0; lane < batch_.size(); ++lane) {
    errors_.low[lane] = std::min(errors_.low[lane], boundary_errors.low[lane]);
    errors_.high[lane] = std::max(errors_.high[lane], boundary_errors.high[lane]);
  }
  kernels_.back_substitute(data_);
  return batch_;
}

template <class Real>
std::span<const ReachRequest> BlockSolver<Real>::estimate_next_batch(std::size_t sweep_count) {
  start_next_batch();
  for (std::size_t sweep = 0; sweep < sweep_count; ++sweep)
    kernels_.sweep_active_rows(data_, static_cast<Real>(Relaxation{walk_.beta}.get_factor()));
  kernels_.back_substitute(data_);
  return batch_;
}

/// Adds the core's rows of the last batch to the boundary. For the nodes k and j, y_j(k) = y_k(j) s_j / s_k.
template <class Real>
void BlockSolver<Real>::extend_boundary() {
  std::vector<std::size_t> lanes;
  PerLane inverse_strength{};
  for (std::size_t lane = 0; lane < batch_.size(); ++lane)
    if (get_row(batch_[lane].node) < max_boundary_end_) {
      lanes.push_back(lane);
      inverse_strength[lane] = static_cast<Real>(1 / get_strength(batch_[lane].node));
    }
  if (lanes.empty()) return;

  PerLane max_values{};
  std::array<PerLane, lane_count> tile{};
  for (std::size_t first = solved_count_; first < requests_.size(); first += lane_count) {
    for (std::size_t later_lane = 0; later_lane < lane_count; ++later_lane) {
      const bool is_used = first + later_lane < requests_.size();
      const Node node = requests_[is_used ? first + later_lane : first].node;
      const Real strength = is_used ? static_cast<Real>(get_strength(node)) : 0;
      const PerLane values = data_.values[get_row(node)];
      for (std::size_t lane = 0; lane < lane_count; ++lane) {
        max_values[lane] = std::max(max_values[lane], values[lane]);
        tile[later_lane][lane] = values[lane] * inverse_strength[lane] * strength;
      }
    }
    for (const std::size_t lane : lanes) {
      PerLane& values = boundary_values_[first / lane_count].emplace_back();
#pragma GCC unroll 32
      for (std::size_t later_lane = 0; later_lane < lane_count; ++later_lane)
        values[later_lane] = tile[later_lane][lane];
    }
  }

  for (const std::size_t lane : lanes) {
    const double strength = get_strength(batch_[lane].node);
    const double rounding = relative_error_ * max_values[lane];
    boundary_error_.low = std::min(boundary_error_.low, (errors_.low[lane] - rounding) / strength);
    boundary_error_.high = std::max(boundary_error_.high, (errors_.high[lane] + rounding) / strength);
    system_.for_each_entry(system_rows_[data_.boundary_end++], [&](RowId system_column, double coupling) {
      const RowId row = row_by_system_row_[system_column - first_node_];
      if (row < data_.boundary_end) return;
      ++data_.rows[row].first_active_entry;
      boundary_couplings_[row] += coupling;
      update_leak(row);
    });
  }
}

template <class Real>
void BlockSolver<Real>::start_next_batch() {
  throw_if_cancelled();
  extend_boundary();
  std::ranges::copy(std::exchange(boundary_values_[solved_count_ / lane_count], {}), data_.values.begin());
  batch_ = requests_.subspan(solved_count_, std::min(lane_count, requests_.size() - solved_count_));
  solved_count_ += batch_.size();
  for (const RowId row : rows_with_source_) data_.rows[row].source_index = 0;
  rows_with_source_.clear();
  data_.sources.assign(1, {});
  for (std::size_t lane = 0; lane < batch_.size(); ++lane) add_source(lane, batch_[lane].node);
  kernels_.initialize_active_rows(data_);
  std::ranges::sort(rows_with_source_);  // The order of insertion depends on the other lanes.
  for (const RowId row : rows_with_source_)
    if (row >= data_.boundary_end && row < data_.core_end)
      for (std::size_t lane = 0; lane < batch_.size(); ++lane) spread_source(lane, row);
}

/// Folds the source β s e_node into the core.
template <class Real>
void BlockSolver<Real>::add_source(std::size_t lane, Node node) {
  std::map<RowId, double, std::greater<>> folded_sources{
      {system_.row_by_node[node], walk_.beta * walk_.strength[node]}};
  for (const auto& [system_row, amount] : folded_sources) {  // Also visits the rows inserted during the iteration.
    const RowId row = row_by_system_row_[system_row - first_node_];
    std::uint32_t& source_index = data_.rows[row].source_index;
    if (source_index == 0) {
      source_index = static_cast<std::uint32_t>(data_.sources.size());
      data_.sources.emplace_back();
      rows_with_source_.push_back(row);
    }
    data_.sources[source_index][lane] = static_cast<Real>(amount / system_.diagonal[system_row]);
    if (row >= data_.core_end)
      system_.propagate_source(system_row, amount,
                               [&](RowId column, double increment) { folded_sources[column] += increment; });
  }
}

/// Adds the first step from `source_row` to the initial guess, which saves most of a sweep.
template <class Real>
void BlockSolver<Real>::spread_source(std::size_t lane, RowId source_row) {
  const double source = data_.sources[data_.rows[source_row].source_index][lane];
  if (source == 0) return;
  system_.for_each_entry(system_rows_[source_row], [&](RowId system_column, double coupling) {
    const RowId row = row_by_system_row_[system_column - first_node_];
    if (row < data_.boundary_end) return;
    const auto increment = static_cast<Real>(source * coupling / system_.diagonal[system_column]);
    data_.values[row][lane] += increment;
    data_.shift[lane] -= increment * data_.rows[row].mean_weight * data_.inverse_weight_sum;
  });
}

template <class Real>
void BlockSolver<Real>::run_sweeps(double tolerance_scale) {
  const double beta = walk_.beta;
  const auto max_sweep_count = static_cast<std::size_t>(std::min(1e4, 20 + 60 / std::sqrt(beta)));
  Relaxation relaxation{beta};
  double change_ratio = std::numeric_limits<double>::infinity();
  for (std::size_t sweep_count = 0; change_ratio > 1 && sweep_count < max_sweep_count; ++sweep_count) {
    kernels_.sweep_active_rows(data_, static_cast<Real>(relaxation.get_factor()));
    const double previous_ratio = std::exchange(change_ratio, 0);
    for (std::size_t lane = 0; lane < batch_.size(); ++lane) {
      const double rounding_noise = 16 * std::numeric_limits<Real>::epsilon() * (1 + data_.mean[lane] / beta);
      const double max_change = change_per_error_ * tolerance_scale * batch_[lane].tolerance;
      change_ratio = std::max(change_ratio, data_.max_change[lane] / std::max(max_change, rounding_noise));
    }
    relaxation.adapt_factor(change_ratio / previous_ratio);
  }
  // Strong over-relaxation leaves an oscillating residual, which widens the bounds. An unrelaxed sweep smooths it.
  if (relaxation.get_factor() >= 1.25) kernels_.sweep_active_rows(data_, 1);
}

template <class Real>
auto BlockSolver<Real>::make_targets(std::span<const Node> nodes) const -> std::vector<Target> {
  std::vector<Target> targets(system_rows_.size());
  for (const Node node : nodes)
    targets[get_row(node)] = {node, get_row(node), static_cast<Real>(walk_.heat[node]),
                              static_cast<Real>(get_strength(node))};
  std::erase_if(targets, [](const Target& target) { return target.strength == 0; });
  return targets;
}

template <class Real>
std::vector<LaneMatch> BlockSolver<Real>::select_candidates(std::span<const Target> targets, double min_weight) const {
  PerLane offset{};
  PerLane scale{};
  offset.fill(-1);
  for (std::size_t lane = 0; lane < batch_.size(); ++lane) {
    offset[lane] = errors_.high[lane];
    scale[lane] = static_cast<Real>(walk_.heat[batch_[lane].node] / get_strength(batch_[lane].node));
  }
  // The margin covers the rounding error of this test, which is only a prefilter.
  return kernels_.select_targets(data_, targets, offset, scale,
                                 static_cast<Real>(min_weight * (1 - 1e-5 - relative_error_)));
}

template class BlockSolver<float>;
template class BlockSolver<double>;

}  // namespace driversweep::diffusion
