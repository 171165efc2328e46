#include "core/connectivity.hpp"

#include <algorithm>
#include <functional>

namespace driversweep {

std::vector<Genes> find_connected_components(const Network& network) {
  std::vector<Genes> components;
  std::vector<bool> is_visited(network.get_gene_count());
  for (std::size_t root = 0; root < network.get_gene_count(); ++root) {
    if (is_visited[root] || !network.contains(to_gene_id(root))) continue;
    is_visited[root] = true;
    Genes& component = components.emplace_back(1, to_gene_id(root));
    for (std::size_t queue_index = 0; queue_index < component.size(); ++queue_index)
      for (const GeneId neighbour : network.neighbours[component[queue_index]]) {
        if (!is_visited[to_index(neighbour)]) component.push_back(neighbour);
        is_visited[to_index(neighbour)] = true;
      }
    std::ranges::sort(component);
  }
  std::ranges::stable_sort(components, std::greater{}, [](const Genes& component) { return component.size(); });
  return components;
}

std::vector<Edge> get_induced_edges(const Network& network, std::span<const GeneId> genes) {
  std::vector<bool> is_member(network.get_gene_count());
  for (const GeneId gene : genes) is_member[to_index(gene)] = true;
  std::vector<Edge> edges = network.get_edges();
  std::erase_if(edges, [&](const Edge& edge) { return !is_member[to_index(edge.a)] || !is_member[to_index(edge.b)]; });
  return edges;
}

Network extract_largest_component(const Network& network) {
  const std::vector<Genes> components = find_connected_components(network);
  return components.size() <= 1
             ? network
             : make_network(network.get_gene_count(), get_induced_edges(network, components.front()));
}

}  // namespace driversweep
