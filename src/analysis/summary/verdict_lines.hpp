#pragma once

#include <string>

#include "analysis/summary/point_lines.hpp"

namespace driversweep::analysis {

/// States which modules or pairs of `point` are significant under `null_model`, alone and allowing for its grid.
[[nodiscard]] std::string format_test_result(const SummaryPoint& point, Randomization null_model,
                                             const TestResult& test_result);

}  // namespace driversweep::analysis
