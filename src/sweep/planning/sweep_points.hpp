#pragma once

#include <cstddef>
#include <vector>

#include "store/results_file.hpp"
#include "sweep/config/sweep.hpp"

namespace driversweep::sweep {

/// The rows of the table `points`, ascending, that hold the observed points of `sweep`. The other rows are replicates,
/// or come from earlier runs.
[[nodiscard]] std::vector<std::size_t> find_sweep_points(const store::ResultsFile& results, Sweep sweep,
                                                         const Study& study);

}  // namespace driversweep::sweep
