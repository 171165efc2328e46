#pragma once

#include <vector>

#include "driversweep/core/cohort.hpp"
#include "driversweep/core/network.hpp"

namespace driversweep::methods::mexcowalk {

/// Returns, for each gene, MEX of its closed neighbourhood.
[[nodiscard]] std::vector<double> compute_neighbourhood_exclusivity(const Cohort& cohort, const Network& network);

/// Returns one weight per element of network.neighbours.entries: MEXn · CO(i) · CO(j) if MEXn ≥ `theta`, else 0. MEXn
/// is the mean `exclusivity` of genes i and j.
[[nodiscard]] std::vector<double> compute_mexcowalk_weights(const Cohort& cohort, const Network& network,
                                                            std::span<const double> exclusivity, double theta);

}  // namespace driversweep::methods::mexcowalk
