#pragma once

#include <algorithm>
#include <cstdint>
#include <ctime>
#include <limits>

namespace driversweep {

/// The CPU seconds of `job()`.
double measure_cpu_seconds(auto job) {
  const std::clock_t start_time = std::clock();
  job();
  return static_cast<double>(std::clock() - start_time) / CLOCKS_PER_SEC;
}

/// The minimum CPU seconds of `job(1)` ... `job(repeat_count)`.
double measure_min_cpu_seconds(std::uint32_t repeat_count, auto job) {
  double minimum = std::numeric_limits<double>::infinity();
  for (std::uint32_t repeat = 1; repeat <= repeat_count; ++repeat)
    minimum = std::min(minimum, measure_cpu_seconds([&] { job(repeat); }));
  return minimum;
}

}  // namespace driversweep
