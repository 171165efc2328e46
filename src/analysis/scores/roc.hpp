#pragma once

#include "analysis/grids.hpp"
#include "analysis/observed_groups.hpp"

namespace driversweep::analysis {

/// The tables `roc` and `auroc`, for each size limit series of the observed data and each reference.
[[nodiscard]] Tables build_roc_tables(const Study& study, const ObservedResults& observed,
                                      const ObservedGroups& groups);

}  // namespace driversweep::analysis
