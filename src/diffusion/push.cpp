#include "diffusion/push.hpp"

#include <algorithm>

namespace driversweep::diffusion {
namespace {

/// The residual of a pushed node; nonzero, because a residual of 0 means "not touched".
constexpr double pushed_sentinel = 1e-200;
/// Below this tolerance, products of residuals and weights could underflow to 0.
constexpr double min_tolerance = 1e-30;
/// The fixed cost of a push, in edge visits, in addition to the node's degree.
constexpr std::size_t push_overhead = 8;

}  // namespace

Push::Push(const Walk& walk)
    : walk_{walk},
      node_states_(walk.get_node_count()),
      estimate_(walk.get_node_count()),
      touched_(walk.get_node_count() + 1) {
  for (Node node = 0; node < walk.get_node_count(); ++node)
    node_states_[node].inverse_strength = 1 / walk.strength[node];
}

void Push::reset_source(Node node, std::size_t budget) {
  budget_ = budget;
  queue_.resize(std::max(queue_.size(), walk_.get_node_count() + budget + 1));
  for (const Node touched_node : get_touched_nodes()) node_states_[touched_node].residual = estimate_[touched_node] = 0;
  node_states_[node].residual = 1;
  touched_[0] = node;
  touched_count_ = 1;
  cost_ = 0;
}

bool Push::refine(double tolerance) {
  if (tolerance < min_tolerance) return false;
  tolerance_ = tolerance;
  // Branchless appends: the node is always written, and the end pointer is incremented conditionally.
  NodeState* const node_states = node_states_.data();
  const Node* const neighbours = walk_.neighbours.data();
  const double* const weights = walk_.weights.data();
  Node* queue_end = queue_.data();
  for (const Node node : get_touched_nodes()) {
    *queue_end = node;
    queue_end += static_cast<std::size_t>(node_states[node].residual > tolerance);
  }
  Node* touched_end = touched_.data() + touched_count_;
  for (const Node* next = queue_.data(); next != queue_end; ++next) {
    const Node node = *next;
    cost_ += walk_.get_degree(node) + push_overhead;
    if (cost_ > budget_) break;
    const double residual = node_states[node].residual;
    node_states[node].residual = pushed_sentinel;
    estimate_[node] += walk_.beta * residual;
    const double flow = (1 - walk_.beta) * residual;
    for (std::uint32_t entry_index = walk_.offsets[node], end = walk_.offsets[node + 1]; entry_index < end;
         ++entry_index) {
      const Node other = neighbours[entry_index];
      const double old_residual = node_states[other].residual;
      const double new_residual = old_residual + flow * (weights[entry_index] * node_states[other].inverse_strength);
      node_states[other].residual = new_residual;
      *touched_end = other;
      touched_end += static_cast<std::size_t>(!(old_residual > 0));
      *queue_end = other;
      queue_end +=
          static_cast<std::size_t>(new_residual > tolerance) - static_cast<std::size_t>(old_residual > tolerance);
    }
  }
  touched_count_ = static_cast<std::size_t>(touched_end - touched_.data());
  return cost_ <= budget_;
}

}  // namespace driversweep::diffusion
