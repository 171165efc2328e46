#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "methods/exclusive_sets/set_enumerator.hpp"

namespace driversweep::methods::exclusive_sets {

/// The constraints on a solution: `set_count` disjoint sets of `min_size` to `max_size` candidates.
struct SetConstraints {
  std::size_t set_count = 1;
  std::size_t min_size = 1;
  std::size_t max_size = 1;
};

/// Lagrange multipliers of the constraint that sets are disjoint. For any non-negative prices π, the total W of t
/// disjoint sets is at most Σπ + t max(W(M) - π(M)).
struct Prices {
  std::vector<double> values;  ///< π, for each candidate.
  std::vector<Gain> gains;     ///< The sorted initial gains at these prices.
  double sum = 0;
  double max_set_value = 0;  ///< An upper bound on W(M) - π(M).

  [[nodiscard]] double compute_bound(std::size_t set_count) const {
    return sum + static_cast<double>(set_count) * max_set_value;
  }
};

/// Minimizes the bound by column generation: subgradient steps on a pool of sets alternate with an exact search for the
/// sets that the pool lacks.
class PriceOptimizer {
 public:
  /// `gains` are the sorted initial gains without prices, and `sets` is any solution. All arguments but `sets` must
  /// outlive this object.
  PriceOptimizer(SearchState& state, std::span<const Gain> gains, const SetConstraints& constraints,
                 std::span<const CandidateSet> sets);

  /// The prices with the lowest bound so far.
  [[nodiscard]] const Prices& get_prices() const { return best_prices_; }

  /// Runs one iteration. `lower_bound` is the objective of a known solution.
  void improve_prices(double lower_bound);

 private:
  struct PooledSet {
    std::vector<std::uint32_t> slots;  ///< Its members, as indices into `priced_candidates_`.
    double weight;
  };

  [[nodiscard]] std::uint32_t get_or_add_slot(std::uint32_t candidate);
  void add_set(const CandidateSet& members);
  [[nodiscard]] std::pair<const PooledSet*, double> find_best_set(std::span<const double> prices) const;
  void run_subgradient_steps(double lower_bound);
  void evaluate_prices();

  SearchState& state_;
  std::span<const Gain> gains_;
  SetConstraints constraints_;
  SetEnumerator enumerator_{state_};
  std::vector<std::uint32_t> priced_candidates_;
  std::vector<double> slot_prices_;  ///< Parallel to `priced_candidates_`.
  std::vector<PooledSet> pool_;
  Prices best_prices_{.values = {}, .gains = {}, .max_set_value = infinity};
};

}  // namespace driversweep::methods::exclusive_sets
