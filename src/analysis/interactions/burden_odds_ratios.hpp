#pragma once

#include <vector>

#include "randomize/stratified_model.hpp"

namespace driversweep::analysis {

struct OddsRatioRange {
  double min = 1;
  double max = 1;
};

/// For each stratum, the odds ratio of two background events under `stratified_permutation`. It is below 1 where
/// patients have few lesions, because those must add up to the burden, and above 1 where burdens differ.
///
/// This is the Mantel-Haenszel estimate over all pairs of background events in different blocks, with 1/2 added to its
/// numerator and denominator. The smaller of two lesions of one block is taken to be nested in the larger.
///
/// Broad copy-number events follow a genome's instability more than focal ones do. So the estimate is made twice: over
/// events, which broad lesions dominate, and over blocks. The two are equal for mutations.
[[nodiscard]] std::vector<OddsRatioRange> estimate_burden_odds_ratios(const randomize::StratifiedModel& model);

}  // namespace driversweep::analysis
