#include "methods/cdpminer/overlap.hpp"

#include <algorithm>
#include <cmath>

namespace driversweep::methods::cdpminer {
namespace {

/// Returns the copy-number calls in `samples` of the selected genes that are in a pathway. Rows follow
/// Selection::genes.
Alterations extract_member_calls(const Selection& selection,
                                 const std::vector<std::vector<std::uint32_t>>& pathways_by_gene,
                                 const Alterations& copy_number, std::span<const SampleId> samples) {
  Alterations calls;
  for (std::size_t gene = 0; gene < selection.genes.size(); ++gene) {
    std::vector<SampleId> row;
    if (!pathways_by_gene[gene].empty() && to_index(selection.genes[gene]) < copy_number.get_row_count())
      for (const SampleId sample : copy_number[selection.genes[gene]])
        if (const auto iterator = std::ranges::lower_bound(samples, sample);
            iterator != samples.end() && *iterator == sample)
          row.push_back(to_sample_id(static_cast<std::size_t>(iterator - samples.begin())));
    calls.push_row(row);
  }
  return calls;
}

/// Whether two binary vectors of `sample_count` entries, with `a` and `b` ones and `shared_count` in common, are
/// linked. Equal vectors are always linked, even all-ones vectors, whose correlation is undefined.
bool are_linked(double sample_count, double a, double b, double shared_count) {
  if (shared_count == a && shared_count == b) return true;
  const double covariance = sample_count * shared_count - a * b;
  return covariance > 0 &&
         covariance / std::sqrt(a * (sample_count - a) * b * (sample_count - b)) >= min_linked_correlation - 1e-9;
}

}  // namespace

Overlap::Overlap(const Selection& selection, const Alterations& copy_number, std::span<const SampleId> samples)
    : pathway_count_{selection.pathways.size()}, overlap_flags_(selection.genes.size() * pathway_count_) {
  const std::size_t gene_count = selection.genes.size();
  std::vector<std::vector<std::uint32_t>> pathways_by_gene(gene_count);
  for (std::uint32_t pathway = 0; pathway < pathway_count_; ++pathway)
    for (const Member& member : selection.pathways[pathway].members) pathways_by_gene[member.gene].push_back(pathway);
  const Alterations calls = extract_member_calls(selection, pathways_by_gene, copy_number, samples);
  const auto genes_by_sample = calls.get_transpose(samples.size());
  const auto count_calls = [&](std::size_t gene) { return static_cast<double>(calls[to_gene_id(gene)].size()); };

  for (std::size_t gene = 0; gene < gene_count; ++gene) {
    for (const std::uint32_t pathway : pathways_by_gene[gene]) overlap_flags_[gene * pathway_count_ + pathway] = 1;
    if (count_calls(gene) == 0) continue;
    std::vector<std::uint32_t> shared_counts(gene_count);
    for (const SampleId sample : calls[to_gene_id(gene)])
      for (const GeneId other_gene : genes_by_sample[sample]) ++shared_counts[to_index(other_gene)];
    bool is_linked = false;
    for (std::size_t other_gene = 0; other_gene < gene_count; ++other_gene) {
      if (other_gene == gene || !are_linked(static_cast<double>(samples.size()), count_calls(gene),
                                            count_calls(other_gene), shared_counts[other_gene]))
        continue;
      is_linked = true;
      for (const std::uint32_t pathway : pathways_by_gene[other_gene])
        overlap_flags_[gene * pathway_count_ + pathway] = 1;
    }
    linked_gene_count_ += is_linked ? 1 : 0;
  }
}

}  // namespace driversweep::methods::cdpminer
