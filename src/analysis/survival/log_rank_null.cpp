#include "analysis/survival/log_rank_null.hpp"

#include <algorithm>
#include <utility>

#include "core/permutation_p.hpp"

namespace driversweep::analysis {
namespace {

constexpr std::size_t exceedance_limit = 30;
constexpr std::size_t max_permutation_count = 99'999;
constexpr double score_tolerance = 1e-9;

}  // namespace

void LogRankNull::Tail::record_score(double score, std::size_t permutation) {
  records_.push_back({score, permutation});
  top_scores_.push(score);
  if (top_scores_.size() > exceedance_limit) top_scores_.pop();
  if (top_scores_.size() == exceedance_limit) threshold_ = top_scores_.top();
}

LogRankNull::Tail::Exceedances LogRankNull::Tail::count_exceedances(double score) const {
  Exceedances exceedances;
  for (const Record& record : records_) {
    if (record.score >= score - score_tolerance) exceedances = {exceedances.count + 1, record.permutation};
    if (exceedances.count == exceedance_limit) break;
  }
  return exceedances;
}

LogRankNull::LogRankNull(std::vector<double> scores, std::size_t min_group_size, std::size_t max_group_size,
                         RandomStream random)
    : scores_{std::move(scores)},
      min_group_size_{min_group_size},
      random_{random},
      upper_tails_(max_group_size - min_group_size + 1),
      lower_tails_(upper_tails_.size()) {}

/// Each prefix of one shuffle is a random group, so one shuffle serves every group size.
void LogRankNull::run_permutation() {
  ++permutation_count_;
  const std::size_t max_group_size = min_group_size_ + upper_tails_.size() - 1;
  double sum = 0;
  for (std::size_t index = 0; index < max_group_size; ++index) {
    std::swap(scores_[index], scores_[index + random_.draw_below(scores_.size() - index)]);
    sum += scores_[index];
    if (index + 1 < min_group_size_) continue;
    upper_tails_[index + 1 - min_group_size_].add_score(sum, permutation_count_);
    lower_tails_[index + 1 - min_group_size_].add_score(-sum, permutation_count_);
  }
}

PermutationTest LogRankNull::run_test(const LogRankResult& observed) {
  // The scores sum to 0, so the smaller group's sum determines the larger group's.
  const double score = observed.high_patient_count <= observed.low_patient_count ? observed.get_excess_events()
                                                                                 : -observed.get_excess_events();
  const std::size_t size_index = observed.get_smaller_group_size() - min_group_size_;
  while (true) {
    const Tail::Exceedances upper_exceedances = upper_tails_.at(size_index).count_exceedances(score);
    const Tail::Exceedances lower_exceedances = lower_tails_.at(size_index).count_exceedances(-score);
    const std::size_t exceedance_count = std::min(upper_exceedances.count, lower_exceedances.count);
    if (exceedance_count == exceedance_limit) {
      const std::size_t stopping_permutation =
          std::max(upper_exceedances.last_permutation, lower_exceedances.last_permutation);
      return {std::min(1.0, 2 * double{exceedance_limit} / static_cast<double>(stopping_permutation)),
              static_cast<std::int64_t>(stopping_permutation)};
    }
    if (permutation_count_ == max_permutation_count)
      return {2 * compute_permutation_p(exceedance_count, permutation_count_), max_permutation_count};
    const std::size_t target_count =
        std::min(permutation_count_ + permutation_count_ / 4 + exceedance_limit, max_permutation_count);
    while (permutation_count_ < target_count) run_permutation();
  }
}

}  // namespace driversweep::analysis
