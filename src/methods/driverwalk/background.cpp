#include "methods/driverwalk/background.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <tuple>

#include "methods/driverwalk/likelihood_fit.hpp"

namespace driversweep::methods::driverwalk {
namespace {

/// The weight of a neighbouring gene decays exponentially with its distance in bases, at this scale.
constexpr double regional_scale = 5e5;
constexpr std::size_t max_neighbour_offset = 9;

/// The coefficients are those of log(mean) = b0 + b1 · log_length + b2 · log_regional_rate, and log(shape).
struct Observation {
  std::size_t count = 0;
  double log_length = 0;
  double log_regional_rate = 0;
  bool is_outlier = false;

  [[nodiscard]] double compute_log_mean(const Coefficients& coefficients) const {
    return coefficients[0] + coefficients[1] * log_length + coefficients[2] * log_regional_rate;
  }
};

/// Genes without a mutation are absent from the input, so the likelihood is conditional on a count above 0.
LogLikelihood compute_log_likelihood(std::span<const Observation> observations, const Coefficients& coefficients) {
  const double shape = std::exp(coefficients[3]);
  // log Γ(shape + count) − log Γ(shape) and its derivative, tabulated by count.
  std::vector<double> log_gammas{0};
  std::vector<double> digammas{0};
  LogLikelihood result;
  for (const Observation& observation : observations) {
    if (observation.count == 0 || observation.is_outlier) continue;
    while (log_gammas.size() <= observation.count) {
      const double factor = shape + static_cast<double>(log_gammas.size() - 1);
      log_gammas.push_back(log_gammas.back() + std::log(factor));
      digammas.push_back(digammas.back() + 1 / factor);
    }
    const auto count = static_cast<double>(observation.count);
    const double log_mean = observation.compute_log_mean(coefficients);
    const double mean = std::exp(log_mean);
    const double total = shape + mean;
    const double log_fraction = std::log(shape / total);
    const double zero_probability = std::exp(shape * log_fraction);
    const double zero_odds = zero_probability / (1 - zero_probability);
    const double value = log_gammas[observation.count] + (shape + count) * log_fraction +
                         count * (log_mean - coefficients[3]) - std::log(1 - zero_probability);
    const double mean_score = shape * (count - mean - zero_odds * mean) / total;
    const double shape_score = shape * (digammas[observation.count] + (1 + zero_odds) * log_fraction +
                                        (mean - count + zero_odds * mean) / total);
    // A mean that underflows gives the value +∞, which must not be accepted as an improvement.
    if (!std::isfinite(value)) return {.value = -HUGE_VAL};
    result.add_gene(value, {mean_score, mean_score * observation.log_length, mean_score * observation.log_regional_rate,
                            shape_score});
  }
  return result;
}

/// Sets each gene's log ratio of observed to expected sites in its neighbours, shrunk towards 0.
void compute_regional_rates(const SiteTable& table, const Coefficients& coefficients,
                            std::span<Observation> observations) {
  struct Locus {
    std::uint16_t chromosome;
    std::uint32_t position;
    std::size_t index;
    double observed;
    double expected;
  };
  const double shape = std::exp(coefficients[3]);
  std::vector<Locus> loci;
  for (const auto& [index, gene] : std::views::enumerate(table.genes)) {
    if (gene.position == 0) continue;
    const Observation& observation = observations[index];
    const double mean = std::exp(observation.compute_log_mean(coefficients));
    // The inverse of the variance-to-mean ratio, so that one long gene does not dominate a region.
    const double weight = observation.is_outlier ? 0 : shape / (shape + mean);
    loci.push_back({gene.chromosome, gene.position, static_cast<std::size_t>(index),
                    weight * static_cast<double>(observation.count),
                    weight * mean / (1 - std::pow(shape / (shape + mean), shape))});
  }
  std::ranges::sort(loci, {},
                    [](const Locus& locus) { return std::tuple{locus.chromosome, locus.position, locus.index}; });
  std::vector<double> observed(loci.size(), shape);
  std::vector<double> expected(loci.size(), shape);
  for (std::size_t first = 0; first < loci.size(); ++first) {
    for (std::size_t second = first + 1; second < loci.size() && second <= first + max_neighbour_offset; ++second) {
      if (loci[second].chromosome != loci[first].chromosome) break;
      const double weight = std::exp((loci[second].position - loci[first].position) / -regional_scale);
      observed[first] += weight * loci[second].observed;
      expected[first] += weight * loci[second].expected;
      observed[second] += weight * loci[first].observed;
      expected[second] += weight * loci[first].expected;
    }
    observations[loci[first].index].log_regional_rate = std::log(observed[first] / expected[first]);
  }
}

}  // namespace

Background fit_background(const SiteTable& table) {
  std::vector<Observation> observations;
  double count_sum = 1;
  for (const MutatedGene& gene : table.genes) {
    const double count = sum_substitutions(gene.site_counts);
    observations.push_back(
        {static_cast<std::size_t>(count), std::log(get_protein_length(gene) / median_protein_length)});
    count_sum += count;
  }
  const CoefficientPrior prior{.mean = {std::log(count_sum / static_cast<double>(observations.size() + 1)), 1, 1, 1.5},
                               .precision = {0.1, 1, 1, 1}};
  const auto compute = [&](const Coefficients& point) { return compute_log_likelihood(observations, point); };

  Coefficients coefficients = fit_coefficients(compute, prior, prior.mean);
  for (auto&& [observation, gene] : std::views::zip(observations, table.genes)) {
    const auto count = static_cast<double>(observation.count);
    observation.is_outlier = count >= 3 * std::exp(observation.compute_log_mean(coefficients)) + 5 ||
                             gene.site_counts[to_index(Consequence::nonsense)] >= 0.2 * count + 3;
  }
  compute_regional_rates(table, coefficients, observations);
  coefficients = fit_coefficients(compute, prior, coefficients);

  Background background;
  background.shape = std::exp(coefficients[3]);
  ConsequenceValues totals;
  totals.fill(0.5);
  double mean_sum = 0.5;
  for (const auto& [observation, gene] : std::views::zip(observations, table.genes)) {
    background.means.push_back(std::exp(observation.compute_log_mean(coefficients)));
    background.is_outlier.push_back(observation.is_outlier);
    if (observation.is_outlier) continue;
    mean_sum += background.means.back();
    for (auto&& [total, count] : std::views::zip(totals, gene.site_counts)) total += count;
  }
  for (std::size_t index = 0; index < consequence_count; ++index)
    background.ratios[index] =
        totals[index] / (is_indel(static_cast<Consequence>(index)) ? mean_sum : sum_substitutions(totals));
  return background;
}

}  // namespace driversweep::methods::driverwalk
