#pragma once

#include <span>

#include "driversweep/core/network.hpp"
#include "driversweep/core/pathway.hpp"

namespace driversweep::methods::cdpminer {

/// Links each gene set to the 10 partners with the highest positive z = (e - E) / √E. Here e is the edge count between
/// the genes exclusive to each set, and E is the product of their degree sums divided by twice the network's edge
/// count. Each link is returned once, the smaller index first.
[[nodiscard]] Relation infer_crosstalk_links(std::span<const Genes> gene_sets, const Network& network);

}  // namespace driversweep::methods::cdpminer
