#pragma once

#include <string>

#include "methods/exclusive_sets/exclusive_sets.hpp"

namespace driversweep::methods::exclusive_sets {

/// Formats the alterations, weight and gap of each row of the table `modules`, for the terminal.
[[nodiscard]] std::string format_set_details(const Tables& tables, const Study& study);

}  // namespace driversweep::methods::exclusive_sets
