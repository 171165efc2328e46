#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <span>

#include "graph/cuts.hpp"

namespace driversweep::graph {

/// Estimates CutOptions::estimated_lower_bound for a series of replicates with similar minimum δ.
class LowerBoundEstimator {
 public:
  /// The next replicate's δ is below all n previous ones with probability 1 / (n + 1), which the margin reduces.
  /// Returns 0 if they vary widely: each replicate's own proven lower bound is then better.
  [[nodiscard]] double get_lower_bound() const {
    if (replicate_count_ < 2 || max_delta_ > 1.5 * min_delta_) return 0;
    return min_delta_ * (1 - 0.2 / static_cast<double>(replicate_count_));
  }

  void record_cuts(std::span<const Cut> cuts) {
    double delta = 0;
    for (const Cut& cut : cuts)
      if (delta == 0 || (cut.delta > 0 && cut.delta < delta)) delta = cut.delta;
    min_delta_ = std::min(min_delta_, delta);
    max_delta_ = std::max(max_delta_, delta);
    ++replicate_count_;
  }

 private:
  std::size_t replicate_count_ = 0;
  double min_delta_ = std::numeric_limits<double>::max();
  double max_delta_ = 0;
};

}  // namespace driversweep::graph
