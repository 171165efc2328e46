#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "core/table_source.hpp"
#include "driversweep/core/method.hpp"

namespace driversweep::analysis {

/// Formats the summary printed after a run: each method's top modules or pairs, their significance under each null
/// model, the most influential parameter, and the differences between groups. `results` must include the tables of
/// analyse_results(). Every line ends in a newline. If `requested_points` is not empty, the displayed points are
/// selected from these rows of `points`.
[[nodiscard]] std::string format_summary(const TableSource& results, const Study& study,
                                         std::span<const Method> methods,
                                         std::span<const std::size_t> requested_points = {});

}  // namespace driversweep::analysis
