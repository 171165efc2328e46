#pragma once

#include <cstdint>
#include <span>

#include "driversweep/core/table.hpp"

namespace driversweep::analysis {

/// The 2 x 2 table of one stratum, as its margins and one cell.
struct StratumCounts {
  std::uint32_t patient_count = 0;
  std::uint32_t group_count = 0;
  std::uint32_t altered_count = 0;
  std::uint32_t altered_group_count = 0;
};

/// The defaults are the result for tables whose margins fix all their cells.
struct OddsRatioTest {
  double odds_ratio = missing_real;   ///< The conditional maximum-likelihood estimate, which may be 0 or infinite.
  double lower_limit = missing_real;  ///< Of the central 95% confidence interval.
  double upper_limit = missing_real;
  double p_greater = 1;  ///< One-sided, against an odds ratio above 1.
  double p_less = 1;

  /// The two-sided p that agrees with the interval.
  [[nodiscard]] double get_p() const;
  /// The same test with the group and the other patients exchanged.
  [[nodiscard]] OddsRatioTest get_inverse() const;
};

/// The exact conditional test of a common odds ratio in `strata`, as in R's mantelhaen.test(exact = TRUE).
[[nodiscard]] OddsRatioTest test_common_odds_ratio(std::span<const StratumCounts> strata);

/// The intersection-union test: it rejects only if `a` and `b` reject in the same direction. Its estimate is the one
/// nearer to 1, and its interval covers both intervals.
[[nodiscard]] OddsRatioTest combine_conservatively(const OddsRatioTest& a, const OddsRatioTest& b);

}  // namespace driversweep::analysis
