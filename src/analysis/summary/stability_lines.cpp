#include "analysis/summary/stability_lines.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <functional>
#include <utility>
#include <vector>

#include "analysis/observed.hpp"
#include "core/format.hpp"
#include "driversweep/core/schema.hpp"

namespace driversweep::analysis {

std::string format_parameter_importance(const Grid& grid, const Table& sensitivity) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 4> outputs{
      {{"pair_change", "how far the pairs differ from the baseline's"},
       {"gene_change", "how far the genes differ from the baseline's"},
       {"module_agreement", "how the genes are grouped"},
       {"dmss", "DMSS"}}};
  for (const auto& [output, description] : outputs) {
    std::vector<std::pair<double, std::string>> total_indices;
    for (std::size_t row = 0; row < sensitivity.get_row_count(); ++row)
      if (sensitivity.get_cells(schema::method)[row] == grid.method->name &&
          sensitivity.get_cells(schema::cohort)[row] == grid.cohort && sensitivity.get_texts("output")[row] == output)
        total_indices.emplace_back(sensitivity.get_reals("total")[row], sensitivity.get_texts("parameter")[row]);
    if (total_indices.size() < 2) continue;
    std::ranges::stable_sort(total_indices, std::greater{}, [](const auto& entry) { return entry.first; });
    std::vector<std::string> descriptions;
    descriptions.reserve(total_indices.size());
    for (const auto& [total, parameter] : total_indices)
      descriptions.push_back(std::format("{} {:.0f}%", parameter, 100 * total));
    return std::format("  {} matters most for {} (total shares of the variance: {}).\n", total_indices.front().second,
                       description, join(descriptions, ", "));
  }
  return {};
}

std::string format_max_changes(const Grid& grid, const Table& stability) {
  const std::vector<double> change = get_numeric_column(stability, grid.has_modules() ? "gene_change" : "pair_change");
  std::vector<std::string> descriptions;
  for (std::size_t axis = 0; axis + 1 < grid.axes.size() && !change.empty(); ++axis) {
    const std::vector<std::size_t> indices = grid.get_baseline_series(axis);
    if (indices.size() == 1) continue;
    double max_change = 0;
    for (const std::size_t index : indices) {
      const double point_change = change[grid.points[index]];
      max_change = std::max(max_change, std::isnan(point_change) ? 1 : point_change);
    }
    descriptions.push_back(std::format("{} {:.0f}%", grid.axes[axis].name, 100 * max_change));
  }
  if (descriptions.empty()) return {};
  return std::format("  The largest share of the {} that changes with one setting alone: {}.\n",
                     grid.has_modules() ? "genes" : "pairs", join(descriptions, ", "));
}

}  // namespace driversweep::analysis
