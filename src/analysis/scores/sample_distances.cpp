#include "analysis/scores/sample_distances.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "analysis/scores/sample_distances.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace driversweep::analysis::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using SampleTag = hn::CappedTag<double, sample_alignment / 4>;

/// Without fused multiply-adds, so that every processor finds the same neighbours.
void compute_squared_distances(std::span<const std::vector<double>> gene_values, std::size_t query_sample,
                               std::span<double> distances) {
  const SampleTag tag;
  for (std::size_t left_offset = 0; left_offset < distances.size(); left_offset += 2 * hn::Lanes(tag)) {
    const std::size_t right_offset = left_offset + hn::Lanes(tag);
    auto left_sum = hn::Zero(tag);
    auto right_sum = hn::Zero(tag);
    for (const std::vector<double>& values : gene_values) {
      const auto query_value = hn::Set(tag, values[query_sample]);
      const auto left_difference = hn::Sub(hn::LoadU(tag, &values[left_offset]), query_value);
      const auto right_difference = hn::Sub(hn::LoadU(tag, &values[right_offset]), query_value);
      left_sum = hn::Add(left_sum, hn::Mul(left_difference, left_difference));
      right_sum = hn::Add(right_sum, hn::Mul(right_difference, right_difference));
    }
    hn::StoreU(left_sum, tag, &distances[left_offset]);
    hn::StoreU(right_sum, tag, &distances[right_offset]);
  }
}

std::size_t find_minimum_index(std::span<const double> distances) {
  const SampleTag tag;
  const std::size_t lane_count = hn::Lanes(tag);
  auto minimum = hn::LoadU(tag, distances.data());
  for (std::size_t offset = 0; offset < distances.size(); offset += 4 * lane_count) {
    const double* block = &distances[offset];
    minimum = hn::Min(minimum,
                      hn::Min(hn::Min(hn::LoadU(tag, block), hn::LoadU(tag, block + lane_count)),
                              hn::Min(hn::LoadU(tag, block + 2 * lane_count), hn::LoadU(tag, block + 3 * lane_count))));
  }
  minimum = hn::MinOfLanes(tag, minimum);
  for (std::size_t offset = 0;; offset += lane_count)
    if (const auto equality_mask = hn::Eq(hn::LoadU(tag, &distances[offset]), minimum);
        !hn::AllFalse(tag, equality_mask))
      return offset + static_cast<std::size_t>(hn::FindFirstTrue(tag, equality_mask));
}

}  // namespace
}  // namespace driversweep::analysis::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace driversweep::analysis {

HWY_EXPORT(compute_squared_distances);
HWY_EXPORT(find_minimum_index);

void compute_distances(std::span<const std::vector<double>> gene_values, std::size_t query_sample,
                       std::span<double> distances) {
  HWY_DYNAMIC_DISPATCH(compute_squared_distances)(gene_values, query_sample, distances);
}

std::size_t find_nearest_sample(std::span<const double> distances) {
  return HWY_DYNAMIC_DISPATCH(find_minimum_index)(distances);
}

}  // namespace driversweep::analysis
#endif
