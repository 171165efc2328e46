#include "randomize/measured_genes.hpp"

#include <algorithm>
#include <cmath>

#include "randomize/gene_lists.hpp"

namespace driversweep::randomize {
namespace {

bool passes_filter(const std::optional<Genes>& filter, GeneId gene) {
  return !filter || std::ranges::binary_search(*filter, gene);
}

/// A MAF does not record panel sequencing, so it is inferred: most genes of a large network are unaltered, although
/// singletons are so rare that more samples would add few altered genes (Good-Turing).
bool is_likely_panel(const Cohort& cohort, const Network& network) {
  std::size_t altered_count = 0;
  std::size_t unaltered_count = 0;
  std::size_t singleton_count = 0;
  for (std::size_t gene = 0; gene < cohort.get_gene_count(); ++gene) {
    const std::size_t count = cohort.altered[to_gene_id(gene)].size();
    singleton_count += count == 1 ? 1 : 0;
    if (network.contains(to_gene_id(gene))) ++(count == 0 ? unaltered_count : altered_count);
  }
  return unaltered_count >= std::max<std::size_t>(1000, 3 * altered_count) &&
         10 * singleton_count < cohort.altered.entries.size();
}

}  // namespace

Genes find_sequenced_genes(const Study& study, const Network& network) {
  const bool is_inferred_panel = !study.panel && is_likely_panel(study.cohort, network);
  return filter_genes(network.get_gene_count(), [&](GeneId gene) {
    return network.contains(gene) && passes_filter(study.panel, gene) && passes_filter(study.heat_genes, gene) &&
           !(is_inferred_panel && study.cohort.altered[gene].empty());
  });
}

Genes find_scored_genes(const Study& study, const Network& network) {
  if (study.gene_scores.empty()) return find_sequenced_genes(study, network);
  return filter_genes(network.get_gene_count(), [&](GeneId gene) {
    return network.contains(gene) && passes_filter(study.heat_genes, gene) &&
           !std::isnan(study.gene_scores[to_index(gene)]);
  });
}

}  // namespace driversweep::randomize
