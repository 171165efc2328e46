#include "analysis/groups/exact_odds_ratio.hpp"

#include <algorithm>
#include <boost/math/tools/toms748_solve.hpp>
#include <cmath>
#include <cstddef>
#include <functional>
#include <limits>
#include <numeric>
#include <ranges>
#include <utility>
#include <vector>

namespace driversweep::analysis {
namespace {

/// The positive root of the increasing `function`. The search starts at 1, and moves by factors of `step_factor`.
double find_increasing_root(const auto& function, double step_factor) {
  constexpr unsigned precision_bits = 32;
  std::uintmax_t max_iteration_count = 200;
  const auto [low, high] = boost::math::tools::bracket_and_solve_root(
      function, 1.0, step_factor, true, boost::math::tools::eps_tolerance<double>{precision_bits}, max_iteration_count);
  return std::midpoint(low, high);
}

/// The noncentral hypergeometric distribution of one stratum's `altered_group_count`, counted from its minimum.
class StratumDistribution {
 public:
  explicit StratumDistribution(const StratumCounts& stratum) {
    const std::uint32_t rest_count = stratum.patient_count - stratum.group_count;
    const std::uint32_t min_count = stratum.altered_count - std::min(stratum.altered_count, rest_count);
    observed_count_ = stratum.altered_group_count - min_count;
    for (std::uint32_t count = min_count; count < std::min(stratum.altered_count, stratum.group_count); ++count)
      null_steps_.push_back(static_cast<double>(stratum.group_count - count) * (stratum.altered_count - count) /
                            ((count + 1.0) * (count + 1.0 + rest_count - stratum.altered_count)));
  }

  [[nodiscard]] std::size_t get_observed_count() const { return observed_count_; }
  [[nodiscard]] std::size_t get_max_count() const { return null_steps_.size(); }

  /// Sets `probabilities` to the distribution at `odds_ratio`, and returns its mode.
  std::size_t compute_probabilities(double odds_ratio, std::vector<double>& probabilities) const {
    const auto mode = static_cast<std::size_t>(
        std::ranges::partition_point(null_steps_, [&](double step) { return step * odds_ratio > 1; }) -
        null_steps_.begin());
    probabilities.resize(null_steps_.size() + 1);
    probabilities[mode] = 1;
    for (std::size_t count = mode; count < null_steps_.size(); ++count)
      probabilities[count + 1] = probabilities[count] * (null_steps_[count] * odds_ratio);
    for (std::size_t count = mode; count > 0; --count)
      probabilities[count - 1] = probabilities[count] / (null_steps_[count - 1] * odds_ratio);
    const double scale = 1 / std::ranges::fold_left(probabilities, 0.0, std::plus{});
    for (double& probability : probabilities) probability *= scale;
    return mode;
  }

  /// The log of the probability of the observed count at `odds_ratio`, which does not underflow.
  [[nodiscard]] double compute_log_likelihood(double odds_ratio, std::vector<double>& buffer) const {
    const std::size_t mode = compute_probabilities(odds_ratio, buffer);
    double log_ratio = 0;
    for (std::size_t count = std::min(mode, observed_count_); count < std::max(mode, observed_count_); ++count)
      log_ratio += std::log(null_steps_[count] * odds_ratio);
    return std::log(buffer[mode]) + (observed_count_ > mode ? log_ratio : -log_ratio);
  }

 private:
  std::size_t observed_count_ = 0;
  std::vector<double> null_steps_;  ///< P(count + 1) / P(count) at an odds ratio of 1; decreasing.
};

/// The odds ratio at which the counts of `strata` have the expected sum `total_count`.
double solve_expected_count(std::span<const StratumDistribution> strata, double total_count) {
  std::vector<double> probabilities;
  const auto compute_excess = [&](double odds_ratio) {
    double mean = 0;
    for (const StratumDistribution& stratum : strata) {
      stratum.compute_probabilities(odds_ratio, probabilities);
      for (const auto [count, probability] : std::views::enumerate(probabilities))
        mean += static_cast<double>(count) * probability;
    }
    return mean - total_count;
  };
  return find_increasing_root(compute_excess, 2);
}

/// The distribution of the sum of the strata's counts. It is held at a reference odds ratio at which the observed sum
/// is central, so that no relevant term underflows however small p is.
class SumDistribution {
 public:
  SumDistribution(std::span<const StratumDistribution> strata, double reference_ratio) {
    std::vector<double> buffer;
    std::ptrdiff_t observed_index = 0;
    for (const StratumDistribution& stratum : strata) {
      log_null_probability_ +=
          stratum.compute_log_likelihood(1, buffer) - stratum.compute_log_likelihood(reference_ratio, buffer);
      stratum.compute_probabilities(reference_ratio, buffer);
      observed_index += static_cast<std::ptrdiff_t>(stratum.get_observed_count()) - convolve(buffer);
    }
    observed_index_ = static_cast<std::size_t>(observed_index);
    log_null_probability_ += std::log(probabilities_.at(observed_index_));
  }

  /// The log of the probability of the observed sum at an odds ratio of 1.
  [[nodiscard]] double get_log_null_probability() const { return log_null_probability_; }

  /// P(sum > observed) / P(sum = observed) at `factor` times the reference odds ratio.
  [[nodiscard]] double compute_upper_tail(double factor) const {
    return sum_tail(probabilities_ | std::views::drop(observed_index_ + 1) | std::views::reverse, factor);
  }
  /// P(sum < observed) / P(sum = observed) at `factor` times the reference odds ratio.
  [[nodiscard]] double compute_lower_tail(double factor) const {
    return sum_tail(probabilities_ | std::views::take(observed_index_), 1 / factor);
  }

  /// A factor on the odds ratio that moves the mean by about one standard deviation, so that no power of it overflows.
  [[nodiscard]] double get_step_factor() const { return 1 + 40 / static_cast<double>(probabilities_.size()); }

 private:
  /// Horner's rule; `tail` is ordered from the farthest count to the nearest.
  [[nodiscard]] double sum_tail(auto tail, double factor) const {
    return std::ranges::fold_left(tail, 0.0, [&](double sum, double term) { return (sum + term) * factor; }) /
           probabilities_[observed_index_];
  }

  /// Returns the number of negligible leading terms that it removed.
  std::ptrdiff_t convolve(std::span<const double> terms) {
    constexpr double min_probability = 1e-100;
    products_.assign(probabilities_.size() + terms.size() - 1, 0);
    for (std::size_t offset = 0; offset < terms.size(); ++offset)
      if (terms[offset] > min_probability)
        for (std::size_t index = 0; index < probabilities_.size(); ++index)
          products_[offset + index] += terms[offset] * probabilities_[index];
    const auto is_relevant = [](double probability) { return probability > min_probability; };
    const auto first = std::ranges::find_if(products_, is_relevant);
    probabilities_.assign(first, std::ranges::find_last_if(products_, is_relevant).begin() + 1);
    return first - products_.begin();
  }

  std::vector<double> probabilities_{1};
  std::vector<double> products_;
  std::size_t observed_index_ = 0;
  double log_null_probability_ = 0;
};

}  // namespace

double OddsRatioTest::get_p() const { return std::min(1.0, 2 * std::min(p_greater, p_less)); }

OddsRatioTest OddsRatioTest::get_inverse() const {
  return {1 / odds_ratio, 1 / upper_limit, 1 / lower_limit, p_less, p_greater};
}

OddsRatioTest test_common_odds_ratio(std::span<const StratumCounts> strata) {
  std::vector<StratumDistribution> distributions;
  double observed_count = 0;
  double max_count = 0;
  for (const StratumCounts& stratum : strata) {
    StratumDistribution distribution{stratum};
    if (distribution.get_max_count() == 0) continue;
    observed_count += static_cast<double>(distribution.get_observed_count());
    max_count += static_cast<double>(distribution.get_max_count());
    distributions.push_back(std::move(distribution));
  }
  if (distributions.empty()) return {};

  const double reference_ratio = solve_expected_count(distributions, std::clamp(observed_count, 0.5, max_count - 0.5));
  const SumDistribution sum{distributions, reference_ratio};

  // The tail on the side of the estimate is summed, and the other is its complement.
  const bool is_enriched = reference_ratio >= 1;
  const double tail =
      is_enriched ? sum.compute_upper_tail(1 / reference_ratio) : sum.compute_lower_tail(1 / reference_ratio);
  const double near_p = std::min(1.0, std::exp(sum.get_log_null_probability() + std::log1p(tail)));
  const double far_p = std::min(1.0, 1 - near_p + std::exp(sum.get_log_null_probability()));

  constexpr double infinity = std::numeric_limits<double>::infinity();
  constexpr double tail_odds = 0.025 / 0.975;
  OddsRatioTest test{reference_ratio, 0, infinity, is_enriched ? near_p : far_p, is_enriched ? far_p : near_p};
  const auto solve_limit = [&](const auto& function) {
    return reference_ratio * find_increasing_root(function, sum.get_step_factor());
  };
  if (observed_count == 0)
    test.odds_ratio = 0;
  else
    test.lower_limit = solve_limit([&](double factor) {
      return std::log((1 + sum.compute_upper_tail(factor)) / (tail_odds * sum.compute_lower_tail(factor)));
    });
  if (observed_count == max_count)
    test.odds_ratio = infinity;
  else
    test.upper_limit = solve_limit([&](double factor) {
      return std::log(tail_odds * sum.compute_upper_tail(factor) / (1 + sum.compute_lower_tail(factor)));
    });
  return test;
}

OddsRatioTest combine_conservatively(const OddsRatioTest& a, const OddsRatioTest& b) {
  if (std::isnan(a.odds_ratio) || std::isnan(b.odds_ratio)) return {};
  return {std::abs(std::log(b.odds_ratio)) < std::abs(std::log(a.odds_ratio)) ? b.odds_ratio : a.odds_ratio,
          std::min(a.lower_limit, b.lower_limit), std::max(a.upper_limit, b.upper_limit),
          std::max(a.p_greater, b.p_greater), std::max(a.p_less, b.p_less)};
}

}  // namespace driversweep::analysis
