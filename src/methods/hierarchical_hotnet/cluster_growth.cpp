#include "methods/hierarchical_hotnet/cluster_growth.hpp"

#include <algorithm>
#include <functional>

#include "core/permutation_p.hpp"

namespace driversweep::methods::hierarchical_hotnet {
namespace {

/// Heights whose relative difference is below this tolerance are equal.
constexpr double height_tolerance = 1e-5;

}  // namespace

GrowthCurve compute_cluster_growth(std::span<const graph::Merge> merges) {
  GrowthCurve growth;
  for (const graph::Merge& merge : merges) {
    const std::int64_t size = merge.retained_size + merge.merged_size;
    if (!growth.sizes.empty() && size <= growth.sizes.back()) continue;
    if (!growth.sizes.empty() && merge.height >= growth.heights.back() * (1 - height_tolerance)) {
      growth.sizes.back() = size;
    } else {
      growth.heights.push_back(merge.height);
      growth.sizes.push_back(size);
    }
  }
  return growth;
}

ExpectedSize::ExpectedSize(std::span<const GrowthCurve> permutations) {
  std::vector<std::pair<double, std::int64_t>> size_increments;
  for (const auto& [heights, sizes] : permutations)
    for (std::size_t step = 0; step < sizes.size(); ++step)
      size_increments.emplace_back(heights[step], sizes[step] - (step == 0 ? 1 : sizes[step - 1]));
  std::ranges::sort(size_increments, std::greater{});
  std::int64_t total_increment = 0;
  for (const auto& [height, increment] : size_increments) {
    total_increment += increment;
    heights_.push_back(height);
    means_.push_back(1 + static_cast<double>(total_increment) / static_cast<double>(permutations.size()));
  }
}

double ExpectedSize::get_mean_size(double height) const {
  const auto step_count =
      std::ranges::upper_bound(heights_, height * (1 - height_tolerance), std::greater{}) - heights_.begin();
  return step_count == 0 ? 1 : means_[static_cast<std::size_t>(step_count - 1)];
}

// Between steps the size is constant while the expected size increases, so the maximum ratio is at a step.
SizeRatio find_max_size_ratio(const GrowthCurve& growth, const ExpectedSize& expected, std::int64_t min_size) {
  SizeRatio best;
  for (std::size_t step = 0; step < growth.sizes.size(); ++step) {
    const double mean = expected.get_mean_size(growth.heights[step]);
    const double ratio = static_cast<double>(growth.sizes[step]) / mean;
    if (growth.sizes[step] >= min_size && ratio > best.ratio) best = {growth.sizes[step], mean, ratio};
  }
  return best;
}

double compute_size_ratio_p(const GrowthCurve& observed, std::vector<GrowthCurve> permutations, std::int64_t min_size) {
  permutations.push_back(observed);
  const ExpectedSize expected{permutations};
  permutations.pop_back();
  const double observed_ratio = find_max_size_ratio(observed, expected, min_size).ratio;
  const auto exceedance_count = std::ranges::count_if(permutations, [&](const GrowthCurve& growth) {
    return find_max_size_ratio(growth, expected, min_size).ratio >= observed_ratio;
  });
  return compute_permutation_p(static_cast<std::size_t>(exceedance_count), permutations.size());
}

}  // namespace driversweep::methods::hierarchical_hotnet
