#include "analysis/observed_groups.hpp"

#include <algorithm>
#include <utility>

#include "analysis/observed.hpp"
#include "analysis/significance/replicate_rows.hpp"
#include "driversweep/core/schema.hpp"

namespace driversweep::analysis {

ObservedGroups::ObservedGroups(const TableSource& results, std::size_t point_count)
    : results_{&results}, points_(point_count) {
  read_genes("modules");
  read_genes("pairs");
  const Table ungrouped = read_observed_rows(results, "ungrouped", std::vector<std::string>{"point", "genes"});
  for (std::size_t row = 0; row < ungrouped.get_row_count(); ++row)
    points_.at(static_cast<std::size_t>(ungrouped.get_cells(schema::point)[row])).ungrouped_genes =
        ungrouped.get_gene_lists("genes")[row];
}

Genes ObservedGroups::get_selected_genes(std::size_t point) const {
  Genes genes = compute_union(get_groups(point));
  const auto first_ungrouped = genes.insert_range(genes.end(), points_[point].ungrouped_genes);
  std::ranges::inplace_merge(genes, first_ungrouped);
  return genes;
}

void ObservedGroups::read_genes(std::string_view table) {
  const ReplicateRows observed_rows{.end = count_observed_rows(*results_, table)};
  observed_rows.for_each_block([&](std::size_t block_start, std::size_t row_count) {
    const Table point_column = read_column(*results_, table, "point", block_start, row_count);
    const std::span<const std::int64_t> point_by_row = point_column.get_cells(schema::point);
    std::vector<Column> gene_columns = read_column(*results_, table, "genes", block_start, row_count).take_columns();
    auto& gene_lists = std::get<std::vector<Genes>>(gene_columns.at(0).values);
    for (std::size_t row = 0; row < row_count; ++row) {
      Point& point = points_.at(static_cast<std::size_t>(point_by_row[row]));
      if (point.genes.empty()) point = {table, block_start + row, {}};
      point.genes.push_back(std::move(gene_lists[row]));
    }
  });
}

Table ObservedGroups::read_group_column(std::size_t point, const std::string& column) const {
  const auto& [table, first_row, groups, ungrouped_genes] = points_[point];
  return groups.empty() ? Table{} : read_column(*results_, table, column, first_row, groups.size());
}

}  // namespace driversweep::analysis
