#pragma once

#include <string>

#include "driversweep/core/study.hpp"
#include "driversweep/core/table.hpp"

namespace driversweep::methods::cdpminer {

/// Formats each pair of one point for the terminal: the terms of its weight, the result of its test, and the most
/// frequently altered genes of each side. `tables` holds the point's rows of `pairs` and `significance`.
[[nodiscard]] std::string format_pair_details(const Tables& tables, const Study& study);

}  // namespace driversweep::methods::cdpminer
