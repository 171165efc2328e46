#pragma once

#include "analysis/grids.hpp"
#include "analysis/observed_groups.hpp"

namespace driversweep::analysis {

/// Builds the consensus modules across networks, for each method that defines a consensus and each parameter setting
/// that ran on more than one network. A coordinate that differs between the networks is missing.
[[nodiscard]] Table build_network_consensus_table(const Study& study, const ObservedResults& observed,
                                                  const ObservedGroups& groups);

}  // namespace driversweep::analysis
