#pragma once

#include "analysis/grids.hpp"
#include "analysis/observed_groups.hpp"

namespace driversweep::analysis {

/// Tests each observed point, module and pair against the method's results on each null model's replicates. The
/// replicates are streamed in two passes and not kept in memory.
[[nodiscard]] Table build_significance_table(const TableSource& results, const Study& study,
                                             const ObservedResults& observed, const ObservedGroups& groups);

}  // namespace driversweep::analysis
