#include "methods/driverwalk/peaks.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

namespace driversweep::methods::driverwalk {
namespace {

/// The neutral event count of a gene is negative binomial with this shape; selection multiplies its mean.
constexpr double neutral_shape = 3;
constexpr std::array<double, 3> selection_factors{4, 16, 64};
/// A peak with less evidence cannot lift a gene above its prior by enough to matter.
constexpr double min_log_bayes_factor = 2;
constexpr double min_log_weight = -12;

double compute_peak_evidence(double count, double neutral_mean) {
  std::array<double, selection_factors.size()> logs{};
  std::ranges::transform(selection_factors, logs.begin(), [&](double factor) {
    return count * std::log(factor) -
           (count + neutral_shape) * std::log((neutral_shape + factor * neutral_mean) / (neutral_shape + neutral_mean));
  });
  const double maximum = std::ranges::max(logs);
  double sum = 0;
  for (const double value : logs) sum += std::exp(value - maximum);
  return maximum + std::log(sum / logs.size());
}

}  // namespace

double compute_median_count(const Alterations& calls) {
  std::vector<std::uint32_t> counts;
  for (const auto [first, end] : calls.offsets | std::views::pairwise)
    if (end > first) counts.push_back(end - first);
  const auto median = counts.begin() + (std::ssize(counts) - 1) / 2;
  std::ranges::nth_element(counts, median);
  return *median;
}

std::vector<Peak> find_peaks(const Alterations& calls, std::size_t sample_count, double neutral_count) {
  if (calls.entries.empty()) return {};
  const std::size_t gene_count = calls.get_row_count();
  std::vector<std::uint32_t> counts(gene_count);
  std::vector<Genes> remaining_genes(sample_count);
  for (std::size_t index = 0; index < gene_count; ++index) {
    counts[index] = static_cast<std::uint32_t>(calls[to_gene_id(index)].size());
    for (const SampleId sample : calls[to_gene_id(index)])
      remaining_genes[to_index(sample)].push_back(to_gene_id(index));
  }

  std::vector<Peak> peaks;
  while (true) {
    const GeneId lead = to_gene_id(static_cast<std::size_t>(std::ranges::max_element(counts) - counts.begin()));
    const double event_count = counts[to_index(lead)];
    Peak peak{compute_peak_evidence(event_count, neutral_count), {}};
    if (peak.log_bayes_factor < min_log_bayes_factor) return peaks;

    std::vector<Genes*> carriers;
    std::vector<std::uint32_t> overlaps(gene_count);
    for (const SampleId sample : calls[lead]) {
      Genes& genes = remaining_genes[to_index(sample)];
      if (!std::ranges::binary_search(genes, lead)) continue;
      carriers.push_back(&genes);
      for (const GeneId gene : genes) ++overlaps[to_index(gene)];
    }
    // A gene is linked if its overlap with the lead is three times that of chance, or, where the lead is too frequent
    // for that, halfway from chance to complete.
    const double frequency = event_count / static_cast<double>(sample_count);
    const double min_overlap_fraction = std::min(3 * frequency, (1 + frequency) / 2);
    std::vector<bool> is_linked(gene_count);
    for (std::size_t index = 0; index < gene_count; ++index) {
      if (overlaps[index] == 0 || overlaps[index] < min_overlap_fraction * counts[index]) continue;
      is_linked[index] = true;
      counts[index] -= overlaps[index];
      const double log_weight = (overlaps[index] - event_count) / (0.5 + 0.01 * event_count);
      if (log_weight >= min_log_weight && 2 * overlaps[index] > event_count)
        peak.genes.push_back({to_gene_id(index), log_weight});
    }
    for (Genes* genes : carriers) std::erase_if(*genes, [&](GeneId gene) { return is_linked[to_index(gene)]; });
    peaks.push_back(std::move(peak));
  }
}

}  // namespace driversweep::methods::driverwalk
