#pragma once

#include <vector>

#include "driversweep/core/pathway.hpp"

namespace driversweep::methods::cdpminer {

/// Returns, for each gene of `pathway`, (degree + downstream gene count) / order in the pathway's graph. The order is
/// the number of strongly connected components on the longest directed path that ends at the gene. In a pathway without
/// edges, every gene has importance 1.
[[nodiscard]] std::vector<double> compute_importance(const Pathway& pathway);

}  // namespace driversweep::methods::cdpminer
