#pragma once

#include "analysis/grids.hpp"
#include "analysis/observed_groups.hpp"

namespace driversweep::analysis {

/// Builds the tables `genes` (every gene selected at an observed point) and `consensus_modules`.
[[nodiscard]] Tables build_consensus_tables(const TableSource& results, const Study& study,
                                            const ObservedResults& observed, const ObservedGroups& groups);

}  // namespace driversweep::analysis
