#pragma once

#include <cstdint>
#include <vector>

#include "driversweep/core/network.hpp"
#include "randomize/gene_lists.hpp"

namespace driversweep::methods::hierarchical_hotnet {

/// The index of a gene in a RankedGraph.
using Node = std::uint32_t;

/// The genes of a network that have an edge, numbered by descending degree and then by name.
struct RankedGraph {
  explicit RankedGraph(const Network& network)
      : genes{randomize::filter_genes(network.get_gene_count(), [&](GeneId gene) { return network.contains(gene); })},
        node_by_gene(network.get_gene_count()),
        neighbours(genes.size()) {
    randomize::sort_by_degree(network, genes);
    for (Node node = 0; node < get_node_count(); ++node) {
      node_by_gene[to_index(genes[node])] = node;
      neighbours[node].reserve(network.get_degree(genes[node]));
    }
    for (Node node = 0; node < get_node_count(); ++node)
      for (const GeneId other : network.neighbours[genes[node]])
        neighbours[node_by_gene[to_index(other)]].push_back(node);
  }

  [[nodiscard]] Node get_node_count() const { return static_cast<Node>(genes.size()); }
  [[nodiscard]] double get_degree(Node node) const { return static_cast<double>(neighbours[node].size()); }
  /// The sum of all degrees.
  [[nodiscard]] double compute_volume() const {
    double volume = 0;
    for (Node node = 0; node < get_node_count(); ++node) volume += get_degree(node);
    return volume;
  }

  Genes genes;
  std::vector<Node> node_by_gene;             ///< Meaningful only for `genes`.
  std::vector<std::vector<Node>> neighbours;  ///< Each list is sorted.
};

}  // namespace driversweep::methods::hierarchical_hotnet
