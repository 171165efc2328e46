#include "analysis/stability/sensitivity.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "analysis/observed.hpp"
#include "driversweep/core/schema.hpp"

namespace driversweep::analysis {
namespace {

using Partition = std::vector<std::vector<std::size_t>>;
using Outputs = std::vector<std::pair<std::string, std::vector<double>>>;

/// The sum of squared deviations of `values` from the mean of their subset in `partition`.
double compute_within_sum_of_squares(const Partition& partition, std::span<const double> values) {
  double sum_of_squares = 0;
  for (const std::vector<std::size_t>& subset : partition) {
    double sum = 0;
    for (const std::size_t index : subset) sum += values[index];
    const double mean = sum / static_cast<double>(subset.size());
    for (const std::size_t index : subset) sum_of_squares += (values[index] - mean) * (values[index] - mean);
  }
  return sum_of_squares;
}

bool is_full_factorial(const Grid& grid) {
  double cell_count = 1;
  for (const Axis& axis : grid.axes) cell_count *= static_cast<double>(axis.level_count);
  return cell_count == static_cast<double>(grid.points.size());
}

/// Each output's value at every observed point.
Outputs collect_outputs(const Study& study, const ObservedResults& observed, const Table& changes) {
  std::vector<std::string> score_names{"modules", "genes"};
  for (const Parameter& parameter : observed.get_cut_parameters())
    if (parameter.role == Role::threshold) score_names.emplace_back(parameter.name);
  score_names.insert(score_names.end(), {"dmss", "ctss", "mcas"});
  for (const Reference& reference : study.references) score_names.push_back(reference.name + "_hits");
  Outputs outputs;
  for (const std::string& name : score_names)
    outputs.emplace_back(name, get_numeric_column(observed.get_points(), name));
  const std::vector<double> gene_counts = get_numeric_column(observed.get_points(), "genes");
  for (const std::string name : {"gene_change", "pair_change"}) {
    // An empty result counts as the maximum change, 1.
    std::vector<double>& values = outputs.emplace_back(name, get_numeric_column(changes, name)).second;
    for (std::size_t point = 0; point < values.size(); ++point)
      if (gene_counts[point] == 0 && std::isnan(values[point])) values[point] = 1;
  }
  outputs.emplace_back("module_agreement", get_numeric_column(changes, "module_agreement"));
  return outputs;
}

/// first_order = Var(E[Y | axis]) / Var(Y), and total = E[Var(Y | the other axes)] / Var(Y).
void add_sobol_indices(const Grid& grid, const Outputs& outputs, Table& table) {
  Partition trivial_partition(1);
  std::vector<Partition> level_partitions;
  std::vector<Partition> series_partitions;
  for (std::size_t index = 0; index < grid.points.size(); ++index) trivial_partition.front().push_back(index);
  for (std::size_t axis = 0; axis < grid.axes.size(); ++axis) {
    level_partitions.push_back(grid.group_by_level(axis));
    series_partitions.push_back(grid.group_into_series(axis));
  }
  for (const auto& [name, values_by_point] : outputs) {
    std::vector<double> values;
    values.reserve(grid.points.size());
    for (const std::size_t point : grid.points) values.push_back(values_by_point[point]);
    const double sum_of_squares = compute_within_sum_of_squares(trivial_partition, values);
    const bool has_variance =
        sum_of_squares > 1e-20 * values.front() * values.front() * static_cast<double>(values.size());
    // A threshold that the sweep sets is an input, not an output.
    const bool is_swept_threshold = name == grid.method->find_parameter_name(Role::threshold) &&
                                    grid.get_cut_axis().level_count > 1 &&
                                    grid.get_cut_axis().name != grid.method->find_parameter_name(Role::size_limit);
    if (!has_variance || is_swept_threshold) continue;
    for (std::size_t axis = 0; axis < grid.axes.size(); ++axis)
      if (grid.axes[axis].level_count > 1)
        table.add_row({{schema::method, std::string{grid.method->name}},
                       {schema::cohort, grid.cohort},
                       {"output", name},
                       {"parameter", grid.axes[axis].name},
                       {"first_order", std::max(0.0, 1 - compute_within_sum_of_squares(level_partitions[axis], values) /
                                                             sum_of_squares)},
                       {"total", std::min(1.0, compute_within_sum_of_squares(series_partitions[axis], values) /
                                                   sum_of_squares)}});
  }
}

}  // namespace

Table build_sensitivity_table(const Study& study, const ObservedResults& observed, const Table& changes) {
  const Outputs outputs = collect_outputs(study, observed, changes);
  Table table;
  for (const Grid& grid : observed.get_grids())
    if (is_full_factorial(grid)) add_sobol_indices(grid, outputs, table);
  return table;
}

}  // namespace driversweep::analysis
