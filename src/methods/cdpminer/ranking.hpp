#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace driversweep::methods::cdpminer {

/// An item with a score. Items compare by score rounded to nine decimals, so that rounding error breaks no tie; of
/// equal scores, the smaller index (name order) compares greater.
struct RankedItem {
  double quantized_score = 0;
  std::size_t index = 0;

  RankedItem(double score, std::size_t item_index) : quantized_score{std::rint(score * 1e9)}, index{item_index} {}

  bool operator<(const RankedItem& other) const {
    return quantized_score != other.quantized_score ? quantized_score < other.quantized_score : index > other.index;
  }
};

/// Returns the indices of the `max_count` largest positive `scores`, in unspecified order.
[[nodiscard]] inline std::vector<std::size_t> find_top_positive_indices(const std::vector<double>& scores,
                                                                        std::size_t max_count) {
  std::vector<RankedItem> ranked_items;
  for (std::size_t index = 0; index < scores.size(); ++index)
    if (scores[index] > 0) ranked_items.emplace_back(scores[index], index);
  const auto top_begin = ranked_items.end() - static_cast<std::ptrdiff_t>(std::min(max_count, ranked_items.size()));
  std::nth_element(ranked_items.begin(), top_begin, ranked_items.end());
  std::vector<std::size_t> indices;
  for (auto iterator = top_begin; iterator != ranked_items.end(); ++iterator) indices.push_back(iterator->index);
  return indices;
}

}  // namespace driversweep::methods::cdpminer
