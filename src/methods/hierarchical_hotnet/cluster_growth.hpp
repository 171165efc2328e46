#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "graph/hierarchy.hpp"

namespace driversweep::methods::hierarchical_hotnet {

/// size(δ), the gene count of the largest cluster at threshold δ: a step function that starts at 1.
struct GrowthCurve {
  std::vector<double> heights;  ///< In descending order.
  std::vector<std::int64_t> sizes;
};

/// Heights that agree to about single precision are treated as equal, as by Hierarchical HotNet's authors.
[[nodiscard]] GrowthCurve compute_cluster_growth(std::span<const graph::Merge> merges);

/// expected(δ): the mean of size(δ) over permutations.
class ExpectedSize {
 public:
  explicit ExpectedSize(std::span<const GrowthCurve> permutations);
  [[nodiscard]] double get_mean_size(double height) const;

 private:
  std::vector<double> heights_;
  std::vector<double> means_;
};

struct SizeRatio {
  std::int64_t size = 0;  ///< 0 if no cluster has `min_size` genes.
  double expected_size = 0;
  double ratio = 0;
};

/// Returns the step with size ≥ `min_size` that maximizes size / expected size; the first one on ties.
[[nodiscard]] SizeRatio find_max_size_ratio(const GrowthCurve& growth, const ExpectedSize& expected,
                                            std::int64_t min_size);

/// The permutation p of the maximum size ratio. The expected size includes `observed`, so that all curves are
/// exchangeable under the null hypothesis; with the permutations' mean alone, p would be too small.
[[nodiscard]] double compute_size_ratio_p(const GrowthCurve& observed, std::vector<GrowthCurve> permutations,
                                          std::int64_t min_size);

}  // namespace driversweep::methods::hierarchical_hotnet
