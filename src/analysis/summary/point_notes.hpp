#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "core/table_source.hpp"

namespace driversweep::analysis {

/// The first `max_count` distinct notes of the ascending `requested_points`, or of all points if it is empty. If the
/// results have several cohorts, each note starts with those that it applies to.
[[nodiscard]] std::vector<std::string> collect_point_notes(const TableSource& results,
                                                           std::span<const std::size_t> requested_points,
                                                           std::size_t max_count);

}  // namespace driversweep::analysis
