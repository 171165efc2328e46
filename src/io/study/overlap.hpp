#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace driversweep::io {

/// The count and examples of one input's names, for overlap errors.
struct NameSummary {
  std::string input;  ///< Such as "the cohort".
  std::size_t count = 0;
  std::vector<std::string_view> examples;
};

/// Throws if `overlap_count` is 0 or below 5% of the smaller input's count, which indicates different identifier types
/// or species. `noun` is singular, such as "gene".
void require_overlap(const NameSummary& a, const NameSummary& b, std::size_t overlap_count, std::string_view noun,
                     std::string_view hint);

/// Returns a summary with the first 3 of `count` names as examples; the strings from `get_name(i)` must outlive it.
NameSummary make_name_summary(std::string input, std::size_t count, const auto& get_name) {
  NameSummary summary{std::move(input), count, {}};
  for (std::size_t index = 0; index < count && index < 3; ++index) summary.examples.emplace_back(get_name(index));
  return summary;
}

}  // namespace driversweep::io
