#pragma once

#include <cstddef>

namespace driversweep {

inline constexpr double significance_level = 0.05;

/// p = (b + 1) / (N + 1), where b = `exceedance_count` of N = `replicate_count` replicates are at least as extreme as
/// the observed value. b = 0 gives the minimum attainable p.
constexpr double compute_permutation_p(std::size_t exceedance_count, std::size_t replicate_count) {
  return static_cast<double>(exceedance_count + 1) / static_cast<double>(replicate_count + 1);
}

}  // namespace driversweep
