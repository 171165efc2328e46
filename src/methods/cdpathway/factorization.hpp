#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "methods/cdpminer/pair_table.hpp"
#include "methods/cdpminer/selection.hpp"

namespace driversweep::methods::cdpathway {

/// d_g = Fre(g) / max Fre, for each gene of `selection`.
[[nodiscard]] std::vector<double> compute_driver_weights(const cdpminer::Selection& selection, const Cohort& cohort);

/// P̂ = V Vᵀ P V Vᵀ. V holds the `dimension_count` leading left singular vectors of three blocks of unit Frobenius norm:
/// B = membership · diag(`driver_weights`), B times the gene-miRNA matrix, and P.
[[nodiscard]] cdpminer::PairTable reconstruct_links(const cdpminer::Selection& selection,
                                                    std::span<const double> driver_weights, const Rnas& mirnas,
                                                    std::size_t dimension_count);

}  // namespace driversweep::methods::cdpathway
