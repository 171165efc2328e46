#include "analysis/observed.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/grids.hpp"
#include "analysis/significance/replicate_rows.hpp"
#include "core/cohort_names.hpp"
#include "core/network_selection.hpp"
#include "driversweep/core/schema.hpp"

namespace driversweep::analysis {
namespace {

/// Binary search for the first row at or after `low` for which `is_before` is false. `is_before` receives the row's
/// cell of `column` as a table.
std::size_t find_partition_point(const TableSource& results, std::string_view table, const std::string& column,
                                 std::size_t low, auto is_before) {
  for (std::size_t high = results.get_row_count(table); low < high;) {
    const std::size_t middle = std::midpoint(low, high);
    if (is_before(read_column(results, table, column, middle, 1)))
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

}  // namespace

std::size_t count_observed_rows(const TableSource& results, std::string_view table) {
  return find_partition_point(results, table, "replicate", 0,
                              [](const Table& cell) { return cell.get_cells(schema::replicate).front() == 0; });
}

Table read_observed_rows(const TableSource& results, std::string_view table, std::span<const std::string> columns) {
  const std::size_t row_count = count_observed_rows(results, table);
  return row_count == 0 ? Table{} : results.read_rows(table, 0, row_count, columns);
}

Table read_point_rows(const TableSource& results, std::string_view table, std::size_t point) {
  const auto find_first_row = [&](std::size_t min_point) {
    return find_partition_point(results, table, "point", 0, [&](const Table& cell) {
      return cell.get_cells(schema::point).front() < to_integer(min_point);
    });
  };
  const std::size_t first_row = find_first_row(point);
  return results.read_rows(table, first_row, find_first_row(point + 1) - first_row, {});
}

std::vector<ReplicateRows> find_replicate_rows(const TableSource& results, std::string_view table) {
  const std::string column = "randomization";
  std::vector<ReplicateRows> row_ranges;
  for (std::size_t first_row = count_observed_rows(results, table); first_row < results.get_row_count(table);
       first_row = row_ranges.back().end) {
    const std::string name = read_column(results, table, column, first_row, 1).get_texts(column).front();
    const auto has_same_randomization = [&](const Table& cell) { return cell.get_texts(column).front() == name; };
    row_ranges.push_back({parse_randomization(name), first_row,
                          find_partition_point(results, table, column, first_row + 1, has_same_randomization)});
  }
  return row_ranges;
}

std::vector<std::string> get_coordinate_names(std::span<const Method> methods) {
  std::vector<std::string> names{"method", "cohort", "network", "min_confidence", "randomization", "replicate"};
  for (const Method& method : methods)
    for (const Parameter& parameter : method.parameters)
      if (std::ranges::find(names, parameter.name) == names.end()) names.emplace_back(parameter.name);
  return names;
}

std::optional<NetworkIndex> find_network_index(const Table& points, std::size_t row, const Study& study) {
  const double min_confidence = points.get_cells(schema::min_confidence)[row];
  return find_network(points.get_cells(schema::network)[row],
                      std::isnan(min_confidence) ? std::nullopt : std::optional{min_confidence}, study);
}

DatasetKey make_dataset_key(const Method& method, std::string_view cohort, NetworkIndex network, const Study& study) {
  return {.subcohort = find_subcohort(cohort, study),
          .network = network,
          .includes_hypermutated = method.inputs.uses_hypermutated_samples};
}

std::vector<Parameter> find_cut_parameters(const Table& table, std::span<const Method> methods) {
  std::vector<Parameter> parameters;
  for (const Method& method : methods)
    for (const Parameter& parameter : method.parameters)
      if (parameter.role != Role::none && table.find(parameter.name) &&
          !std::ranges::contains(parameters, parameter.name, &Parameter::name))
        parameters.push_back(parameter);
  return parameters;
}

std::vector<std::size_t> find_baseline_points(const TableSource& results, const Study& study,
                                              std::span<const Method> methods) {
  const ObservedResults observed{results, study, methods};
  std::vector<std::size_t> rows;
  for (const Grid& grid : observed.get_grids()) rows.push_back(grid.get_baseline_point());
  return rows;
}

std::vector<double> get_numeric_column(const Table& table, std::string_view column) {
  std::vector<double> values(table.get_row_count(), missing_real);
  const Column* source_column = table.find(column);
  if (source_column == nullptr) return values;
  if (const auto* reals = std::get_if<std::vector<double>>(&source_column->values)) return *reals;
  const std::span<const std::int64_t> integers = table.get_integers(column);
  for (std::size_t row = 0; row < values.size(); ++row)
    if (integers[row] != missing_integer) values[row] = static_cast<double>(integers[row]);
  return values;
}

}  // namespace driversweep::analysis
