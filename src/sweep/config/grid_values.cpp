// Parses a parameter's entry into its values.

#include <algorithm>
#include <cmath>
#include <format>
#include <set>

#include "core/format.hpp"
#include "io/text/suggestion.hpp"
#include "io/text/text.hpp"
#include "sweep/config/grid.hpp"

namespace driversweep::sweep {
namespace {

constexpr double max_integer_value = std::numeric_limits<std::int32_t>::max();

Entry make_scalar_entry(const Entry& source_entry, std::string value) {
  return {.kind = Entry::Kind::scalar,
          .key = source_entry.key,
          .value = std::move(value),
          .source = source_entry.source,
          .line = source_entry.line};
}

Value parse_parameter_value(const Entry& entry, const Parameter& parameter) {
  if (parameter.kind == Parameter::Kind::choice) {
    const std::vector<std::string> choices(parameter.choices.begin(), parameter.choices.end());
    if (std::ranges::find(choices, entry.get_text()) != choices.end()) return entry.value;
    entry.throw_error(
        std::format("{} cannot be \"{}\"; {}", entry.key, entry.value, io::format_suggestion(entry.value, choices)));
  }
  const double number = entry.parse_real() + 0.0;  // Adding 0.0 normalizes -0 to 0.
  const bool is_in_range = parameter.is_open_range ? parameter.minimum < number && number < parameter.maximum
                                                   : parameter.minimum <= number && number <= parameter.maximum;
  if (is_in_range && parameter.kind == Parameter::Kind::real) return number;
  if (is_in_range && number == std::floor(number) && number <= max_integer_value)
    return static_cast<std::int64_t>(number);
  entry.throw_error(
      std::format("{} cannot be {}; give {}", entry.key, entry.value, describe_allowed_values(parameter)));
}

[[noreturn]] void reject_value_count(const Entry& entry, double count) {
  entry.throw_error(std::format("{} has {:.9g} values, and the limit is {}; use a larger step or a smaller count",
                                entry.key, count, max_grid_values));
}

std::vector<double> expand_range_by_step(const Entry& range, double range_start, double range_end, double step) {
  if (!(step > 0 && std::isfinite(step))) range.throw_error(range.key + " has no usable step; give a step above 0");
  constexpr double rounding_tolerance = 1e-9;
  const double step_count = std::ceil((range_end - range_start) / step - rounding_tolerance);
  if (step_count >= max_grid_values) reject_value_count(range, step_count + 1);
  std::vector<double> numbers;
  numbers.reserve(static_cast<std::size_t>(step_count + 1));
  for (int index = 0; index < step_count; ++index) numbers.push_back(range_start + index * step);
  numbers.push_back(range_end);
  return numbers;
}

std::vector<double> expand_range_by_count(const Entry& range, double range_start, double range_end,
                                          bool is_logarithmic) {
  const Entry& count_entry = *range.find("count");
  if (count_entry.parse_real() > max_grid_values) reject_value_count(range, count_entry.parse_real());
  const std::int64_t count = count_entry.parse_integer(range_start == range_end ? 1 : 2, max_grid_values);
  if (is_logarithmic && range_start <= 0)
    range.throw_error(range.key + " has a log scale that reaches 0; keep both ends above 0");
  std::vector<double> numbers;
  for (std::int64_t index = 0; index + 1 < count; ++index) {
    const double fraction = static_cast<double>(index) / static_cast<double>(count - 1);
    numbers.push_back(is_logarithmic ? range_start * std::pow(range_end / range_start, fraction)
                                     : std::lerp(range_start, range_end, fraction));
  }
  numbers.push_back(range_end);
  return numbers;
}

std::vector<double> expand_range(const Entry& range, const Parameter& parameter) {
  range.validate_keys({{"from", "to", "step", "count", "scale"}});
  const Entry* step = range.find("step");
  const Entry* scale = range.find("scale");
  if (parameter.kind == Parameter::Kind::choice)
    range.throw_error(
        std::format("{} takes no range; give {}, or a list of them", range.key, describe_allowed_values(parameter)));
  if (!range.find("from") || !range.find("to") || (step != nullptr) == (range.find("count") != nullptr))
    range.throw_error(range.key + " is not a range; write { from, to, step } or { from, to, count }");
  if (scale && scale->get_text() != "linear" && (scale->get_text() != "log" || step))
    scale->throw_error(range.key +
                       " has no such scale; write { from, to, count, scale = \"log\" }, or leave the scale out");

  const auto read_endpoint = [&](const char* name) {
    (void)parse_parameter_value(*range.find(name), parameter);
    return range.find(name)->parse_real();
  };
  const auto [range_start, range_end] = std::minmax({read_endpoint("from"), read_endpoint("to")});
  if (step) return expand_range_by_step(range, range_start, range_end, std::abs(step->parse_real()));
  std::vector<double> numbers =
      expand_range_by_count(range, range_start, range_end, scale && scale->get_text() == "log");
  if (parameter.kind == Parameter::Kind::integer)
    for (double& number : numbers) number = std::round(number);
  return numbers;
}

/// Expands the command-line syntaxes `0.3,0.4` and `FROM:TO:STEP`.
std::vector<Entry> expand_flag_argument(const Entry& item) {
  const auto tokens = io::split_tokens(item.value, ",");
  if (!item.is_from_flag || tokens.empty()) return {item};
  std::vector<Entry> entries;
  for (const std::string_view token : tokens) {
    const auto field_views = io::split_tokens(token, ":");
    const std::vector<std::string> fields(field_views.begin(), field_views.end());
    Entry& entry = entries.emplace_back(make_scalar_entry(item, std::string{token}));
    if (fields.size() == 1) continue;
    if (fields.size() != 3) item.throw_error(std::format("{} is not a range; write FROM:TO:STEP", token));
    entry.kind = Entry::Kind::inline_table;
    auto field_iterator = fields.begin();
    for (const char* name : {"from", "to", "step"})
      entry.get_or_add_member(name, item.source).assign({field_iterator++, 1}, item.source);
  }
  return entries;
}

}  // namespace

std::string describe_allowed_values(const Parameter& parameter) {
  if (parameter.kind == Parameter::Kind::choice) return std::format("one of {}", join(parameter.choices, ", "));
  const bool is_integer = parameter.kind == Parameter::Kind::integer;
  const char* type_description = is_integer ? "an integer" : "a number";
  const double maximum = is_integer ? std::min(parameter.maximum, max_integer_value) : parameter.maximum;
  if (maximum >= std::numeric_limits<double>::max())
    return std::format("{} {} {}", type_description, parameter.is_open_range ? "above" : "of at least",
                       format_real(parameter.minimum));
  if (parameter.is_open_range)
    return std::format("{} in ({}, {})", type_description, format_real(parameter.minimum), format_real(maximum));
  return std::format("{} in [{}, {}]", type_description, format_real(parameter.minimum), format_real(maximum));
}

std::string format_parameter_value(const Value& value) {
  if (const auto* real = std::get_if<double>(&value)) return format_real(*real);
  return std::visit([](const auto& alternative) { return std::format("{}", alternative); }, value);
}

std::vector<Value> read_values(const Entry& entry, const Parameter& parameter) {
  std::vector<Value> values;
  std::set<Value> seen_values;
  std::size_t value_count = 0;
  const auto add_value = [&](const Entry& scalar) {
    if (++value_count > max_grid_values) reject_value_count(entry, static_cast<double>(value_count));
    Value value = parse_parameter_value(scalar, parameter);
    if (seen_values.insert(value).second) values.push_back(std::move(value));
  };
  for (const Entry& item : entry.get_items()) {
    for (const Entry& expanded_item : expand_flag_argument(item)) {
      if (!expanded_item.is_table()) {
        add_value(expanded_item);
        continue;
      }
      // Round to 12 significant digits, so that 0.1 + 2 * 0.1 is 0.3.
      for (const double number : expand_range(expanded_item, parameter))
        add_value(make_scalar_entry(expanded_item, std::format("{:.12g}", number)));
    }
  }
  return values;
}

}  // namespace driversweep::sweep
