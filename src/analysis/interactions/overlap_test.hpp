#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace driversweep::analysis {

/// The margins of one stratum's 2 x 2 table, and the odds ratio of the two genes there under the null hypothesis.
struct StratumMargins {
  std::uint32_t patient_count = 0;
  std::uint32_t first_count = 0;
  std::uint32_t second_count = 0;
  double odds_ratio = 1;  ///< Positive.
};

struct OverlapTestResult {
  double expected = 0;
  double z = 0;  ///< 0 if the margins determine the overlap.
  double p = 1;  ///< Twice the smaller tail, clamped to [the smallest normal double, 1].
};

/// The exact conditional test of an overlap that is summed over strata. The overlap in each has Fisher's noncentral
/// hypergeometric distribution, and the distribution of the sum is their convolution.
class ExactOverlapTest {
 public:
  /// `observed` must be attainable with the margins of `strata`.
  [[nodiscard]] OverlapTestResult test_overlap(std::span<const StratumMargins> strata, std::uint32_t observed);

 private:
  /// Omits the upper terms of a stratum whose probability is below `tolerance`.
  [[nodiscard]] OverlapTestResult compute_result(std::span<const StratumMargins> strata, std::uint32_t observed,
                                                 double tolerance);
  void compute_stratum_probabilities(const StratumMargins& margins, double tolerance);
  void convolve_stratum();
  void convolve_bernoulli(double probability);

  // All overlaps are counted from the minimum that the margins allow.
  std::vector<double> stratum_probabilities_;
  std::vector<double> sum_probabilities_;  ///< Of each sum up to the observed one, over the strata so far.
  std::vector<double> previous_probabilities_;
  double exceedance_probability_ = 0;  ///< That the sum so far exceeds the observed one.
  double mean_ = 0;
  double variance_ = 0;
};

}  // namespace driversweep::analysis
