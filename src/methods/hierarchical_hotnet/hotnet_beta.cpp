#include "methods/hierarchical_hotnet/hotnet_beta.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>
#include <ranges>
#include <utility>
#include <vector>

#include "core/cancellation.hpp"
#include "methods/hierarchical_hotnet/column_solver.hpp"

namespace driversweep::methods::hierarchical_hotnet {
namespace {

/// The probabilities that a walk without restarts is at its start node after 2, 3 and 4 steps.
struct ReturnProbabilities {
  double after_two = 0;
  double after_three = 0;
  double after_four = 0;
};

std::vector<ReturnProbabilities> compute_return_probabilities(const RankedGraph& graph) {
  std::vector<ReturnProbabilities> result(graph.get_node_count());
  std::vector<double> inverse_degrees(graph.get_node_count());
  // For each earlier node, Σ 1 / degree over the neighbours that it shares with `node`.
  std::vector<double> path_sums(graph.get_node_count());
  for (Node node = 0; node < graph.get_node_count(); ++node) inverse_degrees[node] = 1 / graph.get_degree(node);
  for (Node node = 0; node < graph.get_node_count(); ++node) {
    throw_if_cancelled();
    for (const Node neighbour : graph.neighbours[node]) {
      const double weight = inverse_degrees[neighbour];
      result[node].after_two += weight * inverse_degrees[node];
      for (const Node* other = graph.neighbours[neighbour].data(); *other != node; ++other) path_sums[*other] += weight;
    }
    for (const Node neighbour : graph.neighbours[node]) {
      const double probability = path_sums[neighbour] * inverse_degrees[neighbour] * inverse_degrees[node];
      result[node].after_three += probability;
      result[neighbour].after_three += probability;
    }
    double after_four = result[node].after_two * result[node].after_two;
    for (Node other = 0; other < node; ++other) {
      const double path_sum = std::exchange(path_sums[other], 0);
      const double probability = path_sum * path_sum * inverse_degrees[other] * inverse_degrees[node];
      after_four += probability;
      result[other].after_four += probability;
    }
    result[node].after_four = after_four;
  }
  return result;
}

/// Returns a bound on F_jj / β = ∫ dμ(λ) / (1 − damping · λ), where the return probabilities are the moments of μ, and
/// `stationary` is its mass at 1. Gauss-Radau quadrature gives the upper bound with a node at `endpoint` = 1, and the
/// lower bound with −1.
double bound_return_count(const ReturnProbabilities& probabilities, double stationary, double damping,
                          double endpoint) {
  const std::array all_moments{1.0, 0.0, probabilities.after_two, probabilities.after_three, probabilities.after_four};
  // The moments of (1 − endpoint · λ) μ without the mass at 1, and their two-point Gauss quadrature.
  std::array<double, 4> moments{};
  for (std::size_t order = 0; order < moments.size(); ++order)
    moments[order] = all_moments[order] - stationary - endpoint * (all_moments[order + 1] - stationary);
  const auto get_gram_entry = [&](std::size_t order) { return moments[order] - damping * moments[order + 1]; };
  const auto divide_safely = [](double value, double pivot) { return pivot > 1e-12 ? value / pivot : 0; };
  const double multiplier = divide_safely(get_gram_entry(1), get_gram_entry(0));
  const double remainder = moments[1] - multiplier * moments[0];
  const double quadrature = divide_safely(moments[0] * moments[0], get_gram_entry(0)) +
                            divide_safely(remainder * remainder, get_gram_entry(2) - multiplier * get_gram_entry(1));
  return stationary / (1 - damping) + (1 - stationary - endpoint * damping * quadrature) / (1 - endpoint * damping);
}

/// The balance is Σ F over neighbours − Σ F over the other pairs i ≠ j, under a heat of 1. Columns of F sum to 1, so
/// node j contributes (F_jj − β) (2 degree_j / (1 − β) + 1) − (1 − β). The return probabilities bound F_jj. Columns are
/// solved, widest bounds first, until the sign is determined.
bool is_balance_positive(const RankedGraph& graph, std::span<const ReturnProbabilities> probabilities, double beta) {
  const double damping = 1 - beta;
  const double volume = graph.compute_volume();
  const auto compute_term = [&](Node node, double diagonal) {
    return (diagonal - beta) * (2 * graph.get_degree(node) / damping + 1) - damping;
  };
  std::vector<double> lower_bounds;
  std::vector<double> widths;
  for (Node node = 0; node < graph.get_node_count(); ++node) {
    const auto bound_term = [&](double endpoint) {
      const double stationary = graph.get_degree(node) / volume;
      return compute_term(node, beta * bound_return_count(probabilities[node], stationary, damping, endpoint));
    };
    lower_bounds.push_back(bound_term(-1));
    widths.push_back(bound_term(1) - lower_bounds.back());
  }
  double low = std::reduce(lower_bounds.begin(), lower_bounds.end());
  double high = low + std::reduce(widths.begin(), widths.end());
  if (low > 0 || high <= 0) return low > 0;

  auto nodes = std::views::iota(Node{0}, graph.get_node_count()) | std::ranges::to<std::vector>();
  const std::unique_ptr<ColumnSolver> solver = make_column_solver(graph, beta, nodes);
  std::ranges::stable_sort(nodes, std::greater{}, [&](Node node) { return widths[node]; });
  for (const auto batch : nodes | std::views::chunk(16)) {
    // G_jj ≥ β / degree_j, and its error is the square of the other entries' errors.
    const double min_value = beta / graph.get_degree(std::ranges::min(batch)) / 10;
    solver->solve_columns(batch, min_value, [&](Node node, std::span<ColumnEntry> entries) {
      const double diagonal = graph.get_degree(node) * std::ranges::find(entries, node, &ColumnEntry::row)->value;
      const double term = compute_term(node, diagonal);
      low += term - lower_bounds[node];
      high += term - lower_bounds[node] - widths[node];
    });
    if (low > 0 || high <= 0) break;
  }
  return low > 0;
}

}  // namespace

// The first step alone moves the fraction β of the diffusing heat to neighbours, so the root is at most 0.5.
double find_balanced_beta(const Network& network) {
  constexpr double fallback_beta = 0.5;
  if (network.get_edge_count() == 0) return fallback_beta;
  const RankedGraph graph{network};
  const std::vector<ReturnProbabilities> probabilities = compute_return_probabilities(graph);
  // Bisect on the root rounded to hundredths. Small β, which is slow to solve, is evaluated last, if at all.
  int low = 1;
  int high = 50;
  while (low < high) {
    const int middle = (low + high) / 2;
    if (is_balance_positive(graph, probabilities, (middle + 0.5) / 100))
      high = middle;
    else
      low = middle + 1;
  }
  const double beta = low / 100.0;
  return low == 1 && is_balance_positive(graph, probabilities, beta) ? fallback_beta : beta;
}

}  // namespace driversweep::methods::hierarchical_hotnet
