#pragma once

#include <string>

#include "analysis/grids.hpp"

namespace driversweep::analysis {

/// Describes the parameter with the largest total Sobol index for the selection or, failing that, for DMSS.
[[nodiscard]] std::string format_parameter_importance(const Grid& grid, const Table& sensitivity);

/// Describes, for each axis, the maximum change from the baseline when only that axis varies.
[[nodiscard]] std::string format_max_changes(const Grid& grid, const Table& stability);

}  // namespace driversweep::analysis
