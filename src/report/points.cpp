#include "report/points.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <ranges>
#include <set>
#include <tuple>
#include <utility>

#include "analysis/observed.hpp"
#include "core/format.hpp"
#include "driversweep/core/error.hpp"
#include "driversweep/core/schema.hpp"
#include "io/export/write_table.hpp"

namespace driversweep::report {
namespace {

Settings read_point_settings(const ReportInputs& inputs, const Method& method, const Table& observed, std::size_t row) {
  const auto fixed_settings = inputs.fixed_settings.find(method.name);
  Settings settings = fixed_settings == inputs.fixed_settings.end() ? Settings{} : fixed_settings->second;
  std::set<std::string_view> resolved_alternatives;
  for (const Parameter& parameter : method.parameters) {
    const Column* column = observed.find(parameter.name);
    if (column == nullptr) continue;
    settings.values.erase(column->name);
    const Cell cell = column->at(row);
    if (io::format_cell(cell).empty()) continue;
    if (!parameter.alternative_group.empty() && !resolved_alternatives.insert(parameter.alternative_group).second)
      continue;
    std::visit(
        [&]<class T>(const T& value) {
          if constexpr (std::is_constructible_v<Value, T>) settings.values[column->name] = value;
        },
        cell);
  }
  return settings;
}

DatasetKey read_dataset_key(const Method& method, const Study& study, const Table& observed, std::size_t row) {
  const auto network = analysis::find_network_index(observed, row, study);
  if (!network)
    throw InputError{
        "a point refers to a network that is missing from the results; run the sweep again with --overwrite"};
  return analysis::make_dataset_key(method, observed.get_cells(schema::cohort)[row], *network, study);
}

std::vector<Point> read_points(const ReportInputs& inputs, const Table& observed) {
  std::vector<Point> points(observed.get_row_count());
  std::map<std::tuple<const Method*, DatasetKey, decltype(Settings::values)>, std::size_t> task_indices;
  for (std::size_t row = 0; row < points.size(); ++row) {
    const Method& method = get_method(inputs.methods, observed.get_cells(schema::method)[row]);
    Point& point = points[row];
    point = {row, &method, read_dataset_key(method, inputs.study, observed, row),
             read_point_settings(inputs, method, observed, row)};
    auto task_values = point.settings.values;
    for (const Parameter& parameter : method.parameters)
      if (parameter.stage == Stage::point) task_values.erase(std::string{parameter.name});
    point.task_index =
        task_indices.try_emplace({point.method, point.dataset_key, std::move(task_values)}, task_indices.size())
            .first->second;
  }
  return points;
}

/// Returns the number of coordinates that differ. A different cohort outweighs all other coordinates combined.
std::size_t compute_point_distance(const Point& a, const Point& b) {
  std::size_t difference_count = a.dataset_key.network != b.dataset_key.network ? 1 : 0;
  for (const auto& [name, value] : a.settings.values) {
    const auto other = b.settings.values.find(name);
    if (other == b.settings.values.end() || other->second != value) ++difference_count;
  }
  return difference_count + (a.dataset_key.subcohort != b.dataset_key.subcohort ? a.method->parameters.size() + 2 : 0);
}

bool has_drivers_table(const Method& method) { return std::ranges::contains(method.detail_tables, "drivers"); }

/// Sorts by distance to the reference point of each point's method, with `requested_points` first. Among the featured
/// points, a method that ranks driver genes is first.
void sort_by_distance(std::vector<Point>& points, const std::map<const Method*, Point>& reference_points,
                      std::span<const std::size_t> requested_points) {
  std::vector<std::tuple<bool, bool, bool, std::size_t, std::size_t>> keys(points.size());
  for (const Point& point : points)
    keys[point.id] = {!point.is_featured, !std::ranges::binary_search(requested_points, point.id),
                      point.is_featured && !has_drivers_table(*point.method),
                      compute_point_distance(point, reference_points.at(point.method)), point.id};
  std::ranges::sort(points, {}, [&](const Point& point) { return keys[point.id]; });
}

Row make_method_row(const Method& method) {
  return {{"name", std::string{method.name}},
          {"title", std::string{method.title}},
          {"citation", std::string{method.citation}},
          {"finds", method.result_kind == Method::ResultKind::pairs ? "pairs" : "modules"},
          {"uses_pathways", std::int64_t{method.inputs.uses_pathways}},
          {"uses_hypermutated", std::int64_t{method.inputs.uses_hypermutated_samples}},
          {"ranks_drivers", std::int64_t{has_drivers_table(method)}},
          {"has_starts", std::int64_t{method.get_start_count != nullptr}}};
}

void add_parameter_rows(const Method& method, std::span<const Point> points, Table& parameters) {
  constexpr std::array role_names{"", "size_limit", "threshold"};  // In the order of Role.
  for (const Parameter& parameter : method.parameters) {
    std::set<Value> values;
    for (const Point& point : points) {
      const auto iterator = point.settings.values.find(parameter.name);
      if (point.method == &method && iterator != point.settings.values.end()) values.insert(iterator->second);
    }
    const auto format_value = [](const Value& value) {
      return std::visit([](const auto& typed_value) { return io::format_cell(typed_value); }, value);
    };
    parameters.add_row({{schema::method, std::string{method.name}},
                        {"name", std::string{parameter.name}},
                        {"help", std::string{parameter.help}},
                        {"role", role_names.at(std::to_underlying(parameter.role))},
                        {"alternative", std::string{parameter.alternative_group}},
                        {"values", join(values | std::views::transform(format_value), " ")}});
  }
}

Table read_listed_stability(const TableSource& results, std::span<const std::size_t> ids) {
  const std::vector<std::string> columns{"point", "baseline_point", "gene_change", "module_agreement", "pair_change"};
  const Table stability = results.read_table("stability", columns);
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < stability.get_row_count(); ++row)
    if (std::ranges::binary_search(ids, static_cast<std::size_t>(stability.get_cells(schema::point)[row])))
      rows.push_back(row);
  return stability.select_rows(rows);
}

}  // namespace

std::vector<Point> rank_points(const ReportInputs& inputs, const Table& observed) {
  std::vector<Point> points = read_points(inputs, observed);
  std::map<const Method*, Point> reference_points;
  for (const std::size_t row : analysis::find_baseline_points(inputs.results, inputs.study, inputs.methods))
    reference_points.try_emplace(points[row].method, points[row]);
  for (const Point& point : points) reference_points.try_emplace(point.method, point);
  sort_by_distance(points, reference_points, inputs.requested_points);

  reference_points.clear();
  for (Point& point : points) point.is_featured = reference_points.try_emplace(point.method, point).second;
  sort_by_distance(points, reference_points, inputs.requested_points);
  return points;
}

Tables make_point_tables(const ReportInputs& inputs, const Table& observed, std::span<const Point> ranked_points,
                         std::size_t listed_count, std::size_t searched_count) {
  std::map<std::size_t, std::size_t> rank_by_id;
  for (std::size_t rank = 0; rank < listed_count; ++rank) rank_by_id[ranked_points[rank].id] = rank;

  std::vector<std::size_t> ids;
  Table annotations;
  for (const auto& [id, rank] : rank_by_id) {
    ids.push_back(id);
    annotations.add_row({{"featured", std::int64_t{ranked_points[rank].is_featured}},
                         {"searched", std::int64_t{rank < searched_count}},
                         {"variant", to_variant_number(ranked_points[rank].dataset_key.network)},
                         {"weights", to_integer(ranked_points[rank].task_index)}});
  }
  const Table listed_rows = observed.select_rows(ids);
  std::vector<Column> columns{annotations.get_columns().begin(), annotations.get_columns().end()};
  for (const Column& column : listed_rows.get_columns())
    if (column.name != "randomization" && column.name != "observed_point") columns.push_back(column);

  Tables tables{{"points", Table{std::move(columns)}}, {"stability", read_listed_stability(inputs.results, ids)}};
  for (const Point& point : ranked_points | std::views::take_while(&Point::is_featured)) {
    tables["methods"].add_row(make_method_row(*point.method));
    add_parameter_rows(*point.method, ranked_points, tables["parameters"]);
  }
  for (const Method& method : inputs.methods) tables["available_methods"].add_row(make_method_row(method));
  return tables;
}

}  // namespace driversweep::report
