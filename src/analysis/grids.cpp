#include "analysis/grids.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <optional>
#include <ranges>
#include <utility>

#include "analysis/observed.hpp"
#include "driversweep/core/schema.hpp"
#include "driversweep/randomize/datasets.hpp"

namespace driversweep::analysis {
namespace {

/// The column `chosen` lists, space-separated, the parameters whose values the method selected automatically.
bool is_chosen_by_method(const Table& points, std::string_view parameter, std::size_t row) {
  if (points.find("chosen") == nullptr) return false;
  return (" " + points.get_texts("chosen")[row] + " ").find(" " + std::string{parameter} + " ") != std::string::npos;
}

/// Returns nullopt if the coordinate is missing, or if the method selected it, which makes it depend on the others.
std::optional<Value> get_coordinate_value(const Table& points, std::string_view column, std::size_t row) {
  const Column* source_column = points.find(column);
  if (source_column == nullptr) return std::nullopt;
  if (is_chosen_by_method(points, column, row)) return std::nullopt;
  const Cell cell = source_column->at(row);
  if (const auto* text = std::get_if<std::string>(&cell); text != nullptr && !text->empty()) return *text;
  if (const auto* integer = std::get_if<std::int64_t>(&cell); integer != nullptr && *integer != missing_integer)
    return *integer;
  if (const auto* real = std::get_if<double>(&cell); real != nullptr && !std::isnan(*real)) return *real;
  return std::nullopt;
}

/// The index of the axis parameter that a point sets, and its value.
using Level = std::pair<std::size_t, Value>;

/// The first of `alternatives` with a value is the configured one. Later ones are derived from it, as delta is from
/// k_total.
Level get_point_level(const Table& points, std::span<const Parameter* const> alternatives, std::size_t row) {
  for (std::size_t index = 0; index < alternatives.size(); ++index)
    if (const std::optional<Value> value = get_coordinate_value(points, alternatives[index]->name, row))
      return {index, *value};
  return {alternatives.size(), Value{}};
}

/// `values` has one element per point and contains `baseline`.
template <class T>
Axis make_axis(std::string_view name, const std::vector<T>& values, const T& baseline) {
  std::vector<T> sorted_values = values;
  sort_unique(sorted_values);
  const auto find_level = [&](const T& value) {
    return static_cast<std::uint32_t>(std::ranges::lower_bound(sorted_values, value) - sorted_values.begin());
  };
  Axis axis{std::string{name}, sorted_values.size(), find_level(baseline), {}};
  for (const T& value : values) axis.point_levels.push_back(find_level(value));
  return axis;
}

Axis make_network_axis(const Table& points, const Grid& grid, const Study& study) {
  const std::span<const std::string> names = points.get_cells(schema::network);
  std::vector<NetworkIndex> network_indices;
  bool has_single_network = true;
  for (const std::size_t row : grid.points) {
    has_single_network = has_single_network && names[row] == names[grid.points.front()];
    network_indices.push_back(find_network_index(points, row, study).value_or(std::ssize(study.networks)));
  }
  return make_axis(has_single_network ? "min_confidence" : "network", network_indices,
                   std::ranges::min(network_indices));
}

/// Builds the axis of one parameter, or of mutually exclusive `alternatives`; it is named `label` if the grid uses
/// several. The baseline is the first one's default (or, without one, its first choice) if a point has it, else its
/// middle value.
Axis make_parameter_axis(const Table& points, const Grid& grid, std::span<const Parameter* const> alternatives,
                         std::string_view label) {
  std::vector<Level> levels;
  levels.reserve(grid.points.size());
  for (const std::size_t row : grid.points) levels.push_back(get_point_level(points, alternatives, row));
  std::vector<Level> candidate_levels = levels;
  sort_unique(candidate_levels);
  const std::size_t first_alternative = candidate_levels.front().first;
  if (first_alternative == alternatives.size()) return make_axis(label, levels, levels.front());
  const bool has_mixed_alternatives =
      std::erase_if(candidate_levels, [&](const Level& level) { return level.first != first_alternative; }) > 0;
  const Parameter& parameter = *alternatives[first_alternative];
  const std::optional<Value> default_value = parameter.default_value || parameter.choices.empty()
                                                 ? parameter.default_value
                                                 : Value{std::string{parameter.choices.front()}};
  const auto default_level =
      std::ranges::find_if(candidate_levels, [&](const Level& level) { return level.second == default_value; });
  return make_axis(
      has_mixed_alternatives ? label : parameter.name, levels,
      default_level != candidate_levels.end() ? *default_level : candidate_levels[candidate_levels.size() / 2]);
}

bool is_cut(const Parameter& parameter) { return parameter.role != Role::none; }

/// Parameters with the same label share an axis. The last axis is reserved for the cut parameters.
std::string_view get_axis_label(const Parameter& parameter) {
  if (is_cut(parameter)) return "cut";
  return parameter.alternative_group.empty() || parameter.alternative_group == "cut" ? parameter.name
                                                                                     : parameter.alternative_group;
}

void add_axes(Grid& grid, const Table& points, const Study& study) {
  std::map<std::string_view, std::vector<const Parameter*>> parameters_by_label;
  for (const Parameter& parameter : grid.method->parameters)
    parameters_by_label[get_axis_label(parameter)].push_back(&parameter);

  grid.axes.push_back(make_network_axis(points, grid, study));
  for (const Parameter& parameter : grid.method->parameters) {
    const std::string_view label = get_axis_label(parameter);
    if (is_cut(parameter) || parameters_by_label[label].front() != &parameter) continue;
    Axis axis = make_parameter_axis(points, grid, parameters_by_label[label], label);
    if (axis.level_count > 1) grid.axes.push_back(std::move(axis));
  }
  grid.axes.push_back(make_parameter_axis(points, grid, parameters_by_label["cut"], "cut"));
}

/// If the baseline point is missing, returns the index of the first point with the minimum Hamming distance to it.
std::size_t find_baseline_index(const Grid& grid) {
  std::vector<std::size_t> distance(grid.points.size());
  for (const Axis& axis : grid.axes)
    for (auto&& [point_distance, level] : std::views::zip(distance, axis.point_levels))
      point_distance += level == axis.baseline_level ? 0 : 1;
  return static_cast<std::size_t>(std::ranges::min_element(distance) - distance.begin());
}

}  // namespace

std::vector<std::vector<std::size_t>> Grid::group_into_series(std::size_t varied_axis) const {
  std::map<std::vector<std::uint32_t>, std::size_t> series_index_by_levels;
  std::vector<std::vector<std::size_t>> index_sets;
  std::vector<std::uint32_t> other_levels(axes.size());
  for (std::size_t index = 0; index < points.size(); ++index) {
    for (std::size_t axis = 0; axis < axes.size(); ++axis)
      other_levels[axis] = axis == varied_axis ? 0 : axes[axis].point_levels[index];
    const auto [entry, is_new] = series_index_by_levels.try_emplace(other_levels, index_sets.size());
    if (is_new) index_sets.emplace_back();
    index_sets[entry->second].push_back(index);
  }
  return index_sets;
}

std::vector<std::size_t> Grid::get_baseline_series(std::size_t varied_axis) const {
  const auto index_sets = group_into_series(varied_axis);
  return *std::ranges::find_if(index_sets,
                               [&](const auto& set) { return std::ranges::binary_search(set, baseline_index); });
}

std::vector<std::vector<std::size_t>> Grid::group_by_level(std::size_t axis) const {
  std::vector<std::vector<std::size_t>> index_sets(axes[axis].level_count);
  for (const auto& [index, level] : std::views::enumerate(axes[axis].point_levels)) index_sets[level].push_back(index);
  return index_sets;
}

Cohort make_grid_cohort(const Grid& grid, const Study& study) {
  return *randomize::DatasetFactory{study, 0}
              .get_dataset(make_dataset_key(*grid.method, grid.cohort, no_network, study))
              .cohort;
}

ObservedResults::ObservedResults(const TableSource& results, const Study& study, std::span<const Method> methods)
    : points_{read_observed_rows(results, "points")} {
  if (points_.get_row_count() == 0) return;
  const std::vector<std::string> names = get_coordinate_names(methods);
  std::vector<Column> coordinates;
  for (const Column& column : points_.get_columns()) {
    if (std::ranges::find(names, column.name) != names.end()) coordinates.push_back(column);
  }
  coordinates_ = Table{std::move(coordinates)};
  cut_parameters_ = find_cut_parameters(points_, methods);

  const auto method_names = points_.get_cells(schema::method);
  const auto cohort_names = points_.get_cells(schema::cohort);
  for (std::size_t row = 0; row < points_.get_row_count(); ++row) {
    const Method* method = &get_method(methods, method_names[row]);
    if (grids_.empty() || grids_.back().method != method || grids_.back().cohort != cohort_names[row])
      grids_.push_back({method, cohort_names[row], {}, {}});
    grids_.back().points.push_back(row);
    grid_index_by_point_.push_back(grids_.size() - 1);
  }
  for (Grid& grid : grids_) {
    add_axes(grid, points_, study);
    grid.baseline_index = find_baseline_index(grid);
  }
}

void ObservedResults::select_baselines(std::span<const std::size_t> requested_points, const Study& study) {
  if (requested_points.empty()) return;
  for (Grid& grid : grids_) {
    Grid requested_grid{grid.method, grid.cohort, {}, {}};
    std::ranges::set_intersection(grid.points, requested_points, std::back_inserter(requested_grid.points));
    grid.is_requested = !requested_grid.points.empty();
    if (!grid.is_requested) continue;
    add_axes(requested_grid, points_, study);
    const std::size_t point = requested_grid.points[find_baseline_index(requested_grid)];
    grid.has_stored_baseline = point == grid.get_baseline_point();
    grid.baseline_index = static_cast<std::size_t>(std::ranges::lower_bound(grid.points, point) - grid.points.begin());
  }
}

std::vector<double> ObservedResults::get_role_values(Role role) const {
  std::vector<double> values(points_.get_row_count());
  for (const Grid& grid : grids_) {
    const std::vector<double> column = get_numeric_column(points_, grid.method->find_parameter_name(role));
    for (const std::size_t point : grid.points) values[point] = column[point];
  }
  return values;
}

Table ObservedResults::prepend_coordinates(std::span<const std::size_t> rows, Table table) const {
  std::vector<Column> columns = coordinates_.select_rows(rows).take_columns();
  columns.push_back({schema::point, std::vector<std::int64_t>(rows.begin(), rows.end())});
  std::ranges::move(std::move(table).take_columns(), std::back_inserter(columns));
  return Table{std::move(columns)};
}

}  // namespace driversweep::analysis
