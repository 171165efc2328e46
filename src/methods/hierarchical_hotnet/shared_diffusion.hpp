#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "graph/hierarchy.hpp"
#include "methods/hierarchical_hotnet/column_solver.hpp"

namespace driversweep::methods::hierarchical_hotnet {

/// The hierarchies of one connected network and one β under any heat. The matrix G of ColumnSolver does not depend on
/// the heat, so the largest entries of each column are cached. A hierarchy solves a column again only if its other
/// entries may affect a merge. No result depends on earlier calls.
class SharedDiffusion {
 public:
  /// `scored_genes` are the genes of `network` that may have heat.
  SharedDiffusion(const Network& network, double beta, const Genes& scored_genes);

  /// Returns all merges of the genes with positive `gene_heat`, by descending height. Their roots are nodes of a
  /// RankedGraph.
  [[nodiscard]] std::vector<graph::Merge> compute_merges(std::span<const double> gene_heat);

 private:
  struct CachedColumn {
    std::vector<ColumnEntry> entries;
    double bound = 0;  ///< An upper bound on the other entries.
  };

  void cache_columns(std::vector<Node> nodes);

  RankedGraph graph_;
  std::vector<Node> scored_nodes_;
  std::unique_ptr<ColumnSolver> solver_;
  std::vector<std::optional<CachedColumn>> columns_;
};

}  // namespace driversweep::methods::hierarchical_hotnet
