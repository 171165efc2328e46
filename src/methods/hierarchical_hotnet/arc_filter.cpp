#include "methods/hierarchical_hotnet/arc_filter.hpp"

#include <algorithm>
#include <functional>
#include <limits>
#include <ranges>
#include <utility>

namespace driversweep::methods::hierarchical_hotnet {
namespace {

using KeyedNodes = std::vector<std::pair<double, Node>>;

/// Returns the fewest nodes that include one of every pair (product, limit) with product > limit.
std::vector<Node> find_vertex_cover(KeyedNodes products, KeyedNodes limits) {
  if (limits.empty()) return {};
  std::ranges::sort(limits);
  std::erase_if(products, [&](const auto& product) { return product.first <= limits.front().first; });
  std::ranges::sort(products, std::greater{});
  std::size_t best_product_count = 0;
  std::size_t best_limit_count = limits.size();
  for (std::size_t limit_count = 0, product_count = products.size(); limit_count < limits.size(); ++limit_count) {
    while (product_count > 0 && products[product_count - 1].first <= limits[limit_count].first) --product_count;
    if (product_count + limit_count >= best_product_count + best_limit_count) continue;
    best_product_count = product_count;
    best_limit_count = limit_count;
  }
  products.resize(best_product_count);
  products.append_range(std::span{limits}.first(best_limit_count));
  return products | std::views::values | std::ranges::to<std::vector>();
}

}  // namespace

ArcFilter::ArcFilter(const RankedGraph& graph, std::span<const double> heat, Node root) : nodes_(heat.size()) {
  for (Node node = 0; node < nodes_.size(); ++node)
    if (heat[node] > 0) nodes_[node] = {heat[node], graph.get_degree(node)};
  nodes_[root].width_from_root = nodes_[root].width_to_root = std::numeric_limits<double>::infinity();
}

double ArcFilter::get_width_through_root(const WeightedArc& arc) const {
  return std::min(nodes_[arc.source].width_to_root, nodes_[arc.target].width_from_root);
}

bool ArcFilter::relax_arc(const WeightedArc& arc) {
  const auto raise_width = [](double& width, double candidate) {
    return candidate > std::exchange(width, std::max(width, candidate));
  };
  NodeData& source = nodes_[arc.source];
  NodeData& target = nodes_[arc.target];
  const bool has_changed = raise_width(target.width_from_root, std::min(source.width_from_root, arc.weight));
  return raise_width(source.width_to_root, std::min(arc.weight, target.width_to_root)) || has_changed;
}

void ArcFilter::relax_arcs() {
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    std::erase_if(arcs_, [&](const WeightedArc& arc) {
      has_changed |= relax_arc(arc);
      return arc.weight < get_width_through_root(arc);  // An arc of equal weight may be part of that path.
    });
    std::ranges::reverse(arcs_);
  }
}

void ArcFilter::add_column(Node column, std::span<const ColumnEntry> entries) {
  const auto add_arc = [&](Node source, Node target, double value) {
    const WeightedArc arc{source, target, nodes_[source].heat * nodes_[target].degree * value};
    if (arc.weight > get_width_through_root(arc) && source != target) relax_arc(arcs_.emplace_back(arc));
  };
  for (const auto& [row, value] : entries) {
    add_arc(column, row, value);
    add_arc(row, column, value);
  }
}

// A further arc from j to i weighs at most heat_j · degree_i · min(bound_i, bound_j). It is redundant unless
// heat_j · bound_j > width_from_root_i / degree_i, or degree_i · bound_i > width_to_root_j / heat_j.
std::vector<Node> ArcFilter::find_required_columns(std::span<const Node> nodes, std::vector<double> bounds) {
  relax_arcs();
  std::vector<Node> columns;
  const auto add_cover = [&](auto factor, auto width, auto other_factor) {
    KeyedNodes products;
    double max_product = 0;
    double max_factor = 0;
    for (const Node node : nodes) {
      if (bounds[node] == 0) continue;
      max_product = std::max(max_product, products.emplace_back(nodes_[node].*factor * bounds[node], node).first);
      max_factor = std::max(max_factor, nodes_[node].*factor);
    }
    KeyedNodes limits;
    for (const Node node : nodes) {
      const double limit = nodes_[node].*width / nodes_[node].*other_factor;
      if (limit < std::min(max_product, max_factor * bounds[node])) limits.emplace_back(limit, node);
    }
    for (const Node node : find_vertex_cover(std::move(products), std::move(limits)))
      if (std::exchange(bounds[node], 0) > 0) columns.push_back(node);
  };
  add_cover(&NodeData::heat, &NodeData::width_from_root, &NodeData::degree);
  add_cover(&NodeData::degree, &NodeData::width_to_root, &NodeData::heat);
  return columns;
}

// The root's component needs only the arcs of widest paths. In any other component, all nodes have the same width from
// the root or the same width to it, so its arcs pass the same test.
std::vector<diffusion::Arc> ArcFilter::select_essential_arcs() {
  relax_arcs();
  std::vector<diffusion::Arc> arcs;
  for (const auto& [source, target, weight] : arcs_)
    if (std::min(nodes_[source].width_from_root, weight) >= nodes_[target].width_from_root ||
        std::min(weight, nodes_[target].width_to_root) >= nodes_[source].width_to_root)
      arcs.push_back({to_gene_id(source), to_gene_id(target), weight, weight});
  return arcs;
}

}  // namespace driversweep::methods::hierarchical_hotnet
