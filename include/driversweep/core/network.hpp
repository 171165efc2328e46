#pragma once

#include <span>
#include <vector>

#include "driversweep/core/ids.hpp"
#include "driversweep/core/sparse_rows.hpp"

namespace driversweep {

struct Edge {
  GeneId a{};
  GeneId b{};
  double confidence = 1;

  bool operator==(const Edge&) const = default;
};

/// A simple undirected graph. It has a row for every gene of the study, but contains only the genes with degree > 0.
struct Network {
  SparseRows<GeneId, GeneId> neighbours;
  std::vector<double> confidence;  ///< Parallel to neighbours.entries; empty if every confidence is 1.

  [[nodiscard]] std::size_t get_gene_count() const { return neighbours.get_row_count(); }
  [[nodiscard]] std::size_t get_edge_count() const { return neighbours.entries.size() / 2; }
  [[nodiscard]] std::size_t get_degree(GeneId gene) const { return neighbours[gene].size(); }
  [[nodiscard]] bool contains(GeneId gene) const { return get_degree(gene) > 0; }

  /// Each edge once, with a < b, sorted by (a, b).
  [[nodiscard]] std::vector<Edge> get_edges() const;

  bool operator==(const Network&) const = default;
  void serialize(auto& archive) { archive(neighbours, confidence); }
};

/// Removes self-loops. Duplicate edges are merged, with their maximum confidence.
[[nodiscard]] Network make_network(std::size_t gene_count, std::span<const Edge> edges);

}  // namespace driversweep
