#include "analysis/groups/exact_odds_ratio.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "core/random.hpp"
#include "support/catch.hpp"

namespace driversweep::analysis {
namespace {

struct OddsRatioCase {
  std::vector<StratumCounts> strata;
  double odds_ratio, lower_limit, upper_limit, p_greater, p_less, regression_odds_ratio;
};

#include "analysis/groups/r_answers.inc"

long double compute_log_choose(int n, int k) {
  return std::lgamma(n + 1.0L) - std::lgamma(k + 1.0L) - std::lgamma(n - k + 1.0L);
}

struct NaiveSummary {
  double p_greater = 0;
  double p_less = 0;
  double mean_excess = 0;
};

/// Convolves the full distributions of `strata` at `odds_ratio`, in extended precision.
NaiveSummary summarize_naively(const std::vector<StratumCounts>& strata, double odds_ratio) {
  std::vector<long double> weights{1};
  std::size_t observed = 0;
  for (const StratumCounts& stratum : strata) {
    const int group = static_cast<int>(stratum.group_count);
    const int rest = static_cast<int>(stratum.patient_count) - group;
    const int altered = static_cast<int>(stratum.altered_count);
    std::vector<long double> products(weights.size() + stratum.altered_count);
    for (int count = std::max(0, altered - rest); count <= std::min(altered, group); ++count) {
      const long double term = std::exp(compute_log_choose(group, count) + compute_log_choose(rest, altered - count) +
                                        count * std::log(static_cast<long double>(odds_ratio)));
      for (std::size_t index = 0; index < weights.size(); ++index) products[index + count] += term * weights[index];
    }
    weights = products;
    observed += stratum.altered_group_count;
  }
  long double total = 0;
  for (const long double weight : weights) total += weight;
  NaiveSummary summary;
  for (std::size_t count = 0; count < weights.size(); ++count) {
    const auto probability = static_cast<double>(weights[count] / total);
    summary.p_greater += count >= observed ? probability : 0;
    summary.p_less += count <= observed ? probability : 0;
    summary.mean_excess += probability * (static_cast<double>(count) - static_cast<double>(observed));
  }
  return summary;
}

void check_against_enumeration(const std::vector<StratumCounts>& strata) {
  const OddsRatioTest test = test_common_odds_ratio(strata);
  const NaiveSummary null_summary = summarize_naively(strata, 1);
  CHECK(std::log(test.p_greater) == Approx(std::log(null_summary.p_greater)).margin(1e-7));
  CHECK(std::log(test.p_less) == Approx(std::log(null_summary.p_less)).margin(1e-7));
  if (std::isnan(test.odds_ratio)) return;
  if (std::isnormal(test.odds_ratio))
    CHECK(summarize_naively(strata, test.odds_ratio).mean_excess == Approx(0).margin(1e-6));
  if (test.odds_ratio > 0) CHECK(summarize_naively(strata, test.lower_limit).p_greater == Approx(0.025));
  if (std::isfinite(test.odds_ratio)) CHECK(summarize_naively(strata, test.upper_limit).p_less == Approx(0.025));
}

TEST_CASE("The exact test agrees with R's mantelhaen.test, and with glm in large strata") {
  for (const OddsRatioCase& expected : odds_ratio_cases) {
    const OddsRatioTest test = test_common_odds_ratio(expected.strata);
    // R solves for a ratio or its reciprocal, whichever is below 1, to about four decimal places.
    const auto to_share = [](double ratio) { return ratio / (1 + ratio); };
    CHECK(to_share(test.odds_ratio) == Approx(to_share(expected.odds_ratio)).margin(1e-4));
    CHECK(to_share(test.lower_limit) == Approx(to_share(expected.lower_limit)).margin(1e-4));
    CHECK(to_share(test.upper_limit) == Approx(to_share(expected.upper_limit)).margin(1e-4));
    CHECK(test.p_greater / expected.p_greater == Approx(1));
    CHECK(test.p_less / expected.p_less == Approx(1));
    if (expected.strata.front().patient_count > 100)
      CHECK(test.odds_ratio == Approx(expected.regression_odds_ratio).epsilon(0.02));
  }
}

TEST_CASE("The exact test agrees with enumeration on random tables") {
  RandomStream random{1, "tables"};
  for (int trial = 0; trial < 300; ++trial) {
    std::vector<StratumCounts> strata(1 + random.draw_below(6));
    const double group_rate = random.draw_uniform();
    const double rest_rate = random.draw_uniform();
    for (StratumCounts& stratum : strata)
      for (auto count = 1 + random.draw_below(25); count > 0; --count) {
        const bool is_in_group = random.draw_uniform() < 0.4;
        const bool is_altered = random.draw_uniform() < (is_in_group ? group_rate : rest_rate);
        ++stratum.patient_count;
        stratum.group_count += is_in_group ? 1 : 0;
        stratum.altered_count += is_altered ? 1 : 0;
        stratum.altered_group_count += is_in_group && is_altered ? 1 : 0;
      }
    check_against_enumeration(strata);
  }
}

TEST_CASE("The exact test keeps its precision at extreme tables") {
  check_against_enumeration({{1000, 500, 500, 480}});
  check_against_enumeration({{400, 200, 200, 200}, {300, 100, 100, 100}});
  check_against_enumeration({{600, 300, 300, 2}, {600, 300, 100, 95}});
  check_against_enumeration({{3000, 1, 1, 1}});

  const OddsRatioTest huge = test_common_odds_ratio({{{100'000, 50'000, 50'000, 40'000}}});
  CHECK(huge.get_p() == 0);
  CHECK(huge.odds_ratio == Approx(16).epsilon(1e-3));
  const double half_width = 1.96 * std::sqrt(2 / 40'000.0 + 2 / 10'000.0);
  CHECK(std::log(huge.upper_limit / huge.lower_limit) == Approx(2 * half_width).epsilon(0.01));
  const OddsRatioTest separated = test_common_odds_ratio({{{100'000, 50'000, 50'000, 50'000}}});
  CHECK(separated.odds_ratio == std::numeric_limits<double>::infinity());
  CHECK(separated.lower_limit > 1e7);
}

TEST_CASE("Tables whose margins fix their cells give no estimate") {
  const OddsRatioTest test = test_common_odds_ratio({{{10, 10, 4, 4}, {10, 0, 3, 0}, {6, 3, 6, 3}}});
  CHECK(std::isnan(test.odds_ratio));
  CHECK(test.get_p() == 1);
}

TEST_CASE("Two tests that reject in opposite directions do not reject together") {
  const OddsRatioTest test = test_common_odds_ratio({{{100, 50, 40, 32}}});
  REQUIRE(test.get_p() < 1e-4);
  const OddsRatioTest combined = combine_conservatively(test, test.get_inverse());
  CHECK(combined.get_p() == 1);
  CHECK((combined.lower_limit < 1 && combined.upper_limit > 1));
}

}  // namespace
}  // namespace driversweep::analysis
