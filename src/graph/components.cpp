#include "graph/components.hpp"

#include <memory>

#include "graph/strong_components.hpp"

namespace driversweep::graph {

ProvenComponents::ProvenComponents(std::size_t gene_count, std::span<const diffusion::Arc> arcs, double threshold)
    : component_of_gene(gene_count) {
  // Branchless, because the comparison is unpredictable: every link is written, and `link_count` advances
  // conditionally.
  const auto links = std::make_unique_for_overwrite<Link[]>(arcs.size());
  std::size_t link_count = 0;
  for (const diffusion::Arc& arc : arcs) {
    links[link_count] = {static_cast<Vertex>(arc.source), static_cast<Vertex>(arc.target)};
    link_count += static_cast<std::size_t>(arc.low >= threshold);
  }
  ListGraph graph;
  graph.assign(gene_count, {links.get(), link_count});
  StrongComponents<ListGraph> components;
  components.find(graph);
  sizes.resize(components.get_component_count());
  for (Vertex gene = 0; gene < gene_count; ++gene) ++sizes[component_of_gene[gene] = components[gene]];
}

}  // namespace driversweep::graph
