#pragma once

#include <span>
#include <vector>

#include "diffusion/diffusion.hpp"
#include "methods/hierarchical_hotnet/column_solver.hpp"

namespace driversweep::methods::hierarchical_hotnet {

/// Selects the arcs that determine a hierarchy, by the widest paths from and to one root. The width of a path is the
/// weight of its lightest arc. An arc is redundant if a path through the root is at least as wide.
class ArcFilter {
 public:
  /// `heat` has an entry for each node of `graph`. It must be positive for `root`.
  ArcFilter(const RankedGraph& graph, std::span<const double> heat, Node root);

  /// Adds both arcs of each entry of a column of G, unless they are redundant.
  void add_column(Node column, std::span<const ColumnEntry> entries);

  /// Returns a small subset of `nodes` whose complete columns hold every further arc that may not be redundant. The
  /// entries of column j that were not added must be at most `bounds[j]`.
  [[nodiscard]] std::vector<Node> find_required_columns(std::span<const Node> nodes, std::vector<double> bounds);

  /// Returns arcs with the same hierarchy as all that were added. Their gene ids are nodes.
  [[nodiscard]] std::vector<diffusion::Arc> select_essential_arcs();

 private:
  struct NodeData {
    double heat = 0;
    double degree = 0;  ///< 0 if `heat` is, so that all arcs of the node have weight 0.
    double width_from_root = 0;
    double width_to_root = 0;
  };

  struct WeightedArc {
    Node source = 0;
    Node target = 0;
    double weight = 0;
  };

  [[nodiscard]] double get_width_through_root(const WeightedArc& arc) const;
  /// Returns whether a width increased.
  bool relax_arc(const WeightedArc& arc);
  /// Relaxes the arcs until the widths are those of the widest paths, and removes redundant arcs.
  void relax_arcs();

  std::vector<NodeData> nodes_;
  std::vector<WeightedArc> arcs_;
};

}  // namespace driversweep::methods::hierarchical_hotnet
