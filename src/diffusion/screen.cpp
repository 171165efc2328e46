#include "diffusion/screen.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <ranges>
#include <tuple>

#include "core/cancellation.hpp"

namespace driversweep::diffusion {
namespace {

/// The smallest tolerance on a reach that single precision can prove.
constexpr double min_float_tolerance = 3e-6;
/// The relative margin added to every bound; it far exceeds the total rounding error in double precision.
constexpr double rounding_margin = 1e-9;
/// The maximum number of nodes that skip the push, after failed pushes, and use the block solver.
constexpr std::size_t max_backoff_length = 32;

/// The arc's weight is this factor times the reach of `node`, one of its endpoints, from the other.
double compute_arc_factor(const Walk& walk, Node source, Node target, Node node) {
  return node == target ? walk.heat[source] : walk.heat[source] * walk.strength[target] / walk.strength[source];
}

Interval compute_weight_bounds(Interval reach, double factor) {
  return {reach.low * factor * (1 - rounding_margin), reach.high * factor * (1 + rounding_margin)};
}

/// The push budget approximates the cost per node of the block solver in a scan.
std::size_t compute_push_budget(const Walk& walk) {
  return 200 + static_cast<std::size_t>(0.015 * static_cast<double>(walk.weights.size()) / std::sqrt(walk.beta + 0.02));
}

}  // namespace

Screen::Screen(const Walk& walk, const ReducedSystem& system)
    : walk_{walk}, system_{system}, push_budget_{compute_push_budget(walk)}, push_{walk} {}

bool Screen::should_try_push() {
  if (backoff_elapsed_ >= backoff_length_) return true;
  ++backoff_elapsed_;
  return false;
}

void Screen::record_push(bool has_succeeded) {
  backoff_length_ = has_succeeded ? 0 : std::min(backoff_length_ + 1, max_backoff_length);
  backoff_elapsed_ = 1;
}

void Screen::solve_in_blocks(std::vector<ReachRequest> requests, auto run_solver) const {
  // Single precision is twice as fast, which justifies wider bounds.
  for (ReachRequest& request : requests)
    request.tolerance = std::max(request.tolerance, std::min(min_float_tolerance, 10 * request.tolerance));
  const auto get_group = [&](const ReachRequest& request) {
    return std::pair{walk_.component[request.node], request.tolerance >= min_float_tolerance};
  };
  // The first nodes form the boundary of the later ones, so they should have many edges and a small error per strength.
  const auto get_error_per_strength = [&](const ReachRequest& request) {
    return request.tolerance / walk_.strength[request.node];
  };
  std::ranges::stable_sort(requests, {}, [&](const ReachRequest& request) {
    return std::pair{get_group(request), get_error_per_strength(request) / walk_.get_degree(request.node)};
  });
  const auto is_same_group = [&](const ReachRequest& a, const ReachRequest& b) { return get_group(a) == get_group(b); };
  for (const std::span<ReachRequest> group : requests | std::views::chunk_by(is_same_group)) {
    const bool is_float = get_group(group.front()).second;
    for (const auto [later, earlier] : group | std::views::reverse | std::views::pairwise)
      earlier.tolerance = std::clamp(get_error_per_strength(later) * walk_.strength[earlier.node],
                                     is_float ? min_float_tolerance : 0, earlier.tolerance);
    if (is_float)
      run_solver(BlockSolver<float>{walk_, system_, group});
    else
      run_solver(BlockSolver<double>{walk_, system_, group});
  }
}

/// Orders the nodes; each handles its pairs with all later nodes. Nodes of high strength come first, because both arcs
/// of a pair have the smaller factor at the endpoint of higher strength. The sort key includes the heat, because a late
/// node with high heat would tighten the tolerance of all earlier nodes.
class Screen::Scan {
 public:
  Scan(Screen& screen, std::vector<Node> nodes, const ScanOptions& options, const ArcSink& sink)
      : screen_{screen},
        walk_{screen.walk_},
        nodes_{std::move(nodes)},
        min_weight_{options.min_weight},
        relative_width_{options.relative_width},
        sink_{sink} {
    std::vector<std::pair<double, Node>> keys;
    keys.reserve(nodes_.size());
    for (const Node node : nodes_) keys.emplace_back(-walk_.strength[node] * std::sqrt(walk_.heat[node]), node);
    std::ranges::sort(keys);
    for (std::size_t node_index = 0; node_index < keys.size(); ++node_index)
      nodes_[node_index] = keys[node_index].second;
    first_node_ = walk_.component_offsets[walk_.component[nodes_.front()]];
    index_by_node_.resize(walk_.component_offsets[walk_.component[nodes_.front()] + 1] - first_node_);
    max_factor_.resize(nodes_.size());
    double max_heat = 0;
    double max_strength = 0;
    for (std::size_t node_index = nodes_.size(); node_index-- > 0;) {
      const Node node = nodes_[node_index];
      index_by_node_[node - first_node_] = static_cast<std::uint32_t>(node_index);
      max_factor_[node_index] = std::max(max_heat, walk_.heat[node] * max_strength / walk_.strength[node]);
      max_heat = std::max(max_heat, walk_.heat[node]);
      max_strength = std::max(max_strength, walk_.strength[node]);
    }
  }

  double run() {
    std::vector<ReachRequest> requests;
    for (std::size_t node_index = 0; node_index + 1 < nodes_.size(); ++node_index) {
      // The reach from any other node is at most 1 − β.
      if ((1 - walk_.beta) * max_factor_[node_index] * (1 + rounding_margin) < min_weight_) continue;
      const double min_reach = min_weight_ / max_factor_[node_index];
      if (screen_.should_try_push()) {
        throw_if_cancelled();
        const bool has_converged = try_push(nodes_[node_index], min_reach);
        screen_.record_push(has_converged);
        if (has_converged) continue;
      }
      // Most pairs have a factor far below the maximum, so this tolerance suffices for them.
      requests.push_back({nodes_[node_index], std::min(0.25, 4 * relative_width_) * min_reach});
    }
    screen_.solve_in_blocks(std::move(requests), [&](auto solver) { add_block_pairs(solver); });
    flush_arcs();
    return min_weight_;
  }

 private:
  /// Selects the pairs of `node` with later nodes whose weight may be ≥ min_weight_.
  struct PairFilter {
    const Scan& scan;
    Node node;
    double heat_per_strength = scan.walk_.heat[node] / scan.walk_.strength[node];

    [[nodiscard]] bool is_candidate(Node other, Interval reach) const {
      const double larger_factor = std::max(scan.walk_.heat[other], heat_per_strength * scan.walk_.strength[other]);
      return reach.high * larger_factor * (1 + 2 * rounding_margin) >= scan.min_weight_ && scan.is_later(other, node);
    }
  };

  /// Pushes until the candidate pairs are identified, then until their bounds are narrow.
  bool try_push(Node node, double min_reach) {
    Push& push = screen_.push_;
    const PairFilter pair_filter{*this, node};
    push.reset_source(node, screen_.push_budget_);
    // This tolerance bounds the arcs of all untouched nodes below min_weight_.
    double tolerance = 0.8 * min_reach / (1 - walk_.beta);
    if (!push.refine(tolerance)) return false;
    candidates_.clear();
    for (const Node other : push.get_touched_nodes())
      if (const Interval reach = push.get_reach(other);
          reach.high * (1 + 2 * rounding_margin) >= min_reach && pair_filter.is_candidate(other, reach))
        candidates_.push_back(other);
    while (!candidates_.empty()) {
      double min_upper_bound = 1;
      for (const Node other : candidates_) min_upper_bound = std::min(min_upper_bound, push.get_reach(other).high);
      const double final_tolerance = relative_width_ * min_upper_bound;
      if (tolerance <= 2 * final_tolerance) break;
      // The cost grows approximately as tolerance^-0.6.
      if (push.get_spent_fraction() * std::pow(tolerance / final_tolerance, 0.6) > 1) return false;
      tolerance = std::max(tolerance / 4, final_tolerance);
      if (!push.refine(tolerance)) return false;
      std::erase_if(candidates_, [&](Node other) { return !pair_filter.is_candidate(other, push.get_reach(other)); });
    }
    for (const Node other : candidates_) add_pair(node, other, push.get_reach(other));
    return true;
  }

  void add_block_pairs(auto& solver) {
    const auto targets = solver.make_targets(nodes_);
    const double initial_min_weight = min_weight_;
    while (solver.has_next_batch()) {
      const std::span<const ReachRequest> batch =
          solver.solve_next_batch(initial_min_weight > 0 ? min_weight_ / initial_min_weight : 1);
      for (auto [other, lane_mask] : solver.select_candidates(targets, min_weight_))
        for (; lane_mask != 0; lane_mask &= lane_mask - 1) {
          const auto lane = static_cast<std::size_t>(std::countr_zero(lane_mask));
          if (is_later(other, batch[lane].node)) add_pair(batch[lane].node, other, solver.get_reach(lane, other));
        }
    }
  }

  [[nodiscard]] bool is_later(Node other, Node node) const {
    return index_by_node_[other - first_node_] > index_by_node_[node - first_node_];
  }

  void add_pair(Node node, Node other, Interval reach) {
    for (const auto& [source, target] : {std::pair{node, other}, {other, node}}) {
      const auto [low, high] = compute_weight_bounds(reach, compute_arc_factor(walk_, source, target, node));
      if (high >= min_weight_) arcs_.push_back({walk_.gene[source], walk_.gene[target], low, high});
    }
    if (arcs_.size() >= 1024) flush_arcs();
  }

  void flush_arcs() {
    if (!arcs_.empty()) min_weight_ = std::max(min_weight_, sink_(arcs_));
    arcs_.clear();
  }

  Screen& screen_;
  const Walk& walk_;
  std::vector<Node> nodes_;
  double min_weight_;
  double relative_width_;
  const ArcSink& sink_;
  Node first_node_ = 0;                       ///< The first node of the component.
  std::vector<std::uint32_t> index_by_node_;  ///< The index in nodes_, at node - first_node_; 0 if absent.
  std::vector<double> max_factor_;            ///< For each of nodes_, the maximum factor of its arcs with later nodes.
  std::vector<Node> candidates_;
  std::vector<Arc> arcs_;
};

double Screen::scan_arcs(std::vector<Node> nodes, const ScanOptions& options, const ArcSink& sink) {
  return Scan{*this, std::move(nodes), options, sink}.run();
}

void Screen::tighten_bounds(std::span<Arc*> arcs, double relative_width) {
  struct ArcQuery {
    Node node;  ///< The endpoint of higher strength.
    Node other;
    double factor;
    Arc* arc;
  };
  std::vector<ArcQuery> queries;
  for (Arc* arc : arcs) {
    const Node source = walk_.get_node(arc->source);
    const Node target = walk_.get_node(arc->target);
    const auto [other, node] = std::minmax(source, target, [&](Node a, Node b) {
      return std::tie(walk_.strength[a], a) < std::tie(walk_.strength[b], b);
    });
    queries.push_back({node, other, compute_arc_factor(walk_, source, target, node), arc});
  }
  std::ranges::sort(queries, {}, &ArcQuery::node);
  const auto narrow_bounds = [&](Node node, auto get_reach) {
    for (const ArcQuery& query : std::ranges::equal_range(queries, node, {}, &ArcQuery::node)) {
      const auto [low, high] = compute_weight_bounds(get_reach(query.other), query.factor);
      query.arc->low = std::max(query.arc->low, low);
      query.arc->high = std::min(query.arc->high, high);
    }
  };

  std::vector<ReachRequest> requests;
  for (const ArcQuery& query : queries) {
    if (requests.empty() || requests.back().node != query.node) requests.push_back({query.node, 1});
    requests.back().tolerance =
        std::min(requests.back().tolerance, relative_width * std::min(1.0, query.arc->high / query.factor));
  }
  std::erase_if(requests, [&](const ReachRequest& request) {
    if (!should_try_push()) return false;
    // Few requests form only a small boundary, so the block solver costs more for each.
    push_.reset_source(request.node, 4 * push_budget_);
    const bool has_converged = push_.refine(request.tolerance);
    record_push(has_converged);
    if (has_converged) narrow_bounds(request.node, [&](Node other) { return push_.get_reach(other); });
    return has_converged;
  });
  solve_in_blocks(std::move(requests), [&](auto solver) {
    while (solver.has_next_batch())
      for (const auto [lane, request] : std::views::enumerate(solver.solve_next_batch()))
        narrow_bounds(request.node,
                      [&](Node other) { return solver.get_reach(static_cast<std::size_t>(lane), other); });
  });
}

}  // namespace driversweep::diffusion
