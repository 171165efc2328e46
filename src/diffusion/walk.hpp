#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "driversweep/core/network.hpp"

namespace driversweep::diffusion {

/// The index of a gene in a Walk.
using Node = std::uint32_t;

/// The genes that have an edge of positive weight, numbered by connected component and then by descending degree, which
/// improves branch prediction and the convergence of sweeps. Ties are broken by name, so the order is independent of
/// all other genes.
struct Walk {
  static constexpr Node no_node = std::numeric_limits<Node>::max();

  Walk(const Network& network, std::span<const double> edge_weights, std::span<const double> gene_heat,
       double restart_probability);

  [[nodiscard]] Node get_node_count() const { return static_cast<Node>(gene.size()); }
  [[nodiscard]] std::uint32_t get_degree(Node node) const { return offsets[node + 1] - offsets[node]; }
  [[nodiscard]] Node get_node(GeneId id) const { return node_by_gene[to_index(id)]; }

  double beta;
  std::vector<Node> node_by_gene;
  std::vector<GeneId> gene;
  std::vector<double> heat;
  std::vector<double> strength;  ///< s: the sum of a node's weights.
  std::vector<std::uint32_t> component;
  std::vector<Node> component_offsets{0};  ///< Component c is [component_offsets[c], component_offsets[c + 1]).
  std::vector<std::uint32_t> offsets{0};
  std::vector<Node> neighbours;  ///< Compressed rows, each sorted.
  std::vector<double> weights;
};

/// Bounds on a reach. The reach of node j from node i, y_j(i), is the stationary heat at j of a unit source at i. It
/// solves y_j = β e_j + (1 − β) S⁻¹ W y_j, and it gives both arcs of a pair: F_ji = h_i y_j(i), and F_ij = h_j (s_i /
/// s_j) y_j(i).
struct Interval {
  double low = 0;
  double high = 0;
};

}  // namespace driversweep::diffusion
