#include "methods/cdpminer/importance.hpp"

#include <algorithm>
#include <numeric>

#include "driversweep/core/sorted.hpp"

namespace driversweep::methods::cdpminer {
namespace {

using Adjacency = std::vector<std::vector<std::size_t>>;

/// Returns `source` and all genes downstream of it.
std::vector<std::size_t> find_reachable_genes(const Adjacency& targets, std::size_t source) {
  std::vector<bool> is_visited(targets.size());
  std::vector<std::size_t> reachable_genes{source};
  is_visited[source] = true;
  for (std::size_t queue_index = 0; queue_index < reachable_genes.size(); ++queue_index) {
    for (const std::size_t target : targets[reachable_genes[queue_index]]) {
      if (!is_visited[target]) reachable_genes.push_back(target);
      is_visited[target] = true;
    }
  }
  return reachable_genes;
}

/// `reachable_counts` is equal within a strongly connected component, and strictly smaller downstream of it.
std::vector<std::size_t> compute_orders(const Adjacency& targets, const std::vector<std::size_t>& reachable_counts) {
  std::vector<std::size_t> topological_order(targets.size());
  std::iota(topological_order.begin(), topological_order.end(), 0);
  std::ranges::sort(topological_order,
                    [&](std::size_t a, std::size_t b) { return reachable_counts[a] > reachable_counts[b]; });
  std::vector<std::size_t> order(targets.size(), 1);
  for (const std::size_t gene : topological_order)
    for (const std::size_t downstream_gene : find_reachable_genes(targets, gene))
      if (reachable_counts[downstream_gene] < reachable_counts[gene])
        order[downstream_gene] = std::max(order[downstream_gene], order[gene] + 1);
  return order;
}

}  // namespace

std::vector<double> compute_importance(const Pathway& pathway) {
  const std::size_t gene_count = pathway.genes.size();
  std::vector<double> result(gene_count, 1);
  if (pathway.edges.empty()) return result;

  const auto find_gene_index = [&](GeneId gene) {
    return static_cast<std::size_t>(std::ranges::lower_bound(pathway.genes, gene) - pathway.genes.begin());
  };
  Adjacency neighbours(gene_count);
  Adjacency targets(gene_count);
  for (const PathwayEdge& edge : pathway.edges) {
    if (edge.source == edge.target) continue;
    const std::size_t source = find_gene_index(edge.source);
    const std::size_t target = find_gene_index(edge.target);
    neighbours[source].push_back(target);
    neighbours[target].push_back(source);
    if (edge.is_directed) targets[source].push_back(target);
  }

  std::vector<std::size_t> reachable_counts(gene_count);
  for (std::size_t gene = 0; gene < gene_count; ++gene)
    reachable_counts[gene] = find_reachable_genes(targets, gene).size();
  const std::vector<std::size_t> order = compute_orders(targets, reachable_counts);
  for (std::size_t gene = 0; gene < gene_count; ++gene) {
    sort_unique(neighbours[gene]);
    result[gene] =
        static_cast<double>(neighbours[gene].size() + reachable_counts[gene] - 1) / static_cast<double>(order[gene]);
  }
  return result;
}

}  // namespace driversweep::methods::cdpminer
