#include "analysis/scores/hypothesis_tests.hpp"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>
#include <limits>
#include <numbers>

namespace driversweep::analysis {
namespace {

/// q_(i) = min over j >= i of scale(p_(j), j), capped at `max_p`, the representation of p = 1.
std::vector<double> apply_step_up(std::span<const double> p, double max_p, const auto& scale) {
  struct Test {
    double p;
    std::size_t index;
  };
  std::vector<Test> sorted_tests;
  sorted_tests.reserve(p.size());
  for (std::size_t index = 0; index < p.size(); ++index)
    if (p[index] < max_p) sorted_tests.push_back({p[index], index});
  boost::sort::pdqsort_branchless(sorted_tests.begin(), sorted_tests.end(),
                                  [](const Test& a, const Test& b) { return a.p < b.p; });

  std::vector<double> q(p.size(), max_p);
  double min_q = max_p;
  for (std::size_t rank = sorted_tests.size(); rank > 0; --rank) {
    const Test& test = sorted_tests[rank - 1];
    if (test.p < min_q) min_q = std::min(min_q, scale(test.p, static_cast<double>(rank)));
    q[test.index] = min_q;
  }
  return q;
}

}  // namespace

Hypergeometric::Hypergeometric(std::size_t max_population_size) : log_factorial_(max_population_size + 1) {
  for (std::size_t n = 2; n <= max_population_size; ++n) log_factorial_[n] = std::lgamma(static_cast<double>(n + 1));
}

double Hypergeometric::compute_log_binomial(std::size_t n, std::size_t k) const {
  return log_factorial_[n] - log_factorial_[k] - log_factorial_[n - k];
}

/// The log of the upper tail from `hit_count`, which must exceed the mean so that the terms decrease.
double Hypergeometric::compute_log_upper_tail(std::size_t hit_count, const HypergeometricParameters& parameters) const {
  const std::size_t unmarked_count = parameters.population_size - parameters.marked_count;
  const std::size_t miss_count = parameters.draw_count - hit_count;
  // The four cells of the 2 x 2 table. Each further hit moves one item from both off-diagonal cells.
  auto marked_drawn = static_cast<double>(hit_count);
  auto marked_undrawn = static_cast<double>(parameters.marked_count - hit_count);
  auto unmarked_drawn = static_cast<double>(miss_count);
  auto unmarked_undrawn = static_cast<double>(unmarked_count - miss_count);
  double sum = 1;
  for (double term = 1; term > std::numeric_limits<double>::epsilon();) {
    term *= marked_undrawn-- * unmarked_drawn-- / (++marked_drawn * ++unmarked_undrawn);
    sum += term;
  }
  return compute_log_binomial(parameters.marked_count, hit_count) + compute_log_binomial(unmarked_count, miss_count) -
         compute_log_binomial(parameters.population_size, parameters.draw_count) + std::log(sum);
}

double Hypergeometric::compute_log_p(std::size_t hit_count, const HypergeometricParameters& parameters) const {
  const std::size_t unmarked_count = parameters.population_size - parameters.marked_count;
  if (hit_count == 0 || parameters.draw_count - hit_count == unmarked_count) return 0;
  if (hit_count * parameters.population_size > parameters.marked_count * parameters.draw_count)
    return compute_log_upper_tail(hit_count, parameters);
  // Use the complement: the corresponding number of unmarked draws is above its mean.
  return std::log1p(-std::exp(compute_log_upper_tail(
      parameters.draw_count - hit_count + 1, {parameters.population_size, unmarked_count, parameters.draw_count})));
}

double compute_mantel_haenszel_p(double excess, double variance, double third_moment) {
  constexpr double min_skewness = 1e-6;  // Below this, rounding error exceeds the correction.
  if (variance <= 0) return 1;
  const double corrected_excess = std::abs(excess) < 0.5 ? excess : excess - std::copysign(0.5, excess);
  const double deviation = std::sqrt(variance);
  const double skewness = third_moment / (variance * deviation);
  double z = corrected_excess / deviation;
  if (z > 1 && skewness > min_skewness)
    z = std::min(z, 6 / skewness * (std::cbrt(1 + skewness * z / 2) - 1) + skewness / 6);
  return std::erfc(z / std::numbers::sqrt2) / 2;
}

std::vector<double> compute_q_values(std::span<const double> p, std::size_t test_count) {
  const auto count = static_cast<double>(test_count);
  return apply_step_up(p, 1, [count](double value, double rank) { return value * (count / rank); });
}

std::vector<double> compute_log_q_values(std::span<const double> log_p) {
  const auto count = static_cast<double>(log_p.size());
  return apply_step_up(log_p, 0, [count](double value, double rank) { return value + std::log(count / rank); });
}

}  // namespace driversweep::analysis
