#pragma once

#include <span>
#include <vector>

#include "methods/cdpminer/cdpminer.hpp"
#include "methods/cdpminer/driver_scores.hpp"
#include "methods/cdpminer/ensemble.hpp"
#include "methods/cdpminer/pair_table.hpp"

namespace driversweep::methods::cdpminer {

/// A pair's weight is P̂ + α Ô + β Ê.
struct ChoiceOptions {
  double alpha = Options{}.alpha;
  double beta = Options{}.beta;
  std::size_t pair_count = Options{}.pair_count;
};

/// Returns disjoint pairs chosen greedily by descending weight. `links` is P̂, or P if there is no embedding.
[[nodiscard]] std::vector<Pair> choose_pairs(const PairTable& links, const DriverScores& scores,
                                             const ChoiceOptions& options);

/// Returns, for each of `pairs`, the fraction of the ensemble's resamplings in which it is chosen.
[[nodiscard]] std::vector<double> compute_stabilities(std::span<const Pair> pairs, Ensemble& ensemble,
                                                      const DriverScores& scores, const ChoiceOptions& options);

}  // namespace driversweep::methods::cdpminer
