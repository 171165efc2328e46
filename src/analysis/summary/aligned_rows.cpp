#include "analysis/summary/aligned_rows.hpp"

#include <algorithm>

namespace driversweep::analysis {

std::string format_aligned_rows(const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const auto& row : rows)
    for (std::size_t index = 0; index + 1 < row.size(); ++index)
      widths[index] = std::max(widths[index], row[index].size());
  std::string text;
  for (const auto& row : rows) {
    for (std::size_t index = 0; index < row.size(); ++index)
      text += "  " + std::string(widths[index] - std::min(widths[index], row[index].size()), ' ') + row[index];
    text += '\n';
  }
  return text;
}

}  // namespace driversweep::analysis
