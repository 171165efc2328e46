#pragma once

#include "core/random.hpp"
#include "driversweep/core/network.hpp"

namespace driversweep::randomize {

/// Connects the components of `network` by degree-preserving swaps, each between a random edge of a smaller component
/// and an edge of the largest. The degree sequence must be realizable by a connected graph.
[[nodiscard]] Network reconnect_network(Network network, RandomStream& random);

}  // namespace driversweep::randomize
