#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace driversweep {

/// The `level` quantile of `values`, with linear interpolation, as in R and NumPy. `values` must not be empty.
[[nodiscard]] inline double compute_quantile(std::vector<double> values, double level) {
  const double position = level * static_cast<double>(values.size() - 1);
  const auto lower = values.begin() + static_cast<std::ptrdiff_t>(position);
  std::nth_element(values.begin(), lower, values.end());
  if (lower + 1 == values.end()) return *lower;
  return std::lerp(*lower, *std::min_element(lower + 1, values.end()), position - std::floor(position));
}

}  // namespace driversweep
