#pragma once

#include <span>
#include <vector>

#include "driversweep/core/network.hpp"

namespace driversweep {

/// The connected components with at least two genes, sorted by descending size, then lexicographically.
[[nodiscard]] std::vector<Genes> find_connected_components(const Network& network);

/// The edges with both endpoints in `genes`, which must be sorted.
[[nodiscard]] std::vector<Edge> get_induced_edges(const Network& network, std::span<const GeneId> genes);

/// The subnetwork induced by the first component of find_connected_components().
[[nodiscard]] Network extract_largest_component(const Network& network);

}  // namespace driversweep
