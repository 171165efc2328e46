#include "methods/exclusive_sets/exact_search.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

namespace driversweep::methods::exclusive_sets {
namespace {

/// Chooses the sets one after another, in the order of their most frequent members. Prices bound the sets that remain.
class PackingSearch {
 public:
  PackingSearch(const SampleSets& samples, std::span<const std::uint32_t> candidates, const SetConstraints& constraints,
                double alpha, std::size_t work_limit)
      : state_{samples, alpha, work_limit},
        constraints_{constraints},
        gains_{make_initial_gains(samples, candidates)},
        resolution_{alpha == std::floor(alpha) ? 1 : 100 * tolerance},
        enumerators_(constraints.set_count, SetEnumerator{state_}) {}

  Solution solve() {
    choose_greedy_solution();
    if (constraints_.set_count > 1) tighten_bounds();
    if (!is_proven()) search_solutions(best_.objective + resolution_, state_.work_limit);
    if (is_proven()) break_ties();
    best_.gap = is_proven() ? 0 : upper_bound_ - best_.objective;
    std::ranges::sort(best_.sets);
    return best_;
  }

 private:
  [[nodiscard]] bool is_proven() const { return upper_bound_ < best_.objective + resolution_ - tolerance; }

  void lower_upper_bound(double bound) {
    upper_bound_ = std::min(upper_bound_, resolution_ == 1 ? std::floor(bound + tolerance) : bound);
  }

  void choose_greedy_solution() {
    std::size_t spare_count = gains_.size() - constraints_.set_count * constraints_.min_size;
    while (best_.sets.size() < constraints_.set_count) {
      const CandidateSet& members = best_.sets.emplace_back(choose_greedy_set(
          state_, gains_, constraints_.min_size, std::min(constraints_.max_size, constraints_.min_size + spare_count)));
      spare_count -= members.size() - constraints_.min_size;
      best_.objective += state_.samples.compute_weight(members, state_.alpha);
      state_.exclude_candidates(members);
    }
    for (const CandidateSet& members : best_.sets) state_.restore_candidates(members);
  }

  /// Alternates, with equal work, between better prices and a search for a solution near their bound. A search that
  /// finds none lowers the bound. A quarter of the work limit remains for improving the best solution.
  void tighten_bounds() {
    const std::size_t work_limit = state_.work_limit;
    state_.work_limit -= work_limit / 4;
    optimizer_.emplace(state_, gains_, constraints_, best_.sets);
    std::size_t pricing_work = state_.work;
    for (std::size_t search_work = 0;;) {
      lower_upper_bound(get_prices().compute_bound(constraints_.set_count));
      if (is_proven() || state_.is_exhausted()) break;
      const std::size_t initial_work = state_.work;
      if (pricing_work < 2 * search_work) {
        optimizer_->improve_prices(best_.objective);
        pricing_work += state_.work - initial_work + 1;
        continue;
      }
      const std::size_t search_limit = std::min(state_.work_limit, state_.work + pricing_work + 1000);
      for (double depth = 0; !is_proven() && state_.work < search_limit; depth = depth * 1.25 + 0.5)
        search_solutions(std::max(upper_bound_ - std::floor(depth), best_.objective + resolution_), search_limit);
      search_work += state_.work - initial_work + 1;
    }
    state_.work_limit = work_limit;
  }

  [[nodiscard]] const Prices& get_prices() const { return optimizer_->get_prices(); }

  /// Searches for the best solution whose objective is at least `target`.
  void search_solutions(double target, std::size_t work_limit) {
    target_ = target;
    std::swap(work_limit, state_.work_limit);
    const double open_bound = extend_solution(0, 0);
    std::swap(work_limit, state_.work_limit);
    lower_upper_bound(std::max(open_bound, target_ - resolution_));
  }

  /// Completes `sets_`, whose total weight is `weight`, from the candidates at or after `position` in `gains_`. Returns
  /// an upper bound on the solutions that the work limit left unvisited: -infinity if there are none.
  double extend_solution(std::size_t position, double weight) {
    const std::size_t remaining_count = constraints_.set_count - sets_.size();
    if (remaining_count == 0) {
      best_ = {sets_, weight};
      target_ = is_breaking_ties_ ? infinity : weight + resolution_;
      return -infinity;
    }
    if (remaining_count > 1) return choose_leaders(position, weight);
    SetEnumerator::Query query{constraints_.min_size, constraints_.max_size, target_ - weight};
    const double open_bound = enumerators_[sets_.size()].enumerate_sets(std::span{gains_}.subspan(position), query,
                                                                        [&](const CandidateSet& members, double value) {
                                                                          add_set(members, position, weight + value);
                                                                          query.threshold = target_ - weight;
                                                                        });
    return weight + std::min(open_bound, static_cast<double>(state_.samples.get_sample_count()));
  }

  void add_set(const CandidateSet& members, std::size_t position, double weight) {
    sets_.push_back(members);
    state_.exclude_candidates(members);
    const double price = compute_price(members);
    spent_price_ += price;
    extend_solution(position, weight);
    spent_price_ -= price;
    state_.restore_candidates(members);
    sets_.pop_back();
  }

  [[nodiscard]] double compute_price(std::span<const std::uint32_t> members) const {
    double price = 0;
    if (optimizer_)
      for (const std::uint32_t member : members) price += get_prices().values[member];
    return price;
  }

  /// The value that the next set must reach, if the sets after it have the maximum value and use all other candidates.
  [[nodiscard]] double compute_required_value(double weight) const {
    return target_ - weight + spent_price_ - get_prices().compute_bound(constraints_.set_count - sets_.size() - 1);
  }

  /// Tries each candidate as the next set's most frequent member, or leader. The candidates before it stay unused.
  double choose_leaders(std::size_t position, double weight) {
    const auto slot_count = static_cast<double>((constraints_.set_count - sets_.size()) * constraints_.max_size);
    const double initial_price = spent_price_;
    std::vector<std::uint32_t> leaders;
    for (; position < gains_.size() && !state_.is_exhausted(); ++position) {
      const Gain& leader = gains_[position];
      if (state_.is_excluded(leader.candidate)) continue;
      if (compute_required_value(weight) > get_prices().max_set_value + tolerance ||
          weight + slot_count * leader.value < target_ - tolerance)
        break;
      leaders.push_back(leader.candidate);
      state_.exclude_candidates({&leader.candidate, 1});
      const double price = get_prices().values[leader.candidate];
      SetEnumerator::Query query{constraints_.min_size, constraints_.max_size, compute_required_value(weight),
                                 Gain{0, leader.value - price, leader.candidate}};
      enumerators_[sets_.size()].enumerate_sets(get_prices().gains, query, [&](const auto& members, double value) {
        add_set(members, position + 1, weight + value + compute_price(members));
        query.threshold = compute_required_value(weight);
      });
      spent_price_ += price;
    }
    state_.restore_candidates(leaders);
    spent_price_ = initial_price;
    return state_.is_exhausted() ? infinity : -infinity;
  }

  /// Replaces each set in turn by the lexicographically smallest one with which the optimum is still reached.
  void break_ties() {
    is_breaking_ties_ = true;
    const double optimum = best_.objective;
    std::ranges::sort(best_.sets);
    for (double weight = 0; sets_.size() < constraints_.set_count;) {
      const bool is_last = sets_.size() + 1 == constraints_.set_count;
      CandidateSet min_members = best_.sets[sets_.size()];
      target_ = optimum;
      const SetEnumerator::Query query{constraints_.min_size, constraints_.max_size,
                                       is_last ? optimum - weight : compute_required_value(weight), std::nullopt,
                                       &min_members};
      enumerators_[sets_.size()].enumerate_sets(
          is_last ? gains_ : get_prices().gains, query, [&](const CandidateSet& members, double /*value*/) {
            add_set(members, 0, weight + state_.samples.compute_weight(members, state_.alpha));
            target_ = optimum;
            std::ranges::sort(best_.sets);
            min_members = best_.sets[sets_.size()];
          });
      weight += state_.samples.compute_weight(min_members, state_.alpha);
      spent_price_ += compute_price(min_members);
      state_.exclude_candidates(min_members);
      sets_.push_back(std::move(min_members));
    }
  }

  SearchState state_;
  SetConstraints constraints_;
  std::vector<Gain> gains_;
  double resolution_;                        ///< The smallest improvement of the objective that counts.
  std::vector<SetEnumerator> enumerators_;   ///< One for each set, since enumerations nest.
  std::optional<PriceOptimizer> optimizer_;  ///< Empty if `set_count` is 1.
  Solution best_;
  double upper_bound_ = infinity;
  double target_ = 0;
  bool is_breaking_ties_ = false;
  std::vector<CandidateSet> sets_;  ///< The partial solution.
  double spent_price_ = 0;          ///< The total price of the excluded candidates.
};

}  // namespace

Solution find_max_weight_sets(const SampleSets& samples, std::span<const std::uint32_t> candidates,
                              const SetConstraints& constraints, double alpha, std::size_t work_limit) {
  if (candidates.size() < constraints.set_count * constraints.min_size) return {};
  Solution solution = PackingSearch{samples, candidates, constraints, alpha, work_limit}.solve();
  solution.alpha = alpha;
  // The sum is recomputed because subtracting and adding prices leaves rounding errors.
  solution.objective = 0;
  for (const CandidateSet& members : solution.sets) solution.objective += samples.compute_weight(members, alpha);
  return solution;
}

}  // namespace driversweep::methods::exclusive_sets
