#pragma once

#include <array>
#include <boost/align/aligned_allocator.hpp>
#include <cstddef>
#include <numeric>
#include <span>
#include <vector>

namespace driversweep::analysis {

/// A sum accumulated per SIMD lane and reduced once.
struct alignas(64) LaneSum {
  std::array<double, 8> lanes{};

  [[nodiscard]] double compute_total() const { return std::accumulate(lanes.begin(), lanes.end(), 0.0); }
};

/// Probability rows are padded to a multiple of this length with empty sample classes.
inline constexpr std::size_t cover_row_alignment = 16;
using CoverRows = std::vector<double, boost::alignment::aligned_allocator<double, alignof(LaneSum)>>;

/// One gene's alteration probability p in each sample class, and the accumulator for its sum of p u.
struct CoverRow {
  const double* probabilities;  ///< A row of CoverRows.
  LaneSum* covariance_sum;
};

struct CoverSums {
  LaneSum expected;  ///< The sum over samples of 1 - u, where u is the product over genes of 1 - p.
  LaneSum variance;  ///< The sum over samples of u (1 - u).
};

/// Adds to `sums` the terms of the sample classes whose sizes are `sample_counts`.
void add_cover_sums(std::span<const CoverRow> rows, const CoverRows& sample_counts, CoverSums& sums);

}  // namespace driversweep::analysis
