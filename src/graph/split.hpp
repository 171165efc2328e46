#pragma once

#include <cstddef>
#include <vector>

#include "graph/digraph.hpp"

namespace driversweep::graph {

/// Sorted.
using Vertices = std::vector<Vertex>;

/// Split-and-extend (Ahmed et al. 2020). `graph` holds the retained arcs inside `candidates`, which are its strongly
/// connected components, and numbers the genes in name order.
template <class Graph>
[[nodiscard]] std::vector<Vertices> split_and_extend(const Graph& graph, std::vector<Vertices> candidates,
                                                     std::size_t min_size);

}  // namespace driversweep::graph
