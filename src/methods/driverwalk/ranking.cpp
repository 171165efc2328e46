#include "methods/driverwalk/ranking.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <queue>
#include <ranges>

#include "diffusion/diffusion.hpp"
#include "methods/driverwalk/likelihood_fit.hpp"
#include "methods/driverwalk/log_odds.hpp"

namespace driversweep::methods::driverwalk {
namespace {

/// The log odds that a mutated gene is a driver, before the fit.
constexpr double initial_log_odds = -5;
/// No gene is called for its interactions alone, however many it has.
constexpr double max_prior_log_odds = -1.5;
/// The prior stops growing with length at about 1,500 codons.
constexpr double max_log_length = 1.2;

/// For each gene: 1, log degree, log heat and log length, the last three centred on the mutated genes.
std::vector<Coefficients> make_covariates(const Evidence& evidence, std::span<const NetworkFeatures* const> networks) {
  std::vector<Coefficients> covariates;
  covariates.reserve(evidence.genes.size());
  Coefficients sum = Coefficients::Zero();
  for (const auto& [index, gene] : std::views::enumerate(evidence.genes)) {
    Coefficients& row = covariates.emplace_back(1, 0, 0, std::min(gene.log_length, max_log_length));
    for (const NetworkFeatures* network : networks)
      row.segment<2>(1) += Eigen::Vector2d{network->log_degrees[index], network->log_heats[index]} / networks.size();
    if (gene.is_mutated()) sum += row;
  }
  if (sum[0] > 0)
    for (Coefficients& row : covariates) row.tail<3>() -= sum.tail<3>() / sum[0];
  return covariates;
}

/// Maximizes Σ log(1 − π_g + π_g B_g) over the mutated genes, where logit(π_g) is linear in the covariates.
Coefficients fit_prior(const Evidence& evidence, std::span<const Coefficients> covariates) {
  // A Bayes factor beyond this bound changes the log likelihood only by a constant.
  constexpr double max_log_bayes_factor = 100;
  std::vector<std::pair<Coefficients, double>> observations;
  for (const auto& [gene, row] : std::views::zip(evidence.genes, covariates))
    if (gene.is_mutated())
      observations.emplace_back(row, std::exp(std::min(gene.log_bayes_factor, max_log_bayes_factor)));
  const auto compute_log_likelihood = [&](const Coefficients& coefficients) {
    LogLikelihood result;
    for (const auto& [row, bayes_factor] : observations) {
      const double prior = to_probability(row.dot(coefficients));
      const double likelihood = 1 - prior + prior * bayes_factor;
      result.add_gene(std::log(likelihood), (prior * bayes_factor / likelihood - prior) * row);
    }
    return result;
  };
  // The means are typical of this same fit on exome cohorts, and stand in for it where a cohort has few drivers.
  const CoefficientPrior prior{.mean = {initial_log_odds, 0.3, 1.3, 0.8}, .precision = {1, 4, 4, 4}};
  return fit_coefficients(compute_log_likelihood, prior, prior.mean);
}

/// Divides each peak's evidence among its genes, in proportion to their probability of being a driver without it.
/// A gene is a driver if its point mutations are selected or if it is the target of a peak.
void add_peaks(std::span<const Peak> peaks, std::span<const double> prior_log_odds, std::span<double> log_odds) {
  const std::vector<double> mutation_log_odds(log_odds.begin(), log_odds.end());
  for (const Peak& peak : peaks) {
    std::vector<double> weights;
    double weight_sum = 0;
    for (const auto [gene, log_weight] : peak.genes) {
      const double driver_log_odds = std::max(prior_log_odds[to_index(gene)], mutation_log_odds[to_index(gene)]);
      weight_sum += weights.emplace_back(std::exp(log_weight) * to_probability(driver_log_odds));
    }
    for (const auto& [member, weight] : std::views::zip(peak.genes, weights)) {
      const double target_log_odds =
          std::log(weight) - add_logs(-peak.log_bayes_factor, std::log(std::max(0.0, weight_sum - weight)));
      // The odds of the union of two independent events are a + b + ab.
      double& value = log_odds[to_index(member.gene)];
      value = add_logs(target_log_odds, value + add_logs(0, target_log_odds));
    }
  }
}

}  // namespace

NetworkFeatures compute_network_features(const Evidence& evidence, const Network& network, double beta) {
  const std::size_t gene_count = evidence.genes.size();
  std::vector<double> sources(gene_count);
  std::vector<double> inverse_degrees(gene_count);
  for (const auto& [index, gene] : std::views::enumerate(evidence.genes)) {
    const auto degree = static_cast<double>(network.get_degree(to_gene_id(index)));
    if (degree > 0) inverse_degrees[index] = 1 / degree;
    if (gene.is_mutated()) sources[index] = degree * to_probability(initial_log_odds + gene.log_bayes_factor);
  }
  std::vector<double> heats = diffusion::Diffusion{network, {}, sources, {.beta = beta}}.diffuse_heat(sources);

  NetworkFeatures features{std::vector<double>(gene_count), std::vector<double>(gene_count)};
  double heat_sum = 0;
  double member_count = 0;
  for (std::size_t index = 0; index < gene_count; ++index) {
    const std::span<const GeneId> neighbours = network.neighbours[to_gene_id(index)];
    if (neighbours.empty()) continue;
    // The heat that stays on its source, or returns to it by repeated two-step walks, is subtracted.
    double return_probability = 0;
    for (const GeneId neighbour : neighbours) return_probability += inverse_degrees[to_index(neighbour)];
    return_probability *= (1 - beta) * (1 - beta) * inverse_degrees[index];
    heats[index] = std::max(0.0, heats[index] - beta * sources[index] / (1 - return_probability));
    heat_sum += heats[index];
    ++member_count;
    features.log_degrees[index] = std::log(1 + static_cast<double>(neighbours.size()));
  }
  for (auto&& [log_heat, heat] : std::views::zip(features.log_heats, heats))
    if (heat > 0) log_heat = std::log(1 + heat * member_count / heat_sum);
  return features;
}

std::vector<RankedGene> rank_genes(const Evidence& evidence, std::span<const NetworkFeatures* const> networks,
                                   RankingDepth depth) {
  const std::vector<Coefficients> covariates = make_covariates(evidence, networks);
  const Coefficients coefficients = fit_prior(evidence, covariates);
  std::vector<double> prior_log_odds;
  std::vector<double> log_odds;
  for (const auto& [gene, row] : std::views::zip(evidence.genes, covariates)) {
    prior_log_odds.push_back(std::min(row.dot(coefficients), max_prior_log_odds));
    log_odds.push_back(gene.is_mutated() ? prior_log_odds.back() + gene.log_bayes_factor : -HUGE_VAL);
  }
  add_peaks(evidence.peaks, prior_log_odds, log_odds);

  std::vector<std::pair<double, std::size_t>> order;
  for (const auto [index, value] : std::views::enumerate(log_odds))
    if (value > -HUGE_VAL) order.emplace_back(-value, index);
  std::priority_queue queue{std::greater{}, std::move(order)};
  std::vector<RankedGene> ranking;
  for (double false_count = 0; !queue.empty(); queue.pop()) {
    const std::size_t index = queue.top().second;
    false_count += to_probability(-log_odds[index]);
    const double q = false_count / static_cast<double>(ranking.size() + 1);
    if (ranking.size() >= depth.k_total && q > depth.fdr) break;
    ranking.push_back(
        {.gene = to_gene_id(index),
         .log_bayes_factor = log_odds[index] - prior_log_odds[index],
         .network_log_odds = prior_log_odds[index] -
                             std::min(coefficients[0] + coefficients[3] * covariates[index][3], max_prior_log_odds),
         .posterior = to_probability(log_odds[index]),
         .q = q});
  }
  return ranking;
}

}  // namespace driversweep::methods::driverwalk
