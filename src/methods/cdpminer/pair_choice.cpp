#include "methods/cdpminer/pair_choice.hpp"

#include <algorithm>
#include <queue>

#include "methods/cdpminer/ranking.hpp"

namespace driversweep::methods::cdpminer {
namespace {

struct Candidate {
  RankedItem upper_bound;
  Pair pair;
  std::span<const float> resampled_means{};
};

/// The pairs in descending order of an upper bound on their weight, sorted lazily.
class CandidateQueue {
 public:
  CandidateQueue(const PairTable& max_links, const DriverScores& scores, const ChoiceOptions& options)
      : scores_{scores}, options_{options} {
    const std::vector<double>& links = max_links.get_values();
    unsorted_.reserve(links.size());
    for (std::size_t index = 0; index < links.size(); ++index) unsorted_.push_back(compute_weight(index, links[index]));
  }

  [[nodiscard]] RankedItem compute_weight(std::size_t index, double link) const {
    return {link + options_.alpha * scores_.coverage.get_values()[index] +
                options_.beta * scores_.driver.get_values()[index],
            index};
  }

  /// Greedily chooses up to `pair_count` disjoint pairs by descending weight. `get_weight` returns a candidate's exact
  /// weight, and is called only if its `upper_bound` does not rule it out.
  std::vector<Pair> choose_disjoint_pairs(auto get_weight) {
    const std::size_t pathway_count = scores_.driver.get_pathway_count();
    std::vector<std::uint8_t> is_used(pathway_count);
    const auto is_available = [&](Pair pair) { return is_used[pair.a] == 0 && is_used[pair.b] == 0; };
    std::priority_queue<std::pair<RankedItem, Pair>> evaluated_pairs;
    std::vector<Pair> chosen_pairs;
    for (std::size_t next_rank = 0; chosen_pairs.size() < std::min(options_.pair_count, pathway_count / 2);) {
      if (ensure_sorted(next_rank) &&
          (evaluated_pairs.empty() || evaluated_pairs.top().first < sorted_[next_rank].upper_bound)) {
        Candidate& candidate = sorted_[next_rank++];
        if (is_available(candidate.pair)) evaluated_pairs.emplace(get_weight(candidate), candidate.pair);
        continue;
      }
      const Pair pair = evaluated_pairs.top().second;
      evaluated_pairs.pop();
      if (!is_available(pair)) continue;
      is_used[pair.a] = is_used[pair.b] = 1;
      chosen_pairs.push_back(pair);
    }
    return chosen_pairs;
  }

 private:
  /// Returns whether a candidate of `rank` exists; if so, it is in `sorted_`.
  bool ensure_sorted(std::size_t rank) {
    if (rank == sorted_.size()) sort_next_batch();
    return rank < sorted_.size();
  }

  void sort_next_batch() {
    const std::size_t batch_size = std::min(unsorted_.size(), 2 * sorted_.size() + 512);
    const auto batch_begin = unsorted_.end() - static_cast<std::ptrdiff_t>(batch_size);
    std::nth_element(unsorted_.begin(), batch_begin, unsorted_.end());
    std::sort(batch_begin, unsorted_.end());
    for (std::size_t moved_count = 0; moved_count < batch_size; ++moved_count) {
      sorted_.push_back({unsorted_.back(), scores_.driver.get_pair(unsorted_.back().index)});
      unsorted_.pop_back();
    }
  }

  const DriverScores& scores_;
  ChoiceOptions options_;
  std::vector<RankedItem> unsorted_;
  std::vector<Candidate> sorted_;
};

}  // namespace

std::vector<Pair> choose_pairs(const PairTable& links, const DriverScores& scores, const ChoiceOptions& options) {
  return CandidateQueue{links, scores, options}.choose_disjoint_pairs(
      [](const Candidate& candidate) { return candidate.upper_bound; });
}

std::vector<double> compute_stabilities(std::span<const Pair> pairs, Ensemble& ensemble, const DriverScores& scores,
                                        const ChoiceOptions& options) {
  CandidateQueue candidates{ensemble.get_maximum(), scores, options};
  std::vector<double> fractions(pairs.size());
  for (std::size_t resampling = 0; resampling < Ensemble::resampling_count; ++resampling) {
    const std::vector<Pair> chosen_pairs = candidates.choose_disjoint_pairs([&](Candidate& candidate) {
      if (candidate.resampled_means.empty()) candidate.resampled_means = ensemble.get_resampled_means(candidate.pair);
      return candidates.compute_weight(candidate.upper_bound.index, candidate.resampled_means[resampling]);
    });
    for (std::size_t pair_index = 0; pair_index < pairs.size(); ++pair_index)
      fractions[pair_index] += static_cast<double>(std::ranges::count(chosen_pairs, pairs[pair_index]));
  }
  for (double& fraction : fractions) fraction /= Ensemble::resampling_count;
  return fractions;
}

}  // namespace driversweep::methods::cdpminer
