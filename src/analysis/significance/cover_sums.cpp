#include "analysis/significance/cover_sums.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "analysis/significance/cover_sums.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace driversweep::analysis::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

void accumulate_cover_sums(std::span<const CoverRow> rows, const CoverRows& sample_counts, CoverSums& sums) {
  const hn::CappedTag<double, cover_row_alignment / 2> tag;
  const auto ones = hn::Set(tag, 1);
  auto expected = hn::Load(tag, sums.expected.lanes.data());
  auto variance = hn::Load(tag, sums.variance.lanes.data());
  // Process two vectors of classes per iteration: their product chains have no data dependency.
  for (std::size_t left_offset = 0; left_offset < sample_counts.size(); left_offset += 2 * hn::Lanes(tag)) {
    const std::size_t right_offset = left_offset + hn::Lanes(tag);
    auto left_uncovered = ones;
    auto right_uncovered = ones;
    for (const CoverRow& row : rows) {
      left_uncovered = hn::NegMulAdd(left_uncovered, hn::Load(tag, row.probabilities + left_offset), left_uncovered);
      right_uncovered =
          hn::NegMulAdd(right_uncovered, hn::Load(tag, row.probabilities + right_offset), right_uncovered);
    }
    const auto left_count = hn::Load(tag, &sample_counts[left_offset]);
    const auto right_count = hn::Load(tag, &sample_counts[right_offset]);
    const auto left_covered = hn::Mul(left_count, hn::Sub(ones, left_uncovered));
    const auto right_covered = hn::Mul(right_count, hn::Sub(ones, right_uncovered));
    expected = hn::Add(expected, hn::Add(left_covered, right_covered));
    variance = hn::MulAdd(left_covered, left_uncovered, hn::MulAdd(right_covered, right_uncovered, variance));
    const auto left_uncovered_count = hn::Mul(left_count, left_uncovered);
    const auto right_uncovered_count = hn::Mul(right_count, right_uncovered);
    for (const auto [probabilities, covariance_sum] : rows) {
      const auto sum = hn::MulAdd(hn::Load(tag, probabilities + left_offset), left_uncovered_count,
                                  hn::Load(tag, covariance_sum->lanes.data()));
      hn::Store(hn::MulAdd(hn::Load(tag, probabilities + right_offset), right_uncovered_count, sum), tag,
                covariance_sum->lanes.data());
    }
  }
  hn::Store(expected, tag, sums.expected.lanes.data());
  hn::Store(variance, tag, sums.variance.lanes.data());
}

}  // namespace
}  // namespace driversweep::analysis::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace driversweep::analysis {

HWY_EXPORT(accumulate_cover_sums);

void add_cover_sums(std::span<const CoverRow> rows, const CoverRows& sample_counts, CoverSums& sums) {
  HWY_DYNAMIC_DISPATCH(accumulate_cover_sums)(rows, sample_counts, sums);
}

}  // namespace driversweep::analysis
#endif
