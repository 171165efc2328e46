#include "diffusion/walk.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace driversweep::diffusion {
namespace {

/// The network's edges of positive weight.
struct WeightedEdges {
  const Network& network;
  std::span<const double> weights;

  void for_each_neighbour(GeneId gene, auto visit) const {
    const auto& [offsets, entries] = network.neighbours;
    for (std::size_t entry_index = offsets[to_index(gene)]; entry_index < offsets[to_index(gene) + 1]; ++entry_index) {
      const double weight = weights.empty() ? 1 : weights[entry_index];
      if (weight > 0) visit(entries[entry_index], weight);
    }
  }
};

/// The connected component of `root`, as keys (degree << 32 | gene) in descending order.
std::vector<std::uint64_t> collect_component_keys(const WeightedEdges& edges, GeneId root,
                                                  std::vector<std::uint8_t>& is_visited) {
  std::vector<std::uint64_t> keys{to_index(root)};
  is_visited[to_index(root)] = 1;
  for (std::size_t queue_index = 0; queue_index < keys.size(); ++queue_index) {
    std::uint64_t degree = 0;
    edges.for_each_neighbour(to_gene_id(keys[queue_index]), [&](GeneId other, double /*weight*/) {
      ++degree;
      if (std::exchange(is_visited[to_index(other)], 1) == 0) keys.push_back(to_index(other));
    });
    keys[queue_index] |= degree << 32U;
  }
  std::ranges::sort(keys, std::greater{});
  return keys;
}

}  // namespace

Walk::Walk(const Network& network, std::span<const double> edge_weights, std::span<const double> gene_heat,
           double restart_probability)
    : beta{restart_probability}, node_by_gene(network.get_gene_count(), no_node) {
  const WeightedEdges edges{network, edge_weights};
  std::vector<std::uint8_t> is_visited(network.get_gene_count());
  for (std::size_t root = 0; root < network.get_gene_count(); ++root) {
    if (is_visited[root] != 0 || !network.contains(to_gene_id(root))) continue;
    const std::vector<std::uint64_t> keys = collect_component_keys(edges, to_gene_id(root), is_visited);
    if (keys.size() == 1) continue;
    for (const std::uint64_t key : keys) {
      const auto id = static_cast<std::uint32_t>(key);
      node_by_gene[id] = get_node_count();
      gene.push_back(to_gene_id(id));
      heat.push_back(gene_heat[id]);
      component.push_back(static_cast<std::uint32_t>(component_offsets.size() - 1));
      offsets.push_back(offsets.back() + static_cast<std::uint32_t>(key >> 32U));
    }
    component_offsets.push_back(get_node_count());
  }

  // Filling the rows as the columns of a symmetric matrix leaves them sorted.
  neighbours.resize(offsets.back());
  weights.resize(offsets.back());
  strength.resize(get_node_count());
  std::vector<std::uint32_t> write_offsets = offsets;
  for (Node node = 0; node < get_node_count(); ++node)
    edges.for_each_neighbour(gene[node], [&](GeneId other, double weight) {
      const std::uint32_t entry_index = write_offsets[get_node(other)]++;
      neighbours[entry_index] = node;
      weights[entry_index] = weight;
      strength[node] += weight;
    });
}

}  // namespace driversweep::diffusion
