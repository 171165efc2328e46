#include "graph/hierarchy.hpp"

#include <algorithm>
#include <bit>
#include <boost/sort/spreadsort/integer_sort.hpp>

#include "graph/strong_components.hpp"

namespace driversweep::graph {
namespace {

/// An arc between two components, each identified by its representative gene.
struct ComponentArc {
  Vertex source;
  Vertex target;
  double weight;
};

/// Finds for every arc the weight at which its endpoints become strongly connected, by bisecting over all arcs
/// simultaneously: each arc is assigned to exactly one half.
class HierarchyBuilder {
 public:
  HierarchyBuilder(std::size_t gene_count, std::span<const Merge> initial_merges)
      : parent_(gene_count, no_vertex),
        size_(gene_count, 1),
        local_index_(gene_count, no_vertex),
        merges_{initial_merges.begin(), initial_merges.end()} {
    for (const Merge& merge : initial_merges) apply_merge(merge);
  }

  /// `arcs` must be sorted by descending weight.
  std::vector<Merge> build_merges(std::span<ComponentArc> arcs) {
    arcs = contract_arcs(arcs);
    find_components(arcs);
    std::size_t cyclic_count = 0;
    for (std::size_t arc_index = 0; arc_index < arcs.size(); ++arc_index)
      if (components_[links_[arc_index].source] == components_[links_[arc_index].target])
        arcs[cyclic_count++] = arcs[arc_index];
    clear_local_indices();
    bisect_arcs(arcs.first(cyclic_count), 0);
    return std::move(merges_);
  }

 private:
  static constexpr Vertex no_vertex = ~Vertex{0};

  /// The endpoints of every arc are strongly connected in `arcs`; the first `acyclic_count` arcs form no cycle.
  void bisect_arcs(std::span<ComponentArc> arcs, std::size_t acyclic_count) {
    while (arcs.size() > acyclic_count) {
      if (arcs[acyclic_count].weight == arcs.back().weight) {
        for (const ComponentArc& arc : arcs) unite_components(arc.source, arc.target, arcs.back().weight);
        return;
      }
      const std::size_t middle = (acyclic_count + arcs.size()) / 2;
      find_components(arcs.first(middle));
      const std::size_t stack_offset = external_arcs_.size();
      std::size_t internal_count = 0;
      std::size_t acyclic_internal_count = 0;
      for (std::size_t arc_index = 0; arc_index < middle; ++arc_index) {
        if (components_[links_[arc_index].source] != components_[links_[arc_index].target]) {
          external_arcs_.push_back(arcs[arc_index]);
          continue;
        }
        arcs[internal_count++] = arcs[arc_index];
        if (arc_index < acyclic_count) acyclic_internal_count = internal_count;
      }
      clear_local_indices();
      bisect_arcs(arcs.first(internal_count), acyclic_internal_count);

      std::copy(external_arcs_.begin() + static_cast<std::ptrdiff_t>(stack_offset), external_arcs_.end(),
                arcs.begin() + static_cast<std::ptrdiff_t>(internal_count));
      external_arcs_.resize(stack_offset);
      acyclic_count = middle - internal_count;
      arcs = contract_arcs(arcs.subspan(internal_count));
    }
  }

  /// Replaces the endpoints by their representatives, and removes the arcs internal to a component.
  std::span<ComponentArc> contract_arcs(std::span<ComponentArc> arcs) {
    std::size_t retained_count = 0;
    for (const ComponentArc& arc : arcs) {
      const ComponentArc relabelled{find_root(arc.source), find_root(arc.target), arc.weight};
      arcs[retained_count] = relabelled;
      retained_count += static_cast<std::size_t>(relabelled.source != relabelled.target);
    }
    return arcs.first(retained_count);
  }

  /// Renumbers the endpoints from 0, so that the search is linear in arcs.size().
  void find_components(std::span<const ComponentArc> arcs) {
    const auto get_local_index = [&](Vertex gene) {
      if (local_index_[gene] == no_vertex) {
        local_index_[gene] = static_cast<Vertex>(indexed_genes_.size());
        indexed_genes_.push_back(gene);
      }
      return local_index_[gene];
    };
    links_.resize(arcs.size());
    for (std::size_t arc_index = 0; arc_index < arcs.size(); ++arc_index)
      links_[arc_index] = {get_local_index(arcs[arc_index].source), get_local_index(arcs[arc_index].target)};
    graph_.assign(indexed_genes_.size(), links_);
    components_.find(graph_);
  }

  void clear_local_indices() {
    for (const Vertex gene : indexed_genes_) local_index_[gene] = no_vertex;
    indexed_genes_.clear();
  }

  Vertex find_root(Vertex gene) {
    Vertex root = gene;
    while (parent_[root] != no_vertex) root = parent_[root];
    if (root != gene) parent_[gene] = root;
    return root;
  }

  void unite_components(Vertex first, Vertex second, double height) {
    Vertex retained_root = find_root(first);
    Vertex merged_root = find_root(second);
    if (retained_root == merged_root) return;
    if (size_[retained_root] < size_[merged_root]) std::swap(retained_root, merged_root);
    apply_merge(merges_.emplace_back(
        Merge{height, to_gene_id(retained_root), to_gene_id(merged_root), size_[retained_root], size_[merged_root]}));
  }

  void apply_merge(const Merge& merge) {
    parent_[to_index(merge.merged_root)] = static_cast<Vertex>(merge.retained_root);
    size_[to_index(merge.retained_root)] += merge.merged_size;
  }

  std::vector<Vertex> parent_;
  std::vector<std::uint32_t> size_;
  std::vector<Vertex> local_index_;
  std::vector<Vertex> indexed_genes_;
  std::vector<Link> links_;
  std::vector<ComponentArc> external_arcs_;
  ListGraph graph_;
  StrongComponents<ListGraph> components_;
  std::vector<Merge> merges_;
};

}  // namespace

std::vector<Merge> build_hierarchy(std::size_t gene_count, std::span<const diffusion::Arc> arcs,
                                   double diffusion::Arc::* weight, std::span<const Merge> initial_merges) {
  std::vector<ComponentArc> component_arcs;
  component_arcs.reserve(arcs.size());
  for (const diffusion::Arc& arc : arcs)
    if (arc.*weight > 0)
      component_arcs.push_back({static_cast<Vertex>(arc.source), static_cast<Vertex>(arc.target), arc.*weight});
  // Positive doubles have the same order as their bit patterns.
  boost::sort::spreadsort::integer_sort(
      component_arcs.begin(), component_arcs.end(),
      [](const ComponentArc& arc, unsigned shift) { return ~std::bit_cast<std::uint64_t>(arc.weight) >> shift; },
      [](const ComponentArc& a, const ComponentArc& b) { return a.weight > b.weight; });
  return HierarchyBuilder{gene_count, initial_merges}.build_merges(component_arcs);
}

MergeHeights::MergeHeights(std::size_t gene_count, std::span<const Merge> merges) : parents_(gene_count) {
  for (const Merge& merge : merges) parents_[to_index(merge.merged_root)] = {merge.height, merge.retained_root};
}

// Follows the merges of `a` and `b` by descending height until they have the same representative.
double MergeHeights::operator()(GeneId a, GeneId b) const {
  double height = 0;
  while (a != b) {
    height = std::max(parents_[to_index(a)].height, parents_[to_index(b)].height);
    if (height == 0) break;
    for (GeneId* gene : {&a, &b})
      while (parents_[to_index(*gene)].height == height) *gene = parents_[to_index(*gene)].gene;
  }
  return height;
}

std::vector<GeneId> find_components_at_height(std::size_t gene_count, std::span<const Merge> merges, double height) {
  std::vector<GeneId> component(gene_count);
  for (std::size_t gene = 0; gene < gene_count; ++gene) component[gene] = to_gene_id(gene);
  // Iterate in reverse, so that `retained_root` already has its final representative.
  auto merge = std::ranges::partition_point(merges, [&](const Merge& candidate) { return candidate.height >= height; });
  while (merge != merges.begin()) {
    --merge;
    component[to_index(merge->merged_root)] = component[to_index(merge->retained_root)];
  }
  return component;
}

}  // namespace driversweep::graph
