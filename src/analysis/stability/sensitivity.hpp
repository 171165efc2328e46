#pragma once

#include "analysis/grids.hpp"

namespace driversweep::analysis {

/// The first-order and total Sobol index of each axis for each output. They are exact sums of squares and require a
/// full factorial grid: an incomplete grid or a constant output gets no rows. `changes` comes from
/// compute_baseline_changes().
[[nodiscard]] Table build_sensitivity_table(const Study& study, const ObservedResults& observed, const Table& changes);

}  // namespace driversweep::analysis
