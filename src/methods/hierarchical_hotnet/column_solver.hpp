#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "methods/hierarchical_hotnet/ranked_graph.hpp"

namespace driversweep::methods::hierarchical_hotnet {

/// Smaller entries of G are treated as 0.
inline constexpr double negligible_entry = 1e-14;

struct ColumnEntry {
  Node row = 0;
  float value = 0;
};

/// Computes columns of the symmetric matrix G = β (D − (1 − β) W)⁻¹, where W is the adjacency matrix of a connected
/// graph and D holds its degrees. The arc from j to i has the weight heat_j · degree_i · G_ij. A column's values are
/// independent of the columns solved with it or before it, and of the instruction set.
class ColumnSolver {
 public:
  /// Receives a column's index and its entries, which it may reorder.
  using Visitor = std::function<void(Node, std::span<ColumnEntry>)>;

  virtual ~ColumnSolver() = default;

  /// Calls `visit` for each of `columns`, with its entries that are ≥ `min_value`, which must be positive. They are
  /// accurate to about six digits, or five near `min_value`; a higher `min_value` needs fewer iterations.
  virtual void solve_columns(std::span<const Node> columns, double min_value, const Visitor& visit) = 0;
};

/// The solver covers the rows and columns `nodes` of G. It solves and stores the columns of the
/// first `hub_count` nodes of `graph` at once. By symmetry they give those rows of every other column, whose solve
/// then omits their edges.
[[nodiscard]] std::unique_ptr<ColumnSolver> make_column_solver(const RankedGraph& graph, double beta,
                                                               std::vector<Node> nodes, Node hub_count = 0);

}  // namespace driversweep::methods::hierarchical_hotnet
