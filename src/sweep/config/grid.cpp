#include "sweep/config/grid.hpp"

#include <algorithm>
#include <format>

namespace driversweep::sweep {
namespace {

/// One factor of the Cartesian product: the values of one parameter, or of all parameters with the same `alternative`.
struct Axis {
  std::string_view alternative;
  bool is_point_stage = false;
  std::vector<std::pair<std::string_view, Value>> explicit_values{};
  std::vector<std::pair<std::string_view, Value>> default_values{};

  [[nodiscard]] const auto& get_values() const { return explicit_values.empty() ? default_values : explicit_values; }
};

std::vector<Value> read_sorted_values(const Entry& entry, const Parameter& parameter) {
  std::vector<Value> values = read_values(entry, parameter);
  // A flag passes an empty list to unset one of two alternatives that the file sets.
  if (values.empty() && parameter.alternative_group.empty())
    entry.throw_error(std::format("{} is an empty list; give {}, or leave the key out", entry.key,
                                  describe_allowed_values(parameter)));
  const auto find_choice = [&](const Value& value) {
    return std::ranges::find(parameter.choices, std::get<std::string>(value));
  };
  std::sort(values.begin(), values.end(), [&](const Value& a, const Value& b) {
    return parameter.kind == Parameter::Kind::choice ? find_choice(a) < find_choice(b) : a < b;
  });
  return values;
}

std::vector<Axis> read_axes(const Entry& section, const Method& method) {
  std::vector<Axis> axes;
  for (const Parameter& parameter : method.parameters) {
    auto axis = std::ranges::find(axes, parameter.alternative_group, &Axis::alternative);
    if (parameter.alternative_group.empty() || axis == axes.end())
      axis = axes.insert(axes.end(), Axis{parameter.alternative_group, parameter.stage == Stage::point});
    if (parameter.default_value) axis->default_values.emplace_back(parameter.name, *parameter.default_value);
    if (const Entry* entry = section.find(parameter.name))
      for (Value& value : read_sorted_values(*entry, parameter))
        axis->explicit_values.emplace_back(parameter.name, std::move(value));
  }
  std::erase_if(axes, [](const Axis& axis) { return axis.get_values().empty(); });
  return axes;
}

/// The last axis varies fastest.
std::vector<Settings> compute_cartesian_product(const Entry& section, std::vector<Axis> axes, bool is_point_stage) {
  std::erase_if(axes, [&](const Axis& axis) { return axis.is_point_stage != is_point_stage; });
  double combination_count = 1;
  for (const Axis& axis : axes) combination_count *= static_cast<double>(axis.get_values().size());
  if (combination_count > max_grid_values)
    section.throw_error(std::format("[{}] has {:.0f} {}, and the limit is {}; give fewer values, or split the sweep",
                                    section.key, combination_count, is_point_stage ? "points in each task" : "tasks",
                                    max_grid_values));

  std::vector<Settings> combinations(1);
  for (const Axis& axis : axes) {
    std::vector<Settings> extended_combinations;
    for (const Settings& combination : combinations)
      for (const auto& [name, value] : axis.get_values())
        extended_combinations.emplace_back(combination).values.emplace(name, value);
    combinations = std::move(extended_combinations);
  }
  return combinations;
}

}  // namespace

MethodGrid read_grid(const Entry& section, const Method& method) {
  const std::vector<Axis> axes = read_axes(section, method);
  return {std::string{method.name}, compute_cartesian_product(section, axes, false),
          compute_cartesian_product(section, axes, true)};
}

}  // namespace driversweep::sweep
