#pragma once

#include <string>
#include <vector>

namespace driversweep::sweep {

/// Removes from `environment` (entries NAME=VALUE) the variables that describe an enclosing allocation or job step. A
/// new job would inherit them, and its srun would read them as options. The user's settings for Slurm are kept.
[[nodiscard]] std::vector<std::string> remove_allocation_variables(std::vector<std::string> environment);

}  // namespace driversweep::sweep
