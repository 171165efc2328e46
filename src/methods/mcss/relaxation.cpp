#include "methods/mcss/relaxation.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace driversweep::methods::mcss {
namespace {

constexpr int max_iteration_count = 21;
constexpr double convergence_tolerance = 0.001;
constexpr double min_selected_value = 0.001;
constexpr double ridge_weight = 0.001;

struct Coefficient {
  std::uint32_t candidate;
  double value = 0;           ///< b_g.
  double previous_value = 0;  ///< At the start of the outer iteration.
  double slope = 0;           ///< z_g, the gradient of the linearized part of the objective.
};

/// Runs one projected subgradient step, and returns the largest change. `sums` is a buffer for Ab.
double run_step(const exclusive_sets::SampleSets& samples, std::span<Coefficient> coefficients, double step_length,
                std::vector<double>& sums) {
  double total = 0;
  for (const Coefficient& coefficient : coefficients) total += coefficient.value;
  // If Σb <= 1, no entry of Ab exceeds 1.
  exclusive_sets::SampleMask saturated(samples.get_word_count());
  if (total > 1) {
    for (const Coefficient& coefficient : coefficients)
      if (coefficient.value > 0)
        for (const SampleId sample : samples.get_samples(coefficient.candidate)) {
          const std::size_t index = to_index(sample);
          sums[index] += coefficient.value;
          if (sums[index] > 1) saturated[index / 64] |= std::uint64_t{1} << (index % 64);
        }
    for (const Coefficient& coefficient : coefficients)
      if (coefficient.value > 0)
        for (const SampleId sample : samples.get_samples(coefficient.candidate)) sums[to_index(sample)] = 0;
  }
  double max_change = 0;
  for (Coefficient& coefficient : coefficients) {
    const double gradient = coefficient.slope + 2 * samples.count_overlap(coefficient.candidate, saturated) +
                            2 * ridge_weight * coefficient.value;
    const double value = std::max(0.0, coefficient.value - step_length * gradient);
    max_change = std::max(max_change, std::abs(value - coefficient.value));
    coefficient.value = value;
  }
  return max_change;
}

}  // namespace

exclusive_sets::CandidateSet minimize_relaxation(const exclusive_sets::SampleSets& samples,
                                                 std::span<const std::uint32_t> candidates,
                                                 std::span<const std::uint32_t> start, const Options& options) {
  const auto sample_count = static_cast<double>(samples.get_sample_count());
  const double penalty = sample_count * options.lambda / options.tau;
  // At b_g = 0 the gradient is at least `penalty` - |S_g|, so all other coefficients stay 0.
  std::vector<Coefficient> coefficients;
  for (const std::uint32_t candidate : start) coefficients.push_back({candidate, 1});
  for (const std::uint32_t candidate : candidates) {
    if (samples.get_frequency(candidate) <= penalty) break;
    if (!std::ranges::contains(start, candidate)) coefficients.push_back({candidate});
  }
  std::ranges::sort(coefficients, {}, &Coefficient::candidate);

  const double initial_step_length = 1 / (2 * std::sqrt(sample_count * static_cast<double>(candidates.size())));
  std::vector<double> sums(samples.get_sample_count());
  for (int outer_iteration = 0; outer_iteration < max_iteration_count; ++outer_iteration) {
    for (Coefficient& coefficient : coefficients) {
      coefficient.previous_value = coefficient.value;
      coefficient.slope = samples.get_frequency(coefficient.candidate) * (coefficient.value <= 1 ? -1 : -2) +
                          (coefficient.value <= options.tau ? penalty : 0);
    }
    for (int step = 0; step < max_iteration_count; ++step)
      if (run_step(samples, coefficients, initial_step_length / (1 + step), sums) <= convergence_tolerance) break;
    double total_change = 0;
    for (const Coefficient& coefficient : coefficients)
      total_change += std::abs(coefficient.value - coefficient.previous_value);
    if (total_change <= convergence_tolerance) break;
  }
  exclusive_sets::CandidateSet members;
  for (const Coefficient& coefficient : coefficients)
    if (coefficient.value > min_selected_value) members.push_back(coefficient.candidate);
  return members;
}

}  // namespace driversweep::methods::mcss
