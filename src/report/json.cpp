#include "report/json.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>
#include <ranges>

namespace driversweep::report {
namespace {

using Json = nlohmann::json;

bool is_missing(std::int64_t value) { return value == missing_integer; }
bool is_missing(double value) { return !std::isfinite(value); }
bool is_missing(const std::ranges::range auto& value) { return value.empty(); }

double round_to_digits(double value, int digit_count) {
  std::array<char, 32> digits{};
  char* const begin = digits.data();
  std::from_chars(
      begin, std::to_chars(begin, begin + digits.size(), value, std::chars_format::general, digit_count).ptr, value);
  return value;
}

template <class T>
Json convert_cells(const std::vector<T>& cells, int digit_count) {
  return cells | std::views::transform([&](const T& cell) -> Json {
           if constexpr (std::is_same_v<T, double>)
             return round_to_digits(cell, digit_count);  // nlohmann::json writes a non-finite value as null.
           else if constexpr (std::is_same_v<T, std::int64_t>)
             return is_missing(cell) ? Json{} : Json(cell);
           else
             return cell;
         }) |
         std::ranges::to<Json::array_t>();
}

}  // namespace

std::string to_json(const Tables& tables, int digit_count) {
  Json document = Json::object();
  for (const auto& [name, table] : tables) {
    Json& columns = document[name] = Json::object();
    for (const Column& column : table.get_columns())
      std::visit(
          [&](const auto& cells) {
            if (!std::ranges::all_of(cells, [](const auto& cell) { return is_missing(cell); }))
              columns[column.name] = convert_cells(cells, digit_count);
          },
          column.values);
  }
  const std::string text = document.dump(-1, ' ', false, Json::error_handler_t::replace);
  std::string escaped_text;
  for (const auto& [index, segment] : text | std::views::split('<') | std::views::enumerate)
    escaped_text.append(index == 0 ? "" : "\\u003c").append(std::string_view{segment});
  return escaped_text;
}

}  // namespace driversweep::report
