#pragma once

#include <span>

#include "report/details.hpp"

namespace driversweep::report {

/// Streams over the replicates once. Adds `null_histograms` to each detail with tests: the replicate count per bin, for
/// each null model and column of `points`. Returns the table `replicates`: the replicate count per method and
/// randomization. `details` correspond to a prefix of `points`.
[[nodiscard]] Table add_null_histograms(const TableSource& results, std::span<const Point> points,
                                        std::span<PointDetail> details);

}  // namespace driversweep::report
