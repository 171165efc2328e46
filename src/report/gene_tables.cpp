#include "report/gene_tables.hpp"

#include <algorithm>
#include <map>
#include <ranges>

namespace driversweep::report {

Genes collect_selected_genes(const Study& study, std::span<const PointDetail> details) {
  Genes genes;
  std::vector<bool> is_seen(study.genes.size());
  for (const PointDetail& detail : details) {
    for (const GeneId gene : detail.list_selected_genes()) {
      if (!is_seen[to_index(gene)]) genes.push_back(gene);
      is_seen[to_index(gene)] = true;
    }
  }
  return genes;
}

Tables make_gene_search_tables(const Study& study, std::span<const Point> points,
                               std::span<const PointDetail> details) {
  std::map<std::int64_t, const PointDetail*> detail_by_id;
  for (const auto& [point, detail] : std::views::zip(points, details)) detail_by_id[to_integer(point.id)] = &detail;

  std::vector<std::vector<std::pair<std::int64_t, std::int64_t>>> runs(study.genes.size());  // First and last id.
  for (const auto& [id, detail] : detail_by_id) {
    for (const GeneId gene : detail->list_selected_genes()) {
      auto& gene_runs = runs[to_index(gene)];
      if (gene_runs.empty() || gene_runs.back().second + 1 < id) gene_runs.emplace_back(id, id);
      gene_runs.back().second = id;
    }
  }

  std::vector<std::int64_t> genes;
  std::vector<std::int64_t> first_ids;
  std::vector<std::int64_t> lengths;
  for (const auto& [gene, gene_runs] : std::views::enumerate(runs)) {
    for (const auto& [first_id, last_id] : gene_runs) {
      genes.push_back(gene);
      first_ids.push_back(first_id);
      lengths.push_back(last_id - first_id + 1);
    }
  }
  return {
      {"runs", Table{{{"gene", std::move(genes)}, {"first", std::move(first_ids)}, {"length", std::move(lengths)}}}}};
}

std::vector<Edge> find_intragroup_edges(const Network& network, std::span<const PointDetail* const> details) {
  const auto& [offsets, neighbours] = network.neighbours;
  std::vector<bool> is_intragroup(neighbours.size());
  std::vector<const Genes*> group_by_gene(network.get_gene_count());
  for (const PointDetail* detail : details) {
    for (const Genes& group : detail->get_groups()) {
      for (const GeneId gene : group) group_by_gene[to_index(gene)] = &group;
      for (const GeneId gene : group)
        for (std::size_t arc_index = offsets[to_index(gene)]; arc_index < offsets[to_index(gene) + 1]; ++arc_index)
          if (group_by_gene[to_index(neighbours[arc_index])] == &group) is_intragroup[arc_index] = true;
    }
  }

  std::vector<Edge> edges;
  for (std::size_t gene = 0; gene < network.get_gene_count(); ++gene)
    for (std::size_t arc_index = offsets[gene]; arc_index < offsets[gene + 1]; ++arc_index)
      if (is_intragroup[arc_index] && gene < to_index(neighbours[arc_index]))
        edges.push_back({to_gene_id(gene), neighbours[arc_index]});
  return edges;
}

Table make_edge_table(std::span<const Edge> edges, std::span<const double> arc_weights) {
  std::vector<std::int64_t> a;
  std::vector<std::int64_t> b;
  std::vector<double> weights(edges.size(), missing_real);
  for (const auto& [edge_index, edge] : std::views::enumerate(edges)) {
    a.push_back(to_integer(to_index(edge.a)));
    b.push_back(to_integer(to_index(edge.b)));
    if (!arc_weights.empty())
      weights[edge_index] = std::max(arc_weights[edge_index], arc_weights[edges.size() + edge_index]);
  }
  return Table{{{"a", std::move(a)}, {"b", std::move(b)}, {"weight", std::move(weights)}}};
}

}  // namespace driversweep::report
