#include "analysis/scores/reference_scores.hpp"

#include <cmath>
#include <numeric>

#include "analysis/scores/point_scores.hpp"

namespace driversweep::analysis {
namespace {

/// Counting sort of `genes` by descending alteration count; ties are ordered by name.
Genes sort_by_descending_frequency(const Cohort& cohort, const Genes& genes) {
  const auto count_unaltered_samples = [&](GeneId gene) {
    return cohort.get_sample_count() - cohort.altered[gene].size();
  };
  std::vector<std::uint32_t> next_offsets(cohort.get_sample_count() + 2);
  for (const GeneId gene : genes) ++next_offsets[count_unaltered_samples(gene) + 1];
  std::partial_sum(next_offsets.begin(), next_offsets.end(), next_offsets.begin());
  Genes ranked_genes(genes.size());
  for (const GeneId gene : genes) ranked_genes[next_offsets[count_unaltered_samples(gene)]++] = gene;
  return ranked_genes;
}

}  // namespace

std::vector<std::uint8_t> make_membership_mask(std::span<const GeneId> genes, std::size_t gene_count) {
  std::vector<std::uint8_t> membership_mask(gene_count);
  for (const GeneId gene : genes) membership_mask[to_index(gene)] = 1;
  return membership_mask;
}

std::size_t count_members(std::span<const GeneId> genes, std::span<const std::uint8_t> membership_mask) {
  std::size_t count = 0;
  for (const GeneId gene : genes) count += membership_mask[to_index(gene)];
  return count;
}

ReferenceScores::ReferenceScores(std::span<const Reference> references, const Cohort& cohort, const Genes& universe,
                                 const Hypergeometric& hypergeometric)
    : universe_size_{universe.size()}, hypergeometric_{hypergeometric} {
  if (references.empty()) return;
  const Genes ranked_genes = sort_by_descending_frequency(cohort, universe);
  for (const Reference& reference : references) {
    ReferenceIndex reference_index{&reference, make_membership_mask(reference.genes, cohort.get_gene_count()),
                                   std::vector<std::uint32_t>(universe_size_ + 1)};
    for (std::size_t rank = 0; rank < universe_size_; ++rank)
      reference_index.hits_by_frequency[rank + 1] =
          reference_index.hits_by_frequency[rank] + reference_index.membership_mask[to_index(ranked_genes[rank])];
    reference_indices_.push_back(std::move(reference_index));
  }
}

void ReferenceScores::write(std::span<const GeneId> genes, Row& cells) const {
  for (const ReferenceIndex& reference_index : reference_indices_) {
    const std::string& name = reference_index.reference->name;
    const std::size_t hit_count = count_members(genes, reference_index.membership_mask);
    const std::size_t reachable_count = reference_index.hits_by_frequency.back();
    const HypergeometricParameters parameters{
        .population_size = universe_size_, .marked_count = reachable_count, .draw_count = genes.size()};
    cells.emplace_back(name + "_hits", to_integer(hit_count));
    cells.emplace_back(name + "_hits_by_frequency", to_integer(reference_index.hits_by_frequency[genes.size()]));
    cells.emplace_back(name + "_reachable", to_integer(reachable_count));
    cells.emplace_back(name + "_precision", compute_fraction(hit_count, genes.size()));
    cells.emplace_back(name + "_recall", compute_fraction(hit_count, reachable_count));
    cells.emplace_back(name + "_f1", compute_fraction(2 * hit_count, genes.size() + reachable_count));
    cells.emplace_back(name + "_p", std::exp(hypergeometric_.compute_log_p(hit_count, parameters)));
  }
}

}  // namespace driversweep::analysis
