#include "methods/driverwalk/evidence.hpp"

#include <cmath>
#include <ranges>

#include "driversweep/core/sorted.hpp"
#include "methods/driverwalk/background.hpp"
#include "methods/driverwalk/recurrence.hpp"
#include "methods/driverwalk/selection.hpp"

namespace driversweep::methods::driverwalk {

Evidence compute_evidence(std::span<const PatientMutation> mutations, std::size_t gene_count,
                          std::size_t patient_count) {
  const SiteTable table = tabulate_sites(mutations, gene_count, patient_count);
  const Background background = fit_background(table);
  const std::vector<double> log_bayes_factors =
      compute_log_bayes_factors(table, background, compute_recurrence_ratios(table, background));

  constexpr std::size_t silent = to_index(Consequence::silent);
  const double non_silent_ratio = 1 - background.ratios[silent] + sum_indels(background.ratios);
  Evidence evidence{std::vector<GeneEvidence>(gene_count), {}};
  for (const auto& [gene, mean, log_bayes_factor] : std::views::zip(table.genes, background.means, log_bayes_factors)) {
    const double rate =
        mean * (background.shape + gene.site_counts[silent]) / (background.shape + mean * background.ratios[silent]);
    GeneEvidence& result = evidence.genes[to_index(gene.gene)];
    result = {.silent_count = gene.silent_count,
              .missense_count = gene.missense_count,
              .truncating_count = gene.truncating_count,
              .hotspot = gene.hotspot,
              .expected_count = rate * non_silent_ratio,
              .log_length = std::log(get_protein_length(gene) / median_protein_length)};
    if (result.is_mutated()) result.log_bayes_factor = log_bayes_factor;
  }
  return evidence;
}

Genes list_candidates(const Evidence& evidence) {
  Genes genes;
  for (const auto& [index, gene] : std::views::enumerate(evidence.genes))
    if (gene.is_mutated()) genes.push_back(to_gene_id(index));
  for (const Peak& peak : evidence.peaks) genes.append_range(peak.genes | std::views::transform(&PeakGene::gene));
  if (!evidence.peaks.empty()) sort_unique(genes);
  return genes;
}

}  // namespace driversweep::methods::driverwalk
