#pragma once

#include <cstddef>
#include <vector>

#include "driversweep/core/cohort.hpp"
#include "driversweep/core/network.hpp"

namespace driversweep::methods::mexcowalk {

/// For each gene of the network, the number of samples that are altered in it or in a neighbour.
[[nodiscard]] std::vector<std::size_t> compute_neighbourhood_coverage(const Cohort& cohort, const Network& network);

}  // namespace driversweep::methods::mexcowalk
