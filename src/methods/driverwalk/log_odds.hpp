#pragma once

#include <algorithm>
#include <cmath>

namespace driversweep::methods::driverwalk {

[[nodiscard]] inline double to_probability(double log_odds) { return 1 / (1 + std::exp(-log_odds)); }

/// log(e^a + e^b). At most one of `a` and `b` may be −∞.
[[nodiscard]] inline double add_logs(double a, double b) {
  return std::max(a, b) + std::log(1 + std::exp(-std::abs(a - b)));
}

}  // namespace driversweep::methods::driverwalk
