#pragma once

#include <span>
#include <string>

#include "analysis/grids.hpp"

namespace driversweep::analysis {

/// For each reference, its genes among those selected at `point`, and among as many of the most frequent genes.
[[nodiscard]] std::string format_reference_hits(const Table& points, std::size_t point, const Study& study);

/// The hypermutated samples that the methods of `grids` ran without, and the alterations lost with them. Empty if there
/// are none.
[[nodiscard]] std::string format_hypermutation_loss(std::span<const Grid> grids, const Study& study);

}  // namespace driversweep::analysis
