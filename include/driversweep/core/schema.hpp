#pragma once

#include <cstdint>
#include <string>

#include "driversweep/core/table.hpp"

/// The columns that the tables of all methods share.
namespace driversweep::schema {

inline constexpr ColumnKey<std::string> method{"method"};
inline constexpr ColumnKey<std::string> cohort{"cohort"};
inline constexpr ColumnKey<std::string> network{"network"};  ///< Empty for a point that uses no network.
inline constexpr ColumnKey<double> min_confidence{"min_confidence"};
inline constexpr ColumnKey<std::string> randomization{"randomization"};
inline constexpr ColumnKey<std::int64_t> replicate{"replicate"};            ///< 0 for the observed data.
inline constexpr ColumnKey<std::int64_t> point{"point"};                    ///< A row index of `points`.
inline constexpr ColumnKey<std::int64_t> observed_point{"observed_point"};  ///< The `point` that a replicate repeats.

}  // namespace driversweep::schema
