#include "methods/cdpminer/crosstalk.hpp"

#include <algorithm>
#include <cmath>

#include "driversweep/core/sorted.hpp"
#include "methods/cdpminer/ranking.hpp"

namespace driversweep::methods::cdpminer {
namespace {

constexpr std::size_t max_partner_count = 10;

struct Membership {
  std::vector<std::vector<std::uint32_t>> sets_by_gene;  ///< Set indices, indexed by gene.
  std::vector<double> degree_sums;                       ///< Indexed by set.
};

Membership compute_membership(std::span<const Genes> gene_sets, const Network& network) {
  Membership result{std::vector<std::vector<std::uint32_t>>(network.get_gene_count()),
                    std::vector<double>(gene_sets.size())};
  for (std::uint32_t set_index = 0; set_index < gene_sets.size(); ++set_index) {
    for (const GeneId gene : gene_sets[set_index]) {
      result.sets_by_gene[to_index(gene)].push_back(set_index);
      result.degree_sums[set_index] += static_cast<double>(network.get_degree(gene));
    }
  }
  return result;
}

/// Returns the z-score of `genes`, whose degrees sum to `degree_sum`, against every set.
std::vector<double> compute_z_scores(const Genes& genes, double degree_sum, const Membership& membership,
                                     const Network& network) {
  const std::size_t set_count = membership.degree_sums.size();
  std::vector<double> shared_degree_sums(set_count);
  std::vector<double> edge_counts(set_count);
  std::vector<GeneId> last_shared_gene(set_count, to_gene_id(network.get_gene_count()));
  for (const GeneId gene : genes) {
    for (const std::uint32_t set_index : membership.sets_by_gene[to_index(gene)]) {
      shared_degree_sums[set_index] += static_cast<double>(network.get_degree(gene));
      last_shared_gene[set_index] = gene;
    }
    for (const GeneId neighbour : network.neighbours[gene]) {
      if (std::ranges::binary_search(genes, neighbour)) continue;
      for (const std::uint32_t set_index : membership.sets_by_gene[to_index(neighbour)])
        if (last_shared_gene[set_index] != gene) ++edge_counts[set_index];
    }
  }

  std::vector<double> z(set_count);
  for (std::size_t set_index = 0; set_index < set_count; ++set_index) {
    if (edge_counts[set_index] == 0) continue;
    const double expected = (degree_sum - shared_degree_sums[set_index]) *
                            (membership.degree_sums[set_index] - shared_degree_sums[set_index]) /
                            static_cast<double>(2 * network.get_edge_count());
    z[set_index] = (edge_counts[set_index] - expected) / std::sqrt(expected);
  }
  return z;
}

}  // namespace

Relation infer_crosstalk_links(std::span<const Genes> gene_sets, const Network& network) {
  const Membership membership = compute_membership(gene_sets, network);
  Relation links;
  for (std::size_t set_index = 0; set_index < gene_sets.size(); ++set_index) {
    const std::vector<double> z =
        compute_z_scores(gene_sets[set_index], membership.degree_sums[set_index], membership, network);
    for (const std::size_t partner : find_top_positive_indices(z, max_partner_count))
      links.emplace_back(std::min(set_index, partner), std::max(set_index, partner));
  }
  sort_unique(links);
  return links;
}

}  // namespace driversweep::methods::cdpminer
