#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "methods/exclusive_sets/prices.hpp"
#include "methods/exclusive_sets/sample_sets.hpp"

namespace driversweep::methods::exclusive_sets {

/// Maximizes the total W of disjoint sets of `candidates`, which are sorted by descending frequency and then by index.
/// Of equal optima, returns the lexicographically smallest sorted list of sets. After `work_limit` gain computations,
/// returns the best solution so far and its gap.
[[nodiscard]] Solution find_max_weight_sets(const SampleSets& samples, std::span<const std::uint32_t> candidates,
                                            const SetConstraints& constraints, double alpha, std::size_t work_limit);

}  // namespace driversweep::methods::exclusive_sets
