#include "io/text/suggestion.hpp"

#include <algorithm>
#include <format>
#include <numeric>
#include <utility>
#include <vector>

#include "core/format.hpp"
#include "io/text/text.hpp"

namespace driversweep::io {
namespace {

/// Levenshtein distance.
std::size_t compute_edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char character : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t index = 1; index <= b.size(); ++index) {
      const std::size_t substitution_cost = diagonal + (character == b[index - 1] ? 0 : 1);
      diagonal = std::exchange(row[index], std::min({substitution_cost, row[index] + 1, row[index - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string format_suggestion(std::string_view unknown_name, std::span<const std::string> known_names) {
  const auto compute_distance = [&](const std::string& name) {
    return compute_edit_distance(to_lower_case(unknown_name), to_lower_case(name));
  };
  const auto nearest = std::ranges::min_element(known_names, {}, compute_distance);
  if (nearest == known_names.end()) return "there is none to choose from";
  if (2 * compute_distance(*nearest) <= std::max(unknown_name.size(), nearest->size()))
    return std::format("did you mean {}?", *nearest);
  return std::format("choose among {}", join(known_names, ", "));
}

}  // namespace driversweep::io
