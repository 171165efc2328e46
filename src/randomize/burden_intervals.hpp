#pragma once

#include <cmath>
#include <cstddef>

namespace driversweep::randomize {

/// The width w of the intervals of log(1 + burden) that stratify `patient_count` patients. The bias that remains within
/// an interval grows as w^2 sqrt(patient_count), which this width holds constant.
[[nodiscard]] inline double compute_burden_interval_width(std::size_t patient_count) {
  return 1.6 / std::sqrt(std::sqrt(static_cast<double>(patient_count)));
}

}  // namespace driversweep::randomize
