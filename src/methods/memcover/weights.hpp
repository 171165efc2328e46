#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/random.hpp"
#include "driversweep/core/dataset.hpp"
#include "driversweep/core/study.hpp"
#include "driversweep/core/table.hpp"

namespace driversweep::methods::memcover {

/// Returns batch `index` of the permuted cohorts, as a histogram per edge of the number of samples altered in both
/// genes. The histograms are valid for every cohort with the same margins.
[[nodiscard]] Tables sample_permuted_overlaps(const Study& study, const Dataset& observed, std::uint64_t seed,
                                              std::uint32_t index, std::size_t permutation_count);

/// Returns the edges of `dataset`, each with w = (confidence + min(1, -log10(p) / 4)) / 2 as its confidence. `batches`
/// hold `permutation_count` permutations of the observed dataset in total. A tied cohort counts as an exceedance; with
/// a `tie_breaker`, the edge gets a random rank among the tied cohorts.
[[nodiscard]] std::vector<Edge> compute_weighted_edges(const Study& study, const Dataset& dataset,
                                                       std::span<const Tables> batches, std::size_t permutation_count,
                                                       std::optional<RandomStream> tie_breaker = {});

}  // namespace driversweep::methods::memcover
