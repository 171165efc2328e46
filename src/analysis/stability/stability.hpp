#pragma once

#include "analysis/grids.hpp"
#include "analysis/observed_groups.hpp"

namespace driversweep::analysis {

/// The non-coordinate columns of `stability`, with a row for every observed point. A point is compared with the
/// baseline at the same cut; its cells are missing if that baseline point is missing.
[[nodiscard]] Table compute_baseline_changes(const Study& study, const ObservedResults& observed,
                                             const ObservedGroups& groups);

/// The frequency with which each observed module or pair is recovered under `bootstrap` and `drop_edges`.
[[nodiscard]] Table build_support_table(const TableSource& results, const Study& study, const ObservedResults& observed,
                                        const ObservedGroups& groups);

}  // namespace driversweep::analysis
