#include "methods/exclusive_sets/prices.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace driversweep::methods::exclusive_sets {
namespace {

// These affect only the speed of the search.
constexpr int subgradient_step_count = 100;
constexpr double direction_update_rate = 0.1;
constexpr std::size_t max_new_set_count = 30;
constexpr double initial_step_scale = 0.1;

}  // namespace

PriceOptimizer::PriceOptimizer(SearchState& state, std::span<const Gain> gains, const SetConstraints& constraints,
                               std::span<const CandidateSet> sets)
    : state_{state}, gains_{gains}, constraints_{constraints} {
  for (const CandidateSet& members : sets) add_set(members);
  // These prices are optimal if the most frequent candidates do not overlap.
  const std::size_t member_count = std::min(constraints.set_count * constraints.max_size, gains.size());
  for (const Gain& gain : gains.first(member_count)) {
    const std::uint32_t slot = get_or_add_slot(gain.candidate);
    slot_prices_[slot] = gain.value - gains[member_count - 1].value;
  }
  evaluate_prices();
}

void PriceOptimizer::improve_prices(double lower_bound) {
  run_subgradient_steps(lower_bound);
  evaluate_prices();
}

std::uint32_t PriceOptimizer::get_or_add_slot(std::uint32_t candidate) {
  const auto slot =
      static_cast<std::uint32_t>(std::ranges::find(priced_candidates_, candidate) - priced_candidates_.begin());
  if (slot == priced_candidates_.size()) {
    priced_candidates_.push_back(candidate);
    slot_prices_.push_back(0);
  }
  return slot;
}

void PriceOptimizer::add_set(const CandidateSet& members) {
  PooledSet& set = pool_.emplace_back(PooledSet{{}, state_.samples.compute_weight(members, state_.alpha)});
  for (const std::uint32_t member : members) set.slots.push_back(get_or_add_slot(member));
}

std::pair<const PriceOptimizer::PooledSet*, double> PriceOptimizer::find_best_set(
    std::span<const double> prices) const {
  std::pair<const PooledSet*, double> best{nullptr, -infinity};
  for (const PooledSet& set : pool_) {
    double value = set.weight;
    for (const std::uint32_t slot : set.slots) value -= prices[slot];
    if (value > best.second) best = {&set, value};
  }
  state_.work += pool_.size() / 4;
  return best;
}

/// Polyak steps towards `lower_bound`, along a moving average of the subgradients.
void PriceOptimizer::run_subgradient_steps(double lower_bound) {
  const auto set_count = static_cast<double>(constraints_.set_count);
  std::vector<double> prices = slot_prices_;
  std::vector<double> usage(prices.size());
  double min_bound = infinity;
  double step_scale = initial_step_scale;
  for (int step = 0; step < subgradient_step_count; ++step) {
    const auto [best_set, value] = find_best_set(prices);
    const double bound = std::accumulate(prices.begin(), prices.end(), set_count * value);
    step_scale *= bound < min_bound ? 1.1 : 0.97;
    if (bound < min_bound) {
      min_bound = bound;
      slot_prices_ = prices;
    }
    const double rate = std::max(direction_update_rate, 1.0 / (step + 1));
    for (double& count : usage) count *= 1 - rate;
    for (const std::uint32_t slot : best_set->slots) usage[slot] += rate * set_count;
    double squared_norm = 0;
    for (std::size_t slot = 0; slot < prices.size(); ++slot)
      if (prices[slot] > 0 || usage[slot] > 1) squared_norm += (usage[slot] - 1) * (usage[slot] - 1);
    if (bound <= lower_bound) return;
    const double step_length = step_scale * (bound - lower_bound) / std::max(squared_norm, 1.0);
    for (std::size_t slot = 0; slot < prices.size(); ++slot)
      prices[slot] = std::max(0.0, prices[slot] + step_length * (usage[slot] - 1));
  }
}

/// Computes the bound of `slot_prices_`, and adds sets that exceed the pool's maximum value to the pool.
void PriceOptimizer::evaluate_prices() {
  Prices prices{.values = std::vector<double>(state_.samples.get_candidate_count()),
                .gains = {},
                .sum = std::accumulate(slot_prices_.begin(), slot_prices_.end(), 0.0),
                .max_set_value = find_best_set(slot_prices_).second};
  std::vector<Gain> priced_gains;
  for (std::size_t slot = 0; slot < slot_prices_.size(); ++slot) {
    const std::uint32_t candidate = priced_candidates_[slot];
    prices.values[candidate] = slot_prices_[slot];
    const double value = state_.samples.get_frequency(candidate) - slot_prices_[slot];
    if (slot_prices_[slot] > 0) priced_gains.push_back({value, value, candidate});
  }
  std::sort(priced_gains.begin(), priced_gains.end());
  prices.gains.reserve(gains_.size());
  for (const Gain& gain : gains_)
    if (prices.values[gain.candidate] == 0) prices.gains.push_back(gain);
  const auto middle = prices.gains.insert_range(prices.gains.end(), priced_gains);
  std::inplace_merge(prices.gains.begin(), middle, prices.gains.end());
  state_.work += gains_.size() / 4;

  constexpr double min_improvement = 100 * tolerance;
  SetEnumerator::Query query{constraints_.min_size, constraints_.max_size, prices.max_set_value + min_improvement};
  std::size_t new_set_count = 0;
  const double open_bound = enumerator_.enumerate_sets(prices.gains, query, [&](const auto& members, double value) {
    add_set(members);
    prices.max_set_value = std::max(prices.max_set_value, value);
    if (++new_set_count >= max_new_set_count) query.threshold = prices.max_set_value + min_improvement;
  });
  prices.max_set_value = std::max(prices.max_set_value + min_improvement, open_bound);
  if (prices.compute_bound(constraints_.set_count) < best_prices_.compute_bound(constraints_.set_count))
    best_prices_ = std::move(prices);
}

}  // namespace driversweep::methods::exclusive_sets
