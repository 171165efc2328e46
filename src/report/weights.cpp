#include "report/weights.hpp"

#include <algorithm>
#include <format>
#include <limits>
#include <ranges>

#include "driversweep/core/schema.hpp"
#include "report/gene_tables.hpp"

namespace driversweep::report {
namespace {

/// Setting up a diffusion costs as much as computing the weights of this many genes.
constexpr std::size_t setup_cost_in_genes = 200;
constexpr std::size_t min_genes_per_task = 150;
constexpr int weight_digit_count = 2;

std::size_t count_group_genes(const PointDetail& detail) {
  std::size_t gene_count = 0;
  for (const Genes& group : detail.get_groups()) gene_count += group.size();
  return gene_count;
}

}  // namespace

WeightPacker::WeightPacker(const ReportInputs& inputs, std::span<const Point> points,
                           std::span<const PointDetail> details, std::size_t max_gene_count)
    : inputs_{inputs},
      points_{points},
      details_{details},
      remaining_gene_count_{max_gene_count},
      dataset_factory_{inputs.study, inputs.seed} {
  std::map<std::size_t, std::size_t> index_by_task;
  for (const auto& [rank, point] : std::views::enumerate(points.first(details.size()))) {
    if (point.method->result_kind != Method::ResultKind::modules || point.dataset_key.network == no_network ||
        details[rank].get_groups().empty())
      continue;
    const auto [entry, is_new] = index_by_task.try_emplace(point.task_index, ranks_by_task_.size());
    if (is_new) ranks_by_task_.emplace_back();
    ranks_by_task_[entry->second].push_back(rank);
  }
}

void WeightPacker::pack_featured_tasks(PageData& page_data) {
  const auto is_featured_task = [&](const auto& ranks) { return points_[ranks.front()].is_featured; };
  for (const auto& ranks : ranks_by_task_)
    if (is_featured_task(ranks)) pack_task(ranks, std::numeric_limits<std::size_t>::max(), page_data);
  std::erase_if(ranks_by_task_, is_featured_task);
}

void WeightPacker::pack_remaining_tasks(PageData& page_data) {
  for (std::size_t task_index = 0; task_index < ranks_by_task_.size(); ++task_index) {
    const std::size_t gene_quota = std::max(remaining_gene_count_ / (ranks_by_task_.size() - task_index),
                                            setup_cost_in_genes + min_genes_per_task);
    pack_task(ranks_by_task_[task_index], remaining_gene_count_ > 0 ? gene_quota - setup_cost_in_genes : 0, page_data);
  }
  if (unweighted_point_count_ > 0)
    page_data.add_limit_note(
        std::format("At {} points, the farthest and those with the most genes, it has no diffusion weights, "
                    "and draws all lines equally wide.",
                    unweighted_point_count_),
        false);
}

void WeightPacker::pack_task(std::span<const std::size_t> ranks, std::size_t max_gene_count, PageData& page_data) {
  const Point& first_point = points_[ranks.front()];
  std::vector<const PointDetail*> weighted_details;
  Table point_ids;
  std::size_t gene_count = 0;
  for (const std::size_t rank : ranks) {
    if (count_group_genes(details_[rank]) > max_gene_count) continue;
    gene_count = std::max(gene_count, count_group_genes(details_[rank]));  // A task's cuts are nested.
    weighted_details.push_back(&details_[rank]);
    point_ids.add_row({{schema::point, to_integer(points_[rank].id)}});
  }
  unweighted_point_count_ += ranks.size() - weighted_details.size();
  const Dataset dataset = dataset_factory_.get_dataset(first_point.dataset_key);
  const std::vector<Edge> edges = find_intragroup_edges(*dataset.network, weighted_details);
  if (edges.empty()) return;

  std::vector<Edge> arcs = edges;
  for (const Edge& edge : edges) arcs.push_back({edge.b, edge.a});
  std::unique_ptr<Solver>& solver = solvers_[first_point.method];
  if (!solver) solver = first_point.method->make_solver(inputs_.study, {.seed = inputs_.seed});
  const std::vector<double> weights = solver->compute_edge_weights(dataset, first_point.settings, arcs);
  if (weights.empty()) return;
  remaining_gene_count_ -= std::min(remaining_gene_count_, gene_count + setup_cost_in_genes);
  const Tables tables{{"points", std::move(point_ids)}, {"edges", make_edge_table(edges, weights)}};
  if (!page_data.add_pack(std::format("weights {}", first_point.task_index), tables, weight_digit_count))
    unweighted_point_count_ += weighted_details.size();
}

}  // namespace driversweep::report
