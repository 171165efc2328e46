#include "analysis/significance/margin_model.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>
#include <utility>

#include "driversweep/core/sorted.hpp"

namespace driversweep::analysis {
namespace {

/// Genes, or samples, grouped into classes by alteration count.
struct Margin {
  std::vector<double> counts;  ///< Distinct and ascending, starting at 0.
  std::vector<double> class_sizes;
  std::vector<double> odds;
  std::vector<std::uint32_t> index_by_count;  ///< Index into `counts`.

  explicit Margin(std::span<const std::uint32_t> item_counts) {
    index_by_count.resize(std::ranges::max(item_counts) + 1);
    for (const std::uint32_t count : item_counts) ++index_by_count[count];
    for (std::size_t count = 0; count < index_by_count.size(); ++count) {
      if (count > 0 && index_by_count[count] == 0) continue;
      class_sizes.push_back(std::exchange(index_by_count[count], counts.size()));
      counts.push_back(static_cast<double>(count));
    }
    odds = counts;
  }

  /// One iteration of x = count / (sum over `other` of y / (1 + x y)). Returns the maximum absolute residual.
  double update_odds(const Margin& other) {
    double max_residual = 0;
    for (std::size_t index = 1; index < counts.size(); ++index) {
      double slope = 0;
      for (std::size_t other_index = 1; other_index < other.counts.size(); ++other_index)
        slope += other.class_sizes[other_index] * other.odds[other_index] / (1 + odds[index] * other.odds[other_index]);
      max_residual = std::max(max_residual, std::abs(odds[index] * slope - counts[index]));
      odds[index] = counts[index] / slope;
    }
    return max_residual;
  }
};

}  // namespace

MarginModel::MarginModel(const Cohort& cohort)
    : gene_counts_(cohort.get_gene_count()),
      square_sums_(cohort.get_gene_count()),
      variances_(cohort.get_gene_count()) {
  std::vector<std::int32_t> types = cohort.cancer_type;
  sort_unique(types);
  const std::vector<std::uint32_t> burden = compute_burdens(cohort);
  std::vector<std::size_t> stratum_by_sample(cohort.get_sample_count());
  std::vector<std::vector<std::uint32_t>> sample_counts(types.size());
  for (std::size_t sample = 0; sample < cohort.get_sample_count(); ++sample) {
    stratum_by_sample[sample] = std::ranges::lower_bound(types, cohort.cancer_type[sample]) - types.begin();
    sample_counts[stratum_by_sample[sample]].push_back(burden[sample]);
  }
  std::vector gene_counts(types.size(), std::vector<std::uint32_t>(cohort.get_gene_count()));
  for (std::size_t gene = 0; gene < cohort.get_gene_count(); ++gene)
    for (const SampleId sample : cohort.altered[to_gene_id(gene)])
      ++gene_counts[stratum_by_sample[to_index(sample)]][gene];

  strata_.resize(types.size());
  row_indices_.resize(cohort.get_gene_count() * types.size());
  for (std::size_t stratum_index = 0; stratum_index < types.size(); ++stratum_index)
    fit_stratum(stratum_index, gene_counts[stratum_index], sample_counts[stratum_index]);
}

void MarginModel::fit_stratum(std::size_t stratum_index, std::span<const std::uint32_t> gene_counts,
                              std::span<const std::uint32_t> burdens) {
  Margin gene_margin{gene_counts};
  Margin sample_margin{burdens};
  const double total = std::accumulate(burdens.begin(), burdens.end(), 0.0);
  for (double& odds : sample_margin.odds) odds /= std::max(1.0, total);
  // If the margins force a cell to 1 the odds diverge, so the iteration count is limited.
  for (int iteration = 0; iteration < 500; ++iteration) {
    const double max_residual = gene_margin.update_odds(sample_margin);
    if (std::max(max_residual, sample_margin.update_odds(gene_margin)) < 1e-7) break;
  }

  const std::size_t padded_size =
      (sample_margin.odds.size() + cover_row_alignment - 1) / cover_row_alignment * cover_row_alignment;
  sample_margin.odds.resize(padded_size);
  sample_margin.class_sizes.resize(padded_size);
  Stratum& stratum = strata_[stratum_index];
  stratum.sample_counts.assign(sample_margin.class_sizes.begin(), sample_margin.class_sizes.end());
  std::vector<double> square_sums(gene_margin.odds.size());
  std::vector<double> variances(gene_margin.odds.size());
  for (std::size_t row = 0; row < gene_margin.odds.size(); ++row)
    for (std::size_t column = 0; column < sample_margin.odds.size(); ++column) {
      const double odds = gene_margin.odds[row] * sample_margin.odds[column];
      const double probability = stratum.probabilities.emplace_back(odds / (1 + odds));
      square_sums[row] += sample_margin.class_sizes[column] * probability * probability;
      variances[row] += sample_margin.class_sizes[column] * probability * (1 - probability);
    }
  for (std::size_t gene = 0; gene < gene_counts.size(); ++gene) {
    const std::uint32_t row = gene_margin.index_by_count[gene_counts[gene]];
    row_indices_[gene * strata_.size() + stratum_index] = row;
    gene_counts_[gene] += gene_counts[gene];
    square_sums_[gene] += square_sums[row];
    variances_[gene] += variances[row];
  }
}

double MarginModel::compute_exclusivity(const Cohort& cohort, std::span<const GeneId> genes,
                                        std::size_t covered_count) const {
  CoverSums sums;
  std::vector<LaneSum> covariance_sums(genes.size());  // The sum over s of p_gs u_s.
  std::vector<CoverRow> rows(genes.size());
  for (std::size_t stratum_index = 0; stratum_index < strata_.size(); ++stratum_index) {
    const Stratum& stratum = strata_[stratum_index];
    std::size_t altered_gene_count = 0;
    for (std::size_t index = 0; index < genes.size(); ++index) {
      const std::size_t row = row_indices_[to_index(genes[index]) * strata_.size() + stratum_index];
      rows[altered_gene_count] = {&stratum.probabilities[row * stratum.sample_counts.size()], &covariance_sums[index]};
      altered_gene_count += row > 0 ? 1 : 0;
    }
    if (altered_gene_count > 0) add_cover_sums(std::span{rows}.first(altered_gene_count), stratum.sample_counts, sums);
  }
  double variance = sums.variance.compute_total();
  double expected = sums.expected.compute_total();
  for (const auto [gene, covariance_sum] : std::views::zip(genes, covariance_sums)) {
    const double gene_variance = variances_[to_index(gene)];
    if (gene_variance <= 0) continue;
    const double covariance = covariance_sum.compute_total();
    variance -= covariance * covariance / gene_variance;
    expected +=
        covariance / gene_variance * (static_cast<double>(cohort.altered[gene].size()) - gene_counts_[to_index(gene)]);
  }
  return (static_cast<double>(covered_count) - expected) / std::sqrt(std::max(1.0, variance));
}

/// By Bonferroni's inequality the expected coverage is at least the sum of all p_gs minus the sum over pairs of p_g .
/// p_h, and each of those terms is at most |p_g| |p_h|. The regression coefficient of a count is in [0, 1].
double MarginModel::compute_exclusivity_bound(const Cohort& cohort, std::span<const GeneId> genes,
                                              std::size_t covered_count) const {
  constexpr double rounding_tolerance = 1e-6;
  double norm_sum = 0;
  double min_expected_coverage = 0;
  for (const GeneId gene : genes) {
    const double square_sum = square_sums_[to_index(gene)];
    const double norm = std::sqrt(square_sum);
    min_expected_coverage += square_sum + variances_[to_index(gene)] - norm * norm_sum;
    min_expected_coverage -=
        std::max(0.0, gene_counts_[to_index(gene)] - static_cast<double>(cohort.altered[gene].size()));
    norm_sum += norm;
  }
  return std::max(0.0, static_cast<double>(covered_count) - min_expected_coverage) + rounding_tolerance;
}

}  // namespace driversweep::analysis
