#pragma once

#include <cstdint>
#include <string_view>

namespace driversweep::io {

/// What a column's header says about the order of its values.
enum class ScoreKind : std::uint8_t {
  unknown,
  score,    ///< Larger is stronger.
  p_value,  ///< Such as "q", "adj.P.Val" or "qglobal_cv", but not "-log10(q)".
  cost,     ///< Smaller is stronger, and the values are not probabilities.
};

[[nodiscard]] ScoreKind classify_score_column(std::string_view column_name);

}  // namespace driversweep::io
