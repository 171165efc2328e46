#include "methods/mexcowalk/mexcowalk_weights.hpp"

#include "methods/mexcowalk/neighbourhood_coverage.hpp"

namespace driversweep::methods::mexcowalk {

std::vector<double> compute_neighbourhood_exclusivity(const Cohort& cohort, const Network& network) {
  const std::vector<std::size_t> covered_counts = compute_neighbourhood_coverage(cohort, network);
  std::vector<double> exclusivity(network.get_gene_count());
  for (std::size_t gene = 0; gene < network.get_gene_count(); ++gene) {
    if (covered_counts[gene] == 0) continue;
    std::size_t alteration_count = cohort.altered[to_gene_id(gene)].size();
    for (const GeneId neighbour : network.neighbours[to_gene_id(gene)])
      alteration_count += cohort.altered[neighbour].size();
    exclusivity[gene] = static_cast<double>(covered_counts[gene]) / static_cast<double>(alteration_count);
  }
  return exclusivity;
}

std::vector<double> compute_mexcowalk_weights(const Cohort& cohort, const Network& network,
                                              std::span<const double> exclusivity, double theta) {
  const double min_exclusivity = theta - 1e-9;  // A mean equal to θ passes despite rounding error.
  std::vector<double> coverage(network.get_gene_count());
  for (std::size_t gene = 0; gene < network.get_gene_count(); ++gene)
    coverage[gene] = cohort.get_frequency(to_gene_id(gene));
  const auto& [offsets, neighbours] = network.neighbours;
  std::vector<double> weights(neighbours.size());
  for (std::size_t gene = 0; gene < network.get_gene_count(); ++gene)
    for (std::size_t entry_index = offsets[gene]; entry_index < offsets[gene + 1]; ++entry_index) {
      const std::size_t neighbour = to_index(neighbours[entry_index]);
      const double mean = (exclusivity[gene] + exclusivity[neighbour]) / 2;
      weights[entry_index] = mean >= min_exclusivity ? mean * (coverage[gene] * coverage[neighbour]) : 0;
    }
  return weights;
}

}  // namespace driversweep::methods::mexcowalk
