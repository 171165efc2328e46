#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>

#include "core/random.hpp"
#include "methods/dendrix/dendrix.hpp"
#include "methods/exclusive_sets/sample_sets.hpp"

namespace driversweep::methods::dendrix {

/// Runs the Metropolis chain on sets of `candidates` from a random set, and counts how often it records each set. The
/// last state is always recorded. `candidates` has at least `options.set_size` elements.
[[nodiscard]] std::map<exclusive_sets::CandidateSet, std::size_t> sample_sets(const exclusive_sets::SampleSets& samples,
                                                                              std::span<const std::uint32_t> candidates,
                                                                              const Options& options,
                                                                              RandomStream random);

}  // namespace driversweep::methods::dendrix
