#include "methods/cdpathway/factorization.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

#include "numerics/singular_vectors.hpp"

namespace driversweep::methods::cdpathway {
namespace {

void append_normalized_block(numerics::SparseMatrix block, numerics::SparseMatrix& blocks) {
  double squared_norm = 0;
  for (const numerics::Entry& entry : block.entries) squared_norm += static_cast<double>(entry.value) * entry.value;
  for (numerics::Entry& entry : block.entries) entry.value /= static_cast<float>(std::sqrt(squared_norm));
  blocks.append_columns(block);
}

numerics::SparseMatrix concatenate_blocks(const cdpminer::Selection& selection, std::span<const double> driver_weights,
                                          const Rnas& mirnas) {
  std::vector<std::vector<std::uint32_t>> mirnas_by_gene(selection.genes.size());
  for (const auto& [mirna, gene] : mirnas.genes)
    if (const auto gene_index = selection.find_gene_index(to_gene_id(gene)))
      mirnas_by_gene[*gene_index].push_back(mirna);

  const std::size_t pathway_count = selection.pathways.size();
  numerics::SparseMatrix gene_block{pathway_count, selection.genes.size()};
  numerics::SparseMatrix mirna_block{pathway_count, mirnas.names.size()};
  for (std::size_t pathway = 0; pathway < pathway_count; ++pathway) {
    std::vector<double> sums(mirnas.names.size());
    for (const cdpminer::Member& member : selection.pathways[pathway].members) {
      gene_block.add_entry(pathway, member.gene, static_cast<float>(driver_weights[member.gene]));
      for (const std::uint32_t mirna : mirnas_by_gene[member.gene]) sums[mirna] += driver_weights[member.gene];
    }
    for (std::size_t mirna = 0; mirna < sums.size(); ++mirna)
      if (sums[mirna] > 0) mirna_block.add_entry(pathway, mirna, static_cast<float>(sums[mirna]));
  }
  numerics::SparseMatrix link_block{pathway_count, pathway_count};
  for (const auto& [a, b] : selection.links) {
    link_block.add_entry(a, b);
    link_block.add_entry(b, a);
  }
  numerics::SparseMatrix blocks{pathway_count, 0};
  for (const numerics::SparseMatrix* block : {&gene_block, &mirna_block, &link_block})
    append_normalized_block(*block, blocks);
  return blocks;
}

}  // namespace

std::vector<double> compute_driver_weights(const cdpminer::Selection& selection, const Cohort& cohort) {
  const std::vector<double> frequencies = cdpminer::compute_weighted_frequencies(cohort);
  const double max_frequency = std::ranges::fold_left(frequencies, 0.0, std::ranges::max);
  std::vector<double> weights;
  weights.reserve(selection.genes.size());
  for (const GeneId gene : selection.genes)
    weights.push_back(max_frequency > 0 ? frequencies[to_index(gene)] / max_frequency : 0);
  return weights;
}

cdpminer::PairTable reconstruct_links(const cdpminer::Selection& selection, std::span<const double> driver_weights,
                                      const Rnas& mirnas, std::size_t dimension_count) {
  const std::size_t pathway_count = selection.pathways.size();
  const std::vector<std::vector<double>> vectors =
      numerics::compute_left_singular_vectors(concatenate_blocks(selection, driver_weights, mirnas), dimension_count);
  cdpminer::PairTable links{pathway_count};
  // P̂ is the sum over the columns v of V of v (V Vᵀ P v)ᵀ.
  for (const std::vector<double>& vector : vectors) {
    std::vector<double> product(pathway_count);
    for (const auto& [a, b] : selection.links) {
      product[a] += vector[b];
      product[b] += vector[a];
    }
    std::vector<double> projection(pathway_count);
    for (const std::vector<double>& axis : vectors) {
      const double coordinate = std::inner_product(axis.begin(), axis.end(), product.begin(), 0.0);
      for (auto&& [sum, component] : std::views::zip(projection, axis)) sum += coordinate * component;
    }
    cdpminer::for_each_pair(pathway_count,
                            [&](cdpminer::Pair pair) { links[pair] += vector[pair.a] * projection[pair.b]; });
  }
  return links;
}

}  // namespace driversweep::methods::cdpathway
