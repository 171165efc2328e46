#include "analysis/interactions/overlap_test.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numeric>
#include <utility>

namespace driversweep::analysis {
namespace {

std::uint32_t get_min_overlap(const StratumMargins& margins) {
  return std::max(margins.first_count + margins.second_count, margins.patient_count) - margins.patient_count;
}

}  // namespace

void ExactOverlapTest::compute_stratum_probabilities(const StratumMargins& margins, double tolerance) {
  constexpr double max_weight = 1e200;
  std::vector<double>& weights = stratum_probabilities_;
  // The four cells of the table. Each further shared patient leaves both off-diagonal cells.
  double both = get_min_overlap(margins);
  double first_only = margins.first_count - both;
  double second_only = margins.second_count - both;
  double neither = margins.patient_count - both - first_only - second_only;
  weights.assign(1, 1);
  double total = 1;
  for (double weight = 1; first_only > 0 && second_only > 0 && weight >= tolerance * total;) {
    weight *= margins.odds_ratio * first_only-- * second_only-- / (++both * ++neither);
    weights.push_back(weight);
    total += weight;
    if (weight < max_weight) continue;
    for (double& value : weights) value /= total;
    weight /= std::exchange(total, 1);
  }
  const double scale = 1 / total;
  double mean = 0;
  double square_mean = 0;
  for (double overlap = 0; double& weight : weights) {
    weight *= scale;
    mean += overlap * weight;
    square_mean += overlap * overlap * weight;
    ++overlap;
  }
  mean_ += mean;
  variance_ += square_mean - mean * mean;
}

/// Adds only positive terms, so both tails keep their relative precision.
void ExactOverlapTest::convolve_stratum() {
  std::swap(sum_probabilities_, previous_probabilities_);
  const std::size_t size = previous_probabilities_.size();
  const double* const previous = previous_probabilities_.data();
  double* const next = sum_probabilities_.data();
  for (std::size_t sum = 0; sum < size; ++sum) next[sum] = stratum_probabilities_.front() * previous[sum];
  double exceeding_sums = 0;  // The probability of the sums that exceed the observed one after adding `overlap`.
  for (std::size_t overlap = 1; overlap < stratum_probabilities_.size(); ++overlap) {
    const double probability = stratum_probabilities_[overlap];
    if (overlap <= size) exceeding_sums += previous[size - overlap];
    exceedance_probability_ += probability * exceeding_sums;
    for (std::size_t sum = overlap; sum < size; ++sum) next[sum] += probability * previous[sum - overlap];
  }
}

void ExactOverlapTest::convolve_bernoulli(double probability) {
  const double complement = 1 - probability;
  mean_ += probability;
  variance_ += probability * complement;
  double previous = 0;
  for (double& value : sum_probabilities_) value = probability * std::exchange(previous, value) + complement * value;
  exceedance_probability_ += probability * previous;
}

OverlapTestResult ExactOverlapTest::compute_result(std::span<const StratumMargins> strata, std::uint32_t observed,
                                                   double tolerance) {
  std::uint32_t min_overlap = 0;
  for (const StratumMargins& margins : strata) min_overlap += get_min_overlap(margins);
  sum_probabilities_.assign(observed - min_overlap + 1, 0);
  sum_probabilities_.front() = 1;
  previous_probabilities_.resize(sum_probabilities_.size());
  exceedance_probability_ = mean_ = variance_ = 0;
  for (const StratumMargins& margins : strata) {
    const auto [smaller_count, larger_count] = std::minmax(margins.first_count, margins.second_count);
    if (smaller_count == 0 || larger_count == margins.patient_count) continue;
    if (smaller_count == 1) {
      const double weight = margins.odds_ratio * larger_count;
      convolve_bernoulli(weight / (weight + (margins.patient_count - larger_count)));
    } else {
      compute_stratum_probabilities(margins, tolerance);
      convolve_stratum();
    }
  }
  const double lower_tail = std::accumulate(sum_probabilities_.begin(), sum_probabilities_.end(), 0.0);
  const double upper_tail = sum_probabilities_.back() + exceedance_probability_;
  const double expected = min_overlap + mean_;
  return {expected, variance_ > 0 ? (observed - expected) / std::sqrt(variance_) : 0,
          std::clamp(2 * std::min(lower_tail, upper_tail), std::numeric_limits<double>::min(), 1.0)};
}

OverlapTestResult ExactOverlapTest::test_overlap(std::span<const StratumMargins> strata, std::uint32_t observed) {
  constexpr double tolerance = 1e-18;
  constexpr double min_precise_upper_p = 1e-8;
  const OverlapTestResult result = compute_result(strata, observed, tolerance);
  return result.z > 0 && result.p < min_precise_upper_p
             ? compute_result(strata, observed, std::numeric_limits<double>::min())
             : result;
}

}  // namespace driversweep::analysis
