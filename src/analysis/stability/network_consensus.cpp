#include "analysis/stability/network_consensus.hpp"

#include <algorithm>

#include "analysis/observed.hpp"

namespace driversweep::analysis {
namespace {

/// The coordinates of `points`; a coordinate that differs between them is missing.
Row get_common_coordinates(const ObservedResults& observed, std::span<const std::size_t> points) {
  const Table coordinates = observed.prepend_coordinates(points, {});
  Row row;
  for (Column column : coordinates.get_columns()) {
    if (column.name == "point") continue;
    const bool is_constant = std::visit(
        [](const auto& cells) { return std::ranges::count(cells, cells.front()) == std::ssize(cells); }, column.values);
    column.resize(is_constant ? 1 : 0);
    column.resize(1);
    row.emplace_back(column.name, column.at(0));
  }
  return row;
}

void add_consensus(const Study& study, const ObservedResults& observed, const ObservedGroups& groups, const Grid& grid,
                   std::span<const std::size_t> indices, Table& table) {
  std::vector<std::size_t> points;
  std::vector<NetworkModules> results;
  for (const std::size_t index : indices) {
    const std::size_t point = grid.points[index];
    const auto network_index = find_network_index(observed.get_points(), point, study);
    if (!network_index || *network_index < 0) continue;
    points.push_back(point);
    const auto modules = groups.get_groups(point);
    results.push_back({&study.networks[*network_index].network, {modules.begin(), modules.end()}});
  }
  if (results.size() < 2) return;
  const Row coordinates = get_common_coordinates(observed, points);
  std::int64_t module_number = 0;
  for (const auto& [genes, cells] : grid.method->compute_consensus(results)) {
    Row row = coordinates;
    row.insert(row.end(), {{"networks", to_integer(results.size())},
                           {"module", ++module_number},
                           {"size", to_integer(genes.size())},
                           {"genes", genes}});
    row.insert(row.end(), cells.begin(), cells.end());
    table.add_row(std::move(row));
  }
}

}  // namespace

Table build_network_consensus_table(const Study& study, const ObservedResults& observed, const ObservedGroups& groups) {
  Table table;
  for (const Grid& grid : observed.get_grids()) {
    if (grid.method->compute_consensus == nullptr) continue;
    for (const std::vector<std::size_t>& indices : grid.group_into_series(0))
      add_consensus(study, observed, groups, grid, indices, table);
  }
  return table;
}

}  // namespace driversweep::analysis
