#pragma once

#include <span>
#include <vector>

#include "driversweep/core/method.hpp"

namespace driversweep::methods {

/// Cores are the genes that share a module in every network. Another gene joins the one core with
/// which it shares a module in most networks. Each group has its `core`, and its `linkers`: the
/// genes that tie between it and another core in more than one network, and so join neither.
[[nodiscard]] std::vector<GeneGroup> compute_hotnet2_consensus(std::span<const NetworkModules> results);

/// Returns the connected components of the edges that are internal to the largest cluster in at least two networks.
[[nodiscard]] std::vector<GeneGroup> compute_hierarchical_hotnet_consensus(std::span<const NetworkModules> results);

}  // namespace driversweep::methods
