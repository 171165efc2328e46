#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "methods/exclusive_sets/sample_sets.hpp"

namespace driversweep::methods::exclusive_sets {

inline constexpr double infinity = std::numeric_limits<double>::infinity();
/// Objectives that differ by less than this are equal. It exceeds the rounding error of a sum of gains.
inline constexpr double tolerance = 1e-8;

/// The state that nested searches share.
struct SearchState {
  const SampleSets& samples;
  double alpha = 1;
  std::size_t work_limit = 0;
  std::size_t work = 0;  ///< The number of gains computed so far.
  /// For each candidate, the number of enclosing searches that have used or rejected it.
  std::vector<std::uint16_t> exclusion_counts = std::vector<std::uint16_t>(samples.get_candidate_count());

  [[nodiscard]] bool is_exhausted() const { return work >= work_limit; }
  [[nodiscard]] bool is_excluded(std::uint32_t candidate) const { return exclusion_counts[candidate] != 0; }
  void exclude_candidates(std::span<const std::uint32_t> candidates) {
    for (const std::uint32_t candidate : candidates) ++exclusion_counts[candidate];
  }
  void restore_candidates(std::span<const std::uint32_t> candidates) {
    for (const std::uint32_t candidate : candidates) --exclusion_counts[candidate];
  }
};

/// A candidate, and the change in a set's value if it joins the set.
struct Gain {
  double value = 0;
  double initial_value = 0;  ///< `value` for the empty set: |S_g| minus the candidate's price.
  std::uint32_t candidate = 0;

  /// Orders by descending value.
  bool operator<(const Gain& other) const {
    return value != other.value ? value > other.value : candidate < other.candidate;
  }
};

/// The gains of `candidates` for the empty set, without prices; sorted if `candidates` are by descending frequency.
[[nodiscard]] std::vector<Gain> make_initial_gains(const SampleSets& samples,
                                                   std::span<const std::uint32_t> candidates);

/// A set of `min_size` to `max_size` candidates, chosen one at a time by the highest gain. `gains` are sorted and hold
/// at least `min_size` candidates that are not excluded.
[[nodiscard]] CandidateSet choose_greedy_set(SearchState& state, std::span<const Gain> gains, std::size_t min_size,
                                             std::size_t max_size);

/// Enumerates, by branch and bound, the sets whose value (W minus their members' prices) reaches a threshold. W is
/// submodular, so a gain never grows as the set does, and the value plus the largest gains is an upper bound.
class SetEnumerator {
 public:
  /// The visitor may raise `threshold` and lower `*exclusive_maximum` during the enumeration.
  struct Query {
    std::size_t min_size = 1;
    std::size_t max_size = 1;
    double threshold = -infinity;
    std::optional<Gain> required_member{};            ///< If set, it must be excluded in the SearchState.
    const CandidateSet* exclusive_maximum = nullptr;  ///< If not null, only lexicographically smaller sets match.
  };
  using Visitor = std::function<void(const CandidateSet& members, double value)>;

  explicit SetEnumerator(SearchState& state) : state_{&state} {}

  /// Visits each set that matches `query`, among the candidates of the sorted `gains` that are not excluded. Returns an
  /// upper bound on the value of the sets that the work limit left unvisited: -infinity if there are none.
  double enumerate_sets(std::span<const Gain> gains, const Query& query, const Visitor& visit);

 private:
  struct Level {
    SampleMask cover;
    std::vector<Gain> gains;
  };

  void add_member(std::uint32_t candidate, std::span<const Gain> parent_gains, double value);
  void expand_node(std::span<const Gain> parent_gains, double value);
  [[nodiscard]] std::span<const Gain> update_gains(std::span<const Gain> parent_gains, double required_gain);
  [[nodiscard]] bool can_precede_maximum(std::span<const Gain> gains);

  SearchState* state_;
  const Query* query_ = nullptr;
  const Visitor* visit_ = nullptr;
  double open_bound_ = -infinity;
  std::vector<std::uint32_t> members_;  ///< In the order in which they were chosen.
  std::vector<Level> levels_;           ///< Indexed by the size of `members_`.
  std::vector<double> top_gains_;
  CandidateSet sorted_members_;
};

}  // namespace driversweep::methods::exclusive_sets
