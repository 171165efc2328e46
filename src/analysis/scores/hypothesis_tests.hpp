#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace driversweep::analysis {

/// `draw_count` items are drawn from `population_size` items, of which `marked_count` are marked.
struct HypergeometricParameters {
  std::size_t population_size = 0;
  std::size_t marked_count = 0;
  std::size_t draw_count = 0;
};

/// The hypergeometric test, which is also Fisher's one-sided test. Libraries return the tail probability, which
/// underflows on a pan-cancer cohort; this class returns its logarithm.
class Hypergeometric {
 public:
  explicit Hypergeometric(std::size_t max_population_size);

  /// ln P(at least `hit_count` of the drawn items are marked). `hit_count` must be in the distribution's support.
  [[nodiscard]] double compute_log_p(std::size_t hit_count, const HypergeometricParameters& parameters) const;

 private:
  [[nodiscard]] double compute_log_binomial(std::size_t n, std::size_t k) const;
  [[nodiscard]] double compute_log_upper_tail(std::size_t hit_count, const HypergeometricParameters& parameters) const;

  std::vector<double> log_factorial_;
};

/// The one-sided Mantel-Haenszel test with R's continuity correction. `excess` is a count minus its expectation; it,
/// `variance` and `third_moment` (central) are summed over the strata. The Wilson-Hilferty transformation corrects for
/// the long upper tail of a small count, which the normal approximation underestimates.
[[nodiscard]] double compute_mantel_haenszel_p(double excess, double variance, double third_moment);

/// Benjamini-Hochberg q-values. `test_count` includes the tests omitted from `p` because their p is 1.
[[nodiscard]] std::vector<double> compute_q_values(std::span<const double> p, std::size_t test_count);

/// As compute_q_values(), with natural logarithms as input and output.
[[nodiscard]] std::vector<double> compute_log_q_values(std::span<const double> log_p);

}  // namespace driversweep::analysis
