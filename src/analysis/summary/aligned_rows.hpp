#pragma once

#include <string>
#include <vector>

namespace driversweep::analysis {

/// Formats `rows` as right-aligned numeric columns followed by one text column.
[[nodiscard]] std::string format_aligned_rows(const std::vector<std::vector<std::string>>& rows);

}  // namespace driversweep::analysis
