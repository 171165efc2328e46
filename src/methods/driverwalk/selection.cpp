#include "methods/driverwalk/selection.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <ranges>

#include "methods/driverwalk/log_odds.hpp"

namespace driversweep::methods::driverwalk {
namespace {

/// Every hypothesis adds sites to the neutral ones. Its likelihood is averaged over six increasing effect sizes.
using EffectArray = Eigen::Array<double, 6, 1>;

/// The prior odds, against a plain neutral gene, of an artefact-prone gene and of a very long gene of unknown length.
constexpr double artefact_odds = 4e-4;
constexpr double long_gene_odds = 1e-3;
/// Replaces `long_gene_odds` for a gene without positions either. Its sites cannot show a lack of recurrence, so an
/// excess with the neutral classes and patients is no evidence of selection.
constexpr double unlocated_long_gene_odds = 1;
/// The model is only approximate, so its log Bayes factors are scaled down, as in a power posterior.
constexpr double likelihood_power = 0.85;

// The C library's scalar functions are twice as fast as Eigen's SSE2 ones.
EffectArray compute_logs(const EffectArray& values) {
  return values.unaryExpr([](double value) { return std::log(value); });
}
EffectArray compute_exponentials(const EffectArray& values) {
  return values.unaryExpr([](double value) { return std::exp(value); });
}

EffectArray raise_to_indel_shape(const EffectArray& values) {
  static_assert(Background::indel_shape == 4);
  return values.square().square();
}

struct DriverType {
  double weight;
  ConsequenceValues fractions;  ///< Of the added sites.
  double hotspot_fraction;
};
constexpr std::array<DriverType, 3> driver_types{{
    {0.4, {0, 0.95, 0, 0, 0.05}, 1},          // Oncogene.
    {0.4, {0, 0.25, 0.48, 0.25, 0.02}, 0.1},  // Tumour suppressor.
    {0.2, {0, 0.68, 0.2, 0.1, 0.02}, 0.3},    // Tumour suppressor that is mostly inactivated by missense mutations.
}};

/// The likelihood of one gene's sites, with its two gamma-distributed rates integrated out.
class GeneLikelihood {
 public:
  GeneLikelihood(const SiteTable& table, const Background& background, std::size_t gene_index)
      : gene_{table.genes[gene_index]},
        sites_{table.get_sites(gene_)},
        background_{background},
        mean_{background.means[gene_index]},
        indel_mean_{mean_ * sum_indels(background.ratios)} {}

  /// The log likelihood of no added sites.
  [[nodiscard]] double compute_neutral() const {
    return -std::log(compute_detection_probability(EffectArray::Zero(), EffectArray::Zero())[0]);
  }

  /// The log of the mean likelihood over `effects`, the expected numbers of added sites. `get_site_ratio(index)` is the
  /// ratio of the probabilities of the patients of SiteTable::sites[index], if it is added and if it is neutral.
  [[nodiscard]] double compute_excess(const EffectArray& effects, const ConsequenceValues& fractions,
                                      const auto& get_site_ratio) const {
    constexpr double rescale_threshold = 1e100;
    ConsequenceValues relative_rates;
    for (std::size_t index = 0; index < consequence_count; ++index)
      relative_rates[index] = fractions[index] / (mean_ * background_.ratios[index]);
    // The likelihood is product × exp(exponent).
    EffectArray exponent = EffectArray::Zero();
    EffectArray product = EffectArray::Ones();
    for (const auto& [offset, site] : std::views::enumerate(sites_)) {
      product *= 1 + effects * (relative_rates[to_index(site.consequence)] * get_site_ratio(gene_.first_site + offset));
      if (product.tail<1>()[0] > rescale_threshold) {
        exponent += compute_logs(product);
        product.setOnes();
      }
    }
    const EffectArray substitutions = effects * sum_substitutions(fractions);
    const EffectArray indels = effects * sum_indels(fractions);
    const double shape = background_.shape;
    const EffectArray indel_factor = 1 + indels / (Background::indel_shape + indel_mean_);
    product /= compute_detection_probability(substitutions - effects * fractions[0], indels) *
               raise_to_indel_shape(indel_factor);
    exponent -= (sum_substitutions(gene_.site_counts) + shape) * compute_logs(1 + substitutions / (shape + mean_));
    if (const double indel_count = sum_indels(gene_.site_counts); indel_count > 0)
      exponent -= indel_count * compute_logs(indel_factor);
    const double maximum = exponent.maxCoeff();
    return maximum + std::log((product * compute_exponentials(exponent - maximum)).mean());
  }

 private:
  /// The probability of at least one non-silent site, given the expected numbers of added non-silent sites.
  [[nodiscard]] EffectArray compute_detection_probability(const EffectArray& substitutions,
                                                          const EffectArray& indels) const {
    const double shape = background_.shape;
    const double non_silent_mean = mean_ * (1 - background_.ratios[to_index(Consequence::silent)]);
    return 1 - compute_exponentials(-shape * compute_logs(1 + (non_silent_mean + substitutions) / shape)) /
                   raise_to_indel_shape(1 + (indel_mean_ + indels) / Background::indel_shape);
  }

  const MutatedGene& gene_;
  std::span<const Site> sites_;
  const Background& background_;
  double mean_;
  double indel_mean_;
};

}  // namespace

std::vector<double> compute_log_bayes_factors(const SiteTable& table, const Background& background,
                                              std::span<const RecurrenceRatios> recurrence) {
  if (table.genes.empty()) return {};
  const EffectArray driver_effects{0.5, 1.25, 3, 8, 20, 50};
  const EffectArray artefact_effects{0.5, 0.75, 1, 1.5, 2.25, 3.5};
  const EffectArray long_gene_effects{1, 2.3, 5.3, 12, 28, 64};
  std::vector<double> means = background.means;
  const auto median = means.begin() + std::ssize(means) / 2;
  std::ranges::nth_element(means, median);
  ConsequenceValues neutral_fractions = background.ratios;
  for (double& fraction : neutral_fractions) fraction /= 1 + sum_indels(background.ratios);

  std::vector<double> log_bayes_factors;
  for (std::size_t gene_index = 0; gene_index < table.genes.size(); ++gene_index) {
    const GeneLikelihood likelihood{table, background, gene_index};
    const double mean = background.means[gene_index];
    // The smallest excess worth detecting grows with the counting noise of the cohort, and with the gene's own rate.
    const double effect_unit = 1.5 * std::sqrt(1 + *median) + 0.25 * mean;

    double selected = -HUGE_VAL;
    for (const DriverType& type : driver_types) {
      const auto get_ratio = [&](std::size_t index) {
        return table.sites[index].burden_ratio * std::lerp(1, recurrence[index].hotspot, type.hotspot_fraction);
      };
      selected = add_logs(selected, std::log(type.weight) + likelihood.compute_excess(effect_unit * driver_effects,
                                                                                      type.fractions, get_ratio));
    }

    const auto get_artefact_ratio = [&](std::size_t index) {
      return table.sites[index].burden_ratio * recurrence[index].artefact;
    };
    double neutral =
        add_logs(likelihood.compute_neutral(),
                 std::log(artefact_odds) +
                     likelihood.compute_excess(effect_unit * artefact_effects, neutral_fractions, get_artefact_ratio));
    if (const MutatedGene& gene = table.genes[gene_index]; gene.protein_length == 0)
      neutral = add_logs(neutral, std::log(gene.position > 0 ? long_gene_odds : unlocated_long_gene_odds) +
                                      likelihood.compute_excess(mean * long_gene_effects, neutral_fractions,
                                                                [](std::size_t) { return 1.0; }));
    log_bayes_factors.push_back(likelihood_power * (selected - neutral));
  }
  return log_bayes_factors;
}

}  // namespace driversweep::methods::driverwalk
