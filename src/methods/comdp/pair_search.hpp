#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "methods/comdp/comdp.hpp"
#include "methods/exclusive_sets/sample_sets.hpp"

namespace driversweep::methods::comdp {

/// Maximizes G = λc + ηd - ω(M) - ω(N) over disjoint, non-empty sets M and N of `candidates`, which are sorted by
/// descending frequency and then by index. Requires λ >= 0 >= η. Of equal optima, returns the lexicographically
/// smallest sorted list of sets. After `work_limit` gain computations, returns the best pair so far and its gap.
[[nodiscard]] exclusive_sets::Solution find_co_occurring_sets(const exclusive_sets::SampleSets& samples,
                                                              std::span<const std::uint32_t> candidates,
                                                              const Options& options);

}  // namespace driversweep::methods::comdp
