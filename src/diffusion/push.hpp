#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "diffusion/walk.hpp"

namespace driversweep::diffusion {

/// Bounds the reach of one node by local push (Andersen, Chung and Lang 2006), whose cost depends
/// on the tolerance and not on the size of the network.
///
/// Throughout, y = estimate + β (I − (1 − β) S⁻¹ W)⁻¹ residual, and no term is negative. The rows
/// of that matrix sum to 1, so y lies between estimate + β residual and that plus (1 − β) times
/// the largest residual.
class Push {
 public:
  explicit Push(const Walk& walk);

  /// `budget` is the approximate maximum number of edge visits until the next call.
  void reset_source(Node node, std::size_t budget);
  /// Pushes until all residuals are ≤ `tolerance`. Returns false if the budget is exhausted first; the bounds are then
  /// invalid.
  [[nodiscard]] bool refine(double tolerance);

  /// The fraction of the budget that has been consumed.
  [[nodiscard]] double get_spent_fraction() const { return static_cast<double>(cost_) / static_cast<double>(budget_); }

  /// The reach from any other node is at most the tolerance.
  [[nodiscard]] std::span<const Node> get_touched_nodes() const { return {touched_.data(), touched_count_}; }
  [[nodiscard]] Interval get_reach(Node node) const {
    const double low = estimate_[node] + walk_.beta * node_states_[node].residual;
    return {low, low + (1 - walk_.beta) * tolerance_};
  }

 private:
  struct NodeState {
    double residual = 0;
    double inverse_strength = 0;
  };

  const Walk& walk_;
  std::size_t budget_ = 0;
  std::size_t cost_ = 0;
  double tolerance_ = 1;
  std::vector<NodeState> node_states_;
  std::vector<double> estimate_;
  std::vector<Node> touched_;
  std::size_t touched_count_ = 0;
  std::vector<Node> queue_;
};

}  // namespace driversweep::diffusion
