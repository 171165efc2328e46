#include "store/coordinates.hpp"

#include <algorithm>
#include <set>

#include "core/cohort_names.hpp"
#include "core/network_selection.hpp"
#include "driversweep/core/schema.hpp"

namespace driversweep::store {
namespace {

Column make_empty_column(std::string_view name, Parameter::Kind kind) {
  if (kind == Parameter::Kind::integer) return {std::string{name}, std::vector<std::int64_t>{}};
  if (kind == Parameter::Kind::real) return {std::string{name}, std::vector<double>{}};
  return {std::string{name}, std::vector<std::string>{}};
}

const Value* find_value(const Settings& settings, std::string_view name) {
  const auto iterator = settings.values.find(name);
  return iterator == settings.values.end() ? nullptr : &iterator->second;
}

/// True if `parameter` has several values, or is set at any point and is a threshold or has no default.
bool is_swept(const Catalog& catalog, const Method& method, const Parameter& parameter) {
  std::set<Value> values;
  const auto collect_value = [&](const Settings& settings) {
    if (const Value* value = find_value(settings, parameter.name)) values.insert(*value);
  };
  std::set<std::uint32_t> visited_list_ids;
  for (const auto& [configuration_id, point_list_id] : catalog.get_grids()) {
    if (catalog.get_configurations()[configuration_id].method != method.name) continue;
    collect_value(catalog.get_configurations()[configuration_id].settings);
    if (visited_list_ids.insert(point_list_id).second)
      std::ranges::for_each(catalog.get_point_lists()[point_list_id].points, collect_value);
  }
  return values.size() > (parameter.default_value && parameter.role != Role::threshold ? 1 : 0);
}

template <class T>
void set_parameter(std::vector<T>& cells, const std::string& name, const Settings& shared_settings,
                   std::span<const Settings> points) {
  if constexpr (!std::is_same_v<T, Genes>) {
    if (const Value* value = find_value(shared_settings, name)) return cells.assign(cells.size(), std::get<T>(*value));
    for (std::size_t row = 0; row < points.size(); ++row)
      if (const Value* value = find_value(points[row], name)) cells[row] = std::get<T>(*value);
  }
}

}  // namespace

Coordinates::Coordinates(const Catalog& catalog, std::span<const Method> methods, const Study& study)
    : methods_{methods}, study_{&study} {
  const auto add_columns = [&](auto is_stored) {
    for (const Method& method : methods)
      for (const Parameter& parameter : method.parameters)
        if (!std::ranges::contains(parameter_columns_, parameter.name, &Column::name) && is_stored(method, parameter))
          parameter_columns_.push_back(make_empty_column(parameter.name, parameter.kind));
  };
  add_columns([](const Method& /*method*/, const Parameter& parameter) { return parameter.is_always_stored; });
  add_columns([&](const Method& method, const Parameter& parameter) { return is_swept(catalog, method, parameter); });
}

NetworkIndex Coordinates::find_network_index(const TaskConfiguration& configuration) const {
  return find_network(configuration.network, configuration.min_confidence, *study_)
      .value_or(std::ssize(study_->networks));
}

bool Coordinates::is_ordered_before(const TaskConfiguration& a, const TaskConfiguration& b) const {
  const auto make_sort_key = [this](const TaskConfiguration& configuration) {
    return std::tuple{&get_method(methods_, configuration.method), configuration.cohort != full_cohort_name,
                      std::string_view{configuration.cohort}, find_network_index(configuration)};
  };
  return make_sort_key(a) != make_sort_key(b) ? make_sort_key(a) < make_sort_key(b)
                                              : is_ordered_before(a.method, a.settings, b.settings);
}

bool Coordinates::is_ordered_before(const std::string& method, const Settings& a, const Settings& b) const {
  for (const Parameter& parameter : get_method(methods_, method).parameters) {
    const Value* value_a = find_value(a, parameter.name);
    const Value* value_b = find_value(b, parameter.name);
    if ((value_a == nullptr) != (value_b == nullptr)) return value_b == nullptr;
    if (value_a == nullptr || *value_a == *value_b) continue;
    const auto* choice = std::get_if<std::string>(value_a);
    if (choice == nullptr) return *value_a < *value_b;
    return std::ranges::find(parameter.choices, *choice) <
           std::ranges::find(parameter.choices, std::get<std::string>(*value_b));
  }
  return false;
}

std::vector<Column> Coordinates::make_columns(const TaskConfiguration& configuration, Replicate replicate,
                                              std::span<const Settings> points, const Table& selected_values) const {
  const std::size_t row_count = points.size();
  std::vector<Column> columns;
  columns.reserve(parameter_columns_.size() + 16);
  columns.push_back({schema::method, std::vector(row_count, configuration.method)});
  columns.push_back({schema::cohort, std::vector(row_count, configuration.cohort)});
  columns.push_back({schema::network, std::vector(row_count, configuration.network)});
  columns.push_back(
      {schema::min_confidence, std::vector(row_count, configuration.min_confidence.value_or(missing_real))});
  columns.push_back({schema::randomization, std::vector(row_count, std::string{get_name(replicate.randomization)})});
  columns.push_back({schema::replicate, std::vector<std::int64_t>(row_count, replicate.number)});
  for (const Column& empty_column : parameter_columns_) {
    const Column* selected_column = selected_values.find(empty_column.name);
    Column& column = columns.emplace_back(selected_column != nullptr ? *selected_column : empty_column);
    column.resize(row_count);
    std::visit([&](auto& cells) { set_parameter(cells, column.name, configuration.settings, points); }, column.values);
  }
  return columns;
}

}  // namespace driversweep::store
