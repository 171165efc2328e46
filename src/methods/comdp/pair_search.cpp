#include "methods/comdp/pair_search.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "methods/exclusive_sets/set_enumerator.hpp"

namespace driversweep::methods::comdp {
namespace {

using exclusive_sets::CandidateSet;
using exclusive_sets::infinity;
using exclusive_sets::SampleMask;
using exclusive_sets::SampleSets;
using exclusive_sets::Solution;
using exclusive_sets::tolerance;

using SetPair = std::array<CandidateSet, 2>;

/// The samples that a partial solution covers.
struct PairCover {
  std::array<SampleMask, 2> exclusive_samples;  ///< Those covered by one side and not by the other.
  SampleMask any;

  explicit PairCover(std::size_t word_count)
      : exclusive_samples{SampleMask(word_count), SampleMask(word_count)}, any(word_count) {}

  /// Adds `samples` to `side`.
  void insert_samples(const SampleMask& samples, std::size_t side) {
    for (std::size_t word = 0; word < any.size(); ++word) {
      exclusive_samples[side][word] |= samples[word] & ~any[word];
      exclusive_samples[1 - side][word] &= ~samples[word];
      any[word] |= samples[word];
    }
  }
};

/// The effect on G of adding a candidate to either side.
struct SideGains {
  std::array<double, 2> exact;
  double uncovered_count;
  double max_bound;  ///< The larger of the two sides' bounds.
  std::uint32_t candidate;

  /// Orders by descending bound.
  bool operator<(const SideGains& other) const {
    return max_bound != other.max_bound ? max_bound > other.max_bound : candidate < other.candidate;
  }
};

/// Branch and bound. A sample that no member covers yet is worth at most λ/2 + 1 to a new member, since it takes one
/// on each side to earn λ + 2; all other samples are worth no more than they are now.
class PairSearch {
 public:
  PairSearch(const SampleSets& samples, std::span<const std::uint32_t> candidates, const Options& options)
      : samples_{samples},
        candidates_{candidates},
        options_{options},
        max_bonus_{options.lambda / 2 - options.eta},
        covers_(options.set_size + 1, PairCover{samples.get_word_count()}),
        gains_by_depth_(options.set_size),
        candidate_mask_(samples.get_word_count()) {}

  Solution solve() {
    search_locally(1);
    std::vector<SideGains> root_gains;
    for (const std::uint32_t candidate : candidates_) root_gains.push_back({{}, 0, 0, candidate});
    // Most instances that can be proven at all need little work, and then further local searches would be wasted.
    work_limit_ = options_.work_limit / 8;
    expand_node(root_gains, 0, 0);
    if (open_bound_ > -infinity) {
      open_bound_ = -infinity;
      work_limit_ = options_.work_limit / 2;
      search_locally(candidates_.size());
      work_limit_ = options_.work_limit;
      expand_node(root_gains, 0, 0);
    }
    const double max_objective = options_.lambda * static_cast<double>(samples_.get_sample_count());
    const double gap = std::min(open_bound_, max_objective) - best_objective_;
    return {{best_sets_[0], best_sets_[1]}, best_objective_, gap > tolerance ? gap : 0};
  }

 private:
  [[nodiscard]] SideGains compute_gains(std::uint32_t candidate, const PairCover& cover) {
    work_ += 3;
    const double frequency = samples_.get_frequency(candidate);
    const double uncovered_count = frequency - samples_.count_overlap(candidate, cover.any);
    SideGains gains{{}, uncovered_count, 0, candidate};
    for (const std::size_t side : {0, 1})
      gains.exact[side] =
          (options_.lambda - options_.eta + 1) * samples_.count_overlap(candidate, cover.exclusive_samples[1 - side]) +
          (options_.eta + 1) * uncovered_count - frequency;
    return gains;
  }

  void insert_candidate(std::uint32_t candidate, std::size_t side, PairCover& cover) {
    std::ranges::fill(candidate_mask_, 0);
    samples_.insert_samples(candidate, candidate_mask_);
    cover.insert_samples(candidate_mask_, side);
  }

  void record_solution(SetPair sets, double objective) {
    if (sets[0].empty() || sets[1].empty()) return;
    for (CandidateSet& members : sets) std::ranges::sort(members);
    std::ranges::sort(sets);
    if (objective < best_objective_ + tolerance && sets >= best_sets_) return;
    best_sets_ = std::move(sets);
    best_objective_ = objective;
  }

  /// Adds the candidate and side with the highest gain to `sets`, on the empty side if there is one. Returns G.
  double add_best_member(SetPair& sets) {
    PairCover cover{samples_.get_word_count()};
    double objective = 0;
    for (const std::size_t side : {0, 1})
      for (const std::uint32_t member : sets[side]) {
        objective += compute_gains(member, cover).exact[side];
        insert_candidate(member, side, cover);
      }
    double max_gain = -infinity;
    std::pair<std::size_t, std::uint32_t> best_move;
    for (const std::uint32_t candidate : candidates_) {
      // No later candidate gains more than (λ - η) |S_g|.
      if ((options_.lambda - options_.eta) * samples_.get_frequency(candidate) <= max_gain) break;
      const SideGains gains = compute_gains(candidate, cover);
      for (const std::size_t side : {0, 1})
        if (gains.exact[side] > max_gain && (!sets[1 - side].empty() || sets[side].empty()) &&
            !std::ranges::contains(sets[0], candidate) && !std::ranges::contains(sets[1], candidate)) {
          max_gain = gains.exact[side];
          best_move = {side, candidate};
        }
    }
    sets[best_move.first].push_back(best_move.second);
    return objective + max_gain;
  }

  /// Grows a solution greedily from each of the first `start_count` candidates, then replaces members while G rises.
  void search_locally(std::size_t start_count) {
    for (const std::uint32_t first_member : candidates_.first(start_count)) {
      SetPair sets{{{first_member}, {}}};
      double objective = 0;
      for (std::size_t size = 1; size < options_.set_size; ++size) objective = add_best_member(sets);
      for (std::size_t index = 0, unchanged_count = 0; unchanged_count < options_.set_size; ++unchanged_count) {
        SetPair neighbour = sets;
        const std::size_t side = index < sets[0].size() ? 0 : 1;
        neighbour[side].erase(neighbour[side].begin() + static_cast<std::ptrdiff_t>(index - side * sets[0].size()));
        index = (index + 1) % options_.set_size;
        if (const double value = add_best_member(neighbour); value > objective + tolerance) {
          sets = std::move(neighbour);
          objective = value;
          unchanged_count = 0;
        }
      }
      if (objective >= best_objective_ - tolerance) record_solution(std::move(sets), objective);
      if (work_ >= work_limit_) return;
    }
  }

  /// The sum of the first `count` bounds of `gains`, which has at least that many.
  [[nodiscard]] static double sum_bounds(std::span<const SideGains> gains, std::size_t count) {
    double sum = 0;
    for (const SideGains& gain : gains.first(count)) sum += gain.max_bound;
    return sum;
  }

  void choose_last_member(std::span<const SideGains> parent_gains, const PairCover& cover, double objective) {
    for (const SideGains& parent_gain : parent_gains) {
      const SideGains gains = compute_gains(parent_gain.candidate, cover);
      for (const std::size_t side : {0, 1}) {
        if (objective + gains.exact[side] < best_objective_ - tolerance) continue;
        SetPair sets = sets_;
        sets[side].push_back(gains.candidate);
        record_solution(std::move(sets), objective + gains.exact[side]);
      }
    }
  }

  void expand_node(std::span<const SideGains> parent_gains, std::size_t depth, double objective) {
    const std::size_t slot_count = options_.set_size - depth;
    if (slot_count == 1) return choose_last_member(parent_gains, covers_[depth], objective);
    std::vector<SideGains>& node_gains = gains_by_depth_[depth];
    node_gains.clear();
    for (const SideGains& parent_gain : parent_gains) {
      SideGains& gains = node_gains.emplace_back(compute_gains(parent_gain.candidate, covers_[depth]));
      gains.max_bound = std::ranges::max(gains.exact) + max_bonus_ * gains.uncovered_count;
    }
    const auto top_end = node_gains.begin() + static_cast<std::ptrdiff_t>(slot_count);
    std::partial_sort(node_gains.begin(), top_end, node_gains.end());
    const double required_bound = best_objective_ - tolerance - objective - sum_bounds(node_gains, slot_count - 1);
    const auto is_rejected = [&](const SideGains& gains) { return gains.max_bound < required_bound; };
    node_gains.erase(std::remove_if(top_end, node_gains.end(), is_rejected), node_gains.end());
    std::sort(node_gains.begin() + static_cast<std::ptrdiff_t>(slot_count), node_gains.end());

    for (std::span<const SideGains> gains = node_gains; gains.size() >= slot_count; gains = gains.subspan(1)) {
      const double bound = objective + sum_bounds(gains, slot_count);
      if (bound < best_objective_ - tolerance) return;
      const SideGains& gain = gains.front();
      const std::size_t best_side = gain.exact[1] > gain.exact[0] ? 1 : 0;
      for (const std::size_t side : {best_side, 1 - best_side}) {
        if (work_ >= work_limit_) {
          open_bound_ = std::max(open_bound_, bound);
          return;
        }
        // The sides are symmetric, so the first member joins side 0.
        if (depth == 0 && side == 1) continue;
        const double slack = bound - (gain.exact[best_side] - gain.exact[side]) - best_objective_ + tolerance;
        if (slack < 0) continue;
        const double min_bound = gains[slot_count - 1].max_bound - slack;
        const auto end =
            std::ranges::partition_point(gains, [&](const SideGains& other) { return other.max_bound >= min_bound; });
        covers_[depth + 1] = covers_[depth];
        insert_candidate(gain.candidate, side, covers_[depth + 1]);
        sets_[side].push_back(gain.candidate);
        expand_node({gains.begin() + 1, end}, depth + 1, objective + gain.exact[side]);
        sets_[side].pop_back();
      }
    }
  }

  const SampleSets& samples_;
  std::span<const std::uint32_t> candidates_;
  const Options& options_;
  double max_bonus_;               ///< The most that an uncovered sample can add to a member's exact gain.
  std::vector<PairCover> covers_;  ///< By depth.
  std::vector<std::vector<SideGains>> gains_by_depth_;
  SampleMask candidate_mask_;
  SetPair sets_;  ///< The partial solution.
  SetPair best_sets_;
  double best_objective_ = -infinity;
  double open_bound_ = -infinity;  ///< An upper bound on the solutions that the work limit left unvisited.
  std::size_t work_ = 0;
  std::size_t work_limit_ = 0;
};

}  // namespace

Solution find_co_occurring_sets(const SampleSets& samples, std::span<const std::uint32_t> candidates,
                                const Options& options) {
  if (candidates.size() < options.set_size) return {};
  return PairSearch{samples, candidates, options}.solve();
}

}  // namespace driversweep::methods::comdp
