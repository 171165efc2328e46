#include "methods/driverwalk/recurrence.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace driversweep::methods::driverwalk {
namespace {

/// The tail is cut off exponentially at these fractions of the cohort: an error rarely recurs in more patients.
constexpr double substitution_cutoff = 0.01;
constexpr double indel_cutoff = 0.1;
/// The fraction of an artefact-prone gene's sites that recur.
constexpr double artefact_recurrence = 0.35;
constexpr int em_iteration_count = 10;
/// Keeps the ratios finite where the probabilities underflow.
constexpr double min_probability = 1e-100;

/// The heavy tail at m ≥ 2: a Yule distribution of m − 1, which decays as m⁻³ for indels and as m⁻⁴ for substitutions.
double compute_tail_probability(const Site& site, std::size_t cohort_size) {
  const double m = site.patient_count;
  const double cutoff = is_indel(site.consequence) ? indel_cutoff : substitution_cutoff;
  const double yule = (is_indel(site.consequence) ? 4 : 18 / (m + 2)) / ((m - 1) * m * (m + 1));
  return yule * std::exp(-(m - 2) / (3 + cutoff * static_cast<double>(cohort_size)));
}

double compute_geometric_probability(std::uint32_t patient_count, double mean_excess) {
  const double probability = 1 / (1 + mean_excess);
  return patient_count == 1 ? probability : probability * std::pow(1 - probability, patient_count - 1);
}

struct NeutralRecurrence {
  double density_factor = 1;  ///< The mean of m − 1, per site of the same consequence per codon.
  double substitution_tail = 1e-3;
  double indel_tail = 0;
};

/// The expected number of sites per codon of the same consequence, for each site.
std::vector<double> compute_densities(const SiteTable& table, const Background& background) {
  std::vector<double> densities;
  densities.reserve(table.sites.size());
  for (const auto& [gene, mean] : std::views::zip(table.genes, background.means)) {
    const double rate = mean * (sum_substitutions(gene.site_counts) + background.shape) / (mean + background.shape);
    for (const Site& site : table.get_sites(gene))
      densities.push_back(rate / get_protein_length(gene) * background.ratios[to_index(site.consequence)]);
  }
  return densities;
}

/// Expectation maximization over the genes that are not outliers. Only recurrent sites can belong to the tail.
NeutralRecurrence fit_neutral_recurrence(const SiteTable& table, const Background& background,
                                         std::span<const double> densities) {
  std::vector<std::size_t> recurrent_indices;
  double density_sum = 0;
  double substitution_count = 0;
  double indel_count = 0;
  double recurrent_indel_count = 0;
  for (const auto& [gene, is_outlier] : std::views::zip(table.genes, background.is_outlier)) {
    if (is_outlier) continue;
    for (std::size_t index = gene.first_site; index < gene.end_site; ++index) {
      const Site& site = table.sites[index];
      if (!site.has_location) continue;
      if (is_indel(site.consequence)) {
        ++indel_count;
        if (site.patient_count > 1) ++recurrent_indel_count;
      } else {
        ++substitution_count;
        density_sum += densities[index];
        if (site.patient_count > 1) recurrent_indices.push_back(index);
      }
    }
  }
  // The constants added to each ratio are pseudocounts, which matter only in small cohorts.
  NeutralRecurrence model{.indel_tail = (recurrent_indel_count + 1) / (indel_count + 50)};
  for (int iteration = 0; iteration < em_iteration_count; ++iteration) {
    double tail_count = 0;
    double excess_count = 0;
    for (const std::size_t index : recurrent_indices) {
      const Site& site = table.sites[index];
      const double tail =
          std::max(min_probability, model.substitution_tail * compute_tail_probability(site, table.patient_count));
      const double body = (1 - model.substitution_tail) *
                          compute_geometric_probability(site.patient_count, model.density_factor * densities[index]);
      tail_count += tail / (tail + body);
      excess_count += body / (tail + body) * (site.patient_count - 1);
    }
    model.substitution_tail = (tail_count + 1) / (substitution_count + 1000);
    model.density_factor = (excess_count + 2) / (density_sum + 1);
  }
  return model;
}

}  // namespace

std::vector<RecurrenceRatios> compute_recurrence_ratios(const SiteTable& table, const Background& background) {
  const std::vector<double> densities = compute_densities(table, background);
  const NeutralRecurrence model = fit_neutral_recurrence(table, background, densities);
  std::vector<RecurrenceRatios> ratios(table.sites.size());
  for (auto&& [ratio, site, density] : std::views::zip(ratios, table.sites, densities)) {
    if (!site.has_location) continue;
    const double m = site.patient_count;
    const double tail = m > 1 ? compute_tail_probability(site, table.patient_count) : 0;
    const double tail_weight = is_indel(site.consequence) ? model.indel_tail : model.substitution_tail;
    const double mean_excess = is_indel(site.consequence) ? 0 : model.density_factor * density;
    const double neutral =
        std::max(min_probability, (1 - tail_weight) * compute_geometric_probability(site.patient_count, mean_excess) +
                                      tail_weight * tail);
    ratio = {1 / (m * (m + 1) * neutral), (m > 1 ? artefact_recurrence * tail : 1 - artefact_recurrence) / neutral};
  }
  return ratios;
}

}  // namespace driversweep::methods::driverwalk
