#include "randomize/shuffles.hpp"

#include <cmath>
#include <cstdint>
#include <utility>

#include "randomize/gene_lists.hpp"

namespace driversweep::randomize {

Relabelling shuffle_within_bins(std::span<const Genes> bins, std::size_t gene_count, RandomStream& random) {
  Relabelling source(gene_count);
  for (std::size_t gene = 0; gene < gene_count; ++gene) source[gene] = to_gene_id(gene);
  for (const Genes& bin : bins) {
    Genes shuffled = bin;
    random.shuffle(shuffled);
    for (std::size_t index = 0; index < bin.size(); ++index) source[to_index(bin[index])] = shuffled[index];
  }
  return source;
}

std::vector<Genes> bin_by_degree(const Network& network, Genes genes, std::size_t min_bin_size) {
  sort_by_degree(network, genes);
  std::vector<Genes> bins;
  for (std::size_t index = 0; index < genes.size(); ++index) {
    if (bins.empty() || (bins.back().size() >= min_bin_size && genes.size() - index >= min_bin_size &&
                         network.get_degree(genes[index]) != network.get_degree(genes[index - 1])))
      bins.emplace_back();
    bins.back().push_back(genes[index]);
  }
  return bins;
}

std::vector<double> apply_relabelling(std::span<const double> values, const Relabelling& source) {
  std::vector<double> result(values.size());
  for (std::size_t gene = 0; gene < values.size(); ++gene) result[gene] = values[to_index(source[gene])];
  return result;
}

Cohort apply_relabelling(const Cohort& cohort, const Relabelling& source) {
  Cohort result{{}, cohort.cancer_type};
  result.altered.entries.reserve(cohort.altered.entries.size());
  for (const GeneId gene : source) result.altered.push_row(cohort.altered[gene]);
  return result;
}

SparseRows<SampleId, GeneId> redraw_genes(const Cohort& cohort, const Relabelling& source, RandomStream& random) {
  Genes weighted_genes;
  weighted_genes.reserve(cohort.altered.entries.size());
  for (std::size_t gene = 0; gene < source.size(); ++gene)
    weighted_genes.insert(weighted_genes.end(), cohort.altered[source[gene]].size(), to_gene_id(gene));

  SparseRows<SampleId, GeneId> genes_by_sample;
  genes_by_sample.entries.reserve(weighted_genes.size());
  std::vector<std::size_t> last_sample_by_gene(cohort.get_gene_count());
  for (const std::uint32_t burden : compute_burdens(cohort)) {
    const std::size_t sample_number = genes_by_sample.offsets.size();
    genes_by_sample.offsets.push_back(genes_by_sample.offsets.back() + burden);
    while (genes_by_sample.entries.size() < genes_by_sample.offsets.back()) {
      const GeneId gene = weighted_genes[random.draw_below(weighted_genes.size())];
      if (std::exchange(last_sample_by_gene[to_index(gene)], sample_number) != sample_number)
        genes_by_sample.entries.push_back(gene);
    }
  }
  return genes_by_sample;
}

Network drop_edges(const Network& network, double fraction, RandomStream& random) {
  std::vector<Edge> edges = network.get_edges();
  for (auto remaining_count = std::lround(fraction * static_cast<double>(edges.size())); remaining_count > 0;
       --remaining_count) {
    edges[random.draw_below(edges.size())] = edges.back();
    edges.pop_back();
  }
  return make_network(network.get_gene_count(), edges);
}

}  // namespace driversweep::randomize
