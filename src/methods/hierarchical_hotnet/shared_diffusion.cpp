#include "methods/hierarchical_hotnet/shared_diffusion.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "methods/hierarchical_hotnet/arc_filter.hpp"

namespace driversweep::methods::hierarchical_hotnet {

SharedDiffusion::SharedDiffusion(const Network& network, double beta, const Genes& scored_genes)
    : graph_{network}, columns_(graph_.get_node_count()) {
  for (const GeneId gene : scored_genes) scored_nodes_.push_back(graph_.node_by_gene[to_index(gene)]);
  std::ranges::sort(scored_nodes_);
  // Each hub costs one solve, and 4 bytes for each scored gene.
  const auto hub_count = static_cast<Node>(std::min<std::size_t>(scored_nodes_.size() / 8, 1024));
  solver_ = make_column_solver(graph_, beta, scored_nodes_, hub_count);
}

// The limits on the cached entries affect only speed and memory.
void SharedDiffusion::cache_columns(std::vector<Node> nodes) {
  std::erase_if(nodes, [&](Node node) { return columns_[node].has_value(); });
  const double min_value = 1 / graph_.compute_volume();
  solver_->solve_columns(nodes, min_value, [&](Node node, std::span<ColumnEntry> entries) {
    double bound = min_value;
    if (const std::size_t capacity = 96 + 2 * graph_.neighbours[node].size(); entries.size() > capacity) {
      std::ranges::nth_element(entries, entries.begin() + static_cast<std::ptrdiff_t>(capacity), std::greater{},
                               &ColumnEntry::value);
      bound = entries[capacity].value;
      entries = entries.first(capacity);
    }
    columns_[node] = {{entries.begin(), entries.end()}, bound};
  });
}

std::vector<graph::Merge> SharedDiffusion::compute_merges(std::span<const double> gene_heat) {
  std::vector<double> heat(graph_.get_node_count());
  std::vector<Node> nodes;
  for (const Node node : scored_nodes_) {
    heat[node] = gene_heat[to_index(graph_.genes[node])];
    if (heat[node] > 0) nodes.push_back(node);
  }
  if (nodes.size() < 2) return {};
  cache_columns(nodes);

  // Nodes of high heat and degree have heavy arcs in both directions, which make most later arcs redundant.
  std::ranges::stable_sort(nodes, std::greater{}, [&](Node node) { return heat[node] * graph_.get_degree(node); });
  ArcFilter filter{graph_, heat, nodes.front()};
  std::vector<double> bounds(graph_.get_node_count());
  for (const Node node : nodes) bounds[node] = columns_[node]->bound;
  const auto add_complete_columns = [&](std::span<const Node> columns) {
    solver_->solve_columns(columns, negligible_entry, [&](Node node, std::span<ColumnEntry> entries) {
      filter.add_column(node, entries);
      bounds[node] = 0;
    });
  };
  add_complete_columns(std::span{nodes}.first(std::min<std::size_t>(nodes.size(), 16)));
  for (const Node node : nodes) filter.add_column(node, columns_[node]->entries);
  add_complete_columns(filter.find_required_columns(nodes, bounds));
  return graph::build_hierarchy(graph_.get_node_count(), filter.select_essential_arcs(), &diffusion::Arc::low);
}

}  // namespace driversweep::methods::hierarchical_hotnet
