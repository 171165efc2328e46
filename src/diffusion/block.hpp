#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "diffusion/block_kernels.hpp"
#include "diffusion/walk.hpp"

namespace driversweep::diffusion {

/// A request to bound the reach of `node` to within `tolerance`.
struct ReachRequest {
  Node node = 0;
  double tolerance = 0;
};

/// Bounds the reach of many nodes in `Real` precision, in batches of one node per lane: sweeps of successive
/// over-relaxation, then one pass that computes the residual, which alone determines the bounds.
///
/// The system is symmetric, so a solved node's reach also gives its row in all later batches. Such rows form a boundary
/// that is no longer iterated. The first nodes have most of the edges, so later sweeps are short and converge fast.
template <class Real>
class BlockSolver {
 public:
  using Target = BlockData<Real>::Target;

  /// `requests` must outlive the solver, and name distinct nodes of one connected component. A batch inherits the error
  /// of the earlier ones, so tolerance / strength should not decrease.
  BlockSolver(const Walk& walk, const ReducedSystem& system, std::span<const ReachRequest> requests,
              bool use_boundary = true);

  [[nodiscard]] bool has_next_batch() const { return solved_count_ < requests_.size(); }
  /// Returns the batch's requests, by lane. Their tolerances times `tolerance_scale` are targets; the bounds are valid
  /// even if they are not met.
  std::span<const ReachRequest> solve_next_batch(double tolerance_scale = 1);
  /// Runs a fixed number of sweeps, and proves no bounds. Without a boundary, each lane's values are then bitwise
  /// independent of the other requests.
  std::span<const ReachRequest> estimate_next_batch(std::size_t sweep_count);

  /// The estimated reach in the last batch. `node` must be in its component.
  [[nodiscard]] double get_value(std::size_t lane, Node node) const { return data_.values[get_row(node)][lane]; }

  [[nodiscard]] Interval get_reach(std::size_t lane, Node node) const {
    const double value = get_value(lane, node);
    return {std::max(0.0, value * (1 - relative_error_) + errors_.low[lane]),
            value * (1 + relative_error_) + errors_.high[lane]};
  }

  [[nodiscard]] std::vector<Target> make_targets(std::span<const Node> nodes) const;
  /// The `targets` that may have an arc of weight ≥ `min_weight` to or from a node of the last batch, with its lanes.
  [[nodiscard]] std::vector<LaneMatch> select_candidates(std::span<const Target> targets, double min_weight) const;

 private:
  using PerLane = BlockData<Real>::PerLane;
  static constexpr std::size_t lane_count = BlockData<Real>::lane_count;

  [[nodiscard]] RowId get_row(Node node) const { return row_by_system_row_[system_.row_by_node[node] - first_node_]; }
  /// Relative to the component's total, so that it is in the range of `Real`.
  [[nodiscard]] double get_strength(Node node) const { return walk_.strength[node] * inverse_total_strength_; }

  void order_rows(std::size_t max_boundary_size);
  void copy_matrix();
  void update_leak(RowId row);
  void extend_boundary();
  void start_next_batch();
  void add_source(std::size_t lane, Node node);
  void spread_source(std::size_t lane, RowId source_row);
  /// Sweeps until the estimated errors are within the tolerances times `tolerance_scale`.
  void run_sweeps(double tolerance_scale);

  const Walk& walk_;
  const ReducedSystem& system_;
  std::span<const ReachRequest> requests_;
  std::span<const ReachRequest> batch_;
  std::size_t solved_count_ = 0;
  Node first_node_;
  double inverse_total_strength_ = 0;
  double relative_error_;  ///< Of a value, by rounding outside the sweeps; in addition to `errors_`.
  BlockData<Real> data_;
  BlockKernels<Real> kernels_ = get_block_kernels<Real>();

  /// The core's rows of `requests_` come first, so the boundary is a prefix of the rows.
  std::vector<RowId> system_rows_;
  std::vector<RowId> row_by_system_row_;    ///< At system row − first_node_.
  std::vector<double> boundary_couplings_;  ///< For each core row, the sum of its couplings with the boundary.
  RowId max_boundary_end_ = 0;
  std::vector<std::vector<PerLane>> boundary_values_;  ///< For each future batch, the values of the boundary's rows.
  Interval boundary_error_;                            ///< Of `boundary_values_`, per unit of the lane's strength.

  std::vector<RowId> rows_with_source_;
  LaneErrors<Real> errors_;
  /// The estimated ratio of the final sweep's change to the remaining error.
  double change_per_error_ = std::clamp(20 * walk_.beta, 1.0, 10.0);
};

}  // namespace driversweep::diffusion
