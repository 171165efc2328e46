#pragma once

#include <algorithm>
#include <cstddef>

#include "driversweep/core/ids.hpp"
#include "driversweep/core/network.hpp"

namespace driversweep::randomize {

/// The gene ids in [0, gene_count) that satisfy `predicate`.
[[nodiscard]] Genes filter_genes(std::size_t gene_count, auto predicate) {
  Genes genes;
  for (std::size_t gene = 0; gene < gene_count; ++gene)
    if (predicate(to_gene_id(gene))) genes.push_back(to_gene_id(gene));
  return genes;
}

/// Sorts by descending degree, then by name.
inline void sort_by_degree(const Network& network, Genes& genes) {
  std::ranges::sort(genes, [&](GeneId a, GeneId b) {
    return network.get_degree(a) != network.get_degree(b) ? network.get_degree(a) > network.get_degree(b) : a < b;
  });
}

}  // namespace driversweep::randomize
