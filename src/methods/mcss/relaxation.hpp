#pragma once

#include <cstdint>
#include <span>

#include "methods/exclusive_sets/sample_sets.hpp"
#include "methods/mcss/mcss.hpp"

namespace driversweep::methods::mcss {

/// Minimizes Σ|S_g| min(b_g, 1) - 2 Σ_s min((Ab)_s, 1) + nλ Σ min(b_g / τ, 1) + 0.001 ‖b‖² over b >= 0, starting from
/// b = 1 on `start` and 0 elsewhere, and returns the candidates with b_g > 0.001. `candidates` are sorted by descending
/// frequency, and include `start`.
[[nodiscard]] exclusive_sets::CandidateSet minimize_relaxation(const exclusive_sets::SampleSets& samples,
                                                               std::span<const std::uint32_t> candidates,
                                                               std::span<const std::uint32_t> start,
                                                               const Options& options);

}  // namespace driversweep::methods::mcss
