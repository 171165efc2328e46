#include "randomize/reconnect.hpp"

#include <utility>

#include "core/connectivity.hpp"

namespace driversweep::randomize {

Network reconnect_network(Network network, RandomStream& random) {
  // A swap between two bridges merges no components, so the loop repeats until one component remains.
  for (auto components = find_connected_components(network); components.size() > 1;
       components = find_connected_components(network)) {
    std::vector<std::size_t> component_by_gene(network.get_gene_count());
    for (std::size_t component = 0; component < components.size(); ++component)
      for (const GeneId gene : components[component]) component_by_gene[to_index(gene)] = component;
    std::vector<Edge> edges = network.get_edges();
    std::vector<std::vector<Edge*>> edges_by_component(components.size());
    for (Edge& edge : edges) edges_by_component[component_by_gene[to_index(edge.a)]].push_back(&edge);

    random.shuffle(edges_by_component[0]);
    for (std::size_t component = 1; component < components.size() && component <= edges_by_component[0].size();
         ++component) {
      Edge& component_edge = *edges_by_component[component][random.draw_below(edges_by_component[component].size())];
      std::swap(random.draw_below(2) == 0 ? component_edge.a : component_edge.b,
                edges_by_component[0][component - 1]->a);
    }
    network = make_network(network.get_gene_count(), edges);
  }
  return network;
}

}  // namespace driversweep::randomize
