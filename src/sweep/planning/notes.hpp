#pragma once

#include <string>
#include <vector>

#include "sweep/config/sweep.hpp"

namespace driversweep::sweep {

/// Warnings to print before the sweep runs: randomizations that do not apply to a method, and null models with too few
/// replicates to reach significance.
[[nodiscard]] std::vector<std::string> collect_sweep_warnings(const Sweep& sweep);

}  // namespace driversweep::sweep
