#pragma once

#include <string>

#include "analysis/grids.hpp"

namespace driversweep::analysis {

/// Describes the significant rows of `group_tests`: those of genes, and those of the modules at each requested
/// baseline. Empty if `study` has no groups.
[[nodiscard]] std::string format_group_tests(const TableSource& results, const Study& study,
                                             const ObservedResults& observed);

}  // namespace driversweep::analysis
