#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "core/random.hpp"
#include "methods/common/adapter.hpp"
#include "methods/exclusive_sets/candidates.hpp"

// Turns a search for one round's sets into a method.
namespace driversweep::methods::exclusive_sets {

/// The input of one round's search.
struct Round {
  const Study& study;
  const Dataset& dataset;
  const Candidates& candidates;
  const SampleSets& samples;
  std::span<const std::uint32_t> available;  ///< The unused candidates, by descending frequency and then by index.
  std::size_t number;                        ///< 1, 2, ...
  std::uint64_t seed;
  Tables& tables;  ///< The method-specific tables of the point.

  /// A stream that depends only on `seed`, `purpose`, the replicate and `number`.
  [[nodiscard]] RandomStream make_random_stream(std::string_view purpose) const;
};

class RoundRunner {
 public:
  RoundRunner(const Study& study, std::uint64_t seed) : study_{study}, seed_{seed}, event_names_{study} {}

  /// Appends the result of one point to `result`.
  void run_rounds(const Dataset& dataset, const CommonOptions& options,
                  const std::function<Solution(const Round&)>& search, BasicSolverResult<Result>& result) const;

 private:
  const Study& study_;
  std::uint64_t seed_;
  EventNames event_names_;
};

template <class Options>
class RoundSolver final : public BasicSolver<Options, Result> {
 public:
  using Search = Solution (*)(const Round&, const Options&);

  RoundSolver(const Study& study, const SolverOptions& options, Search search)
      : runner_{study, options.seed}, search_{search} {}

  BasicSolverResult<Result> solve_points(const Dataset& dataset, std::span<const Options> points,
                                         std::span<const Tables> /*starts*/) override {
    BasicSolverResult<Result> result;
    for (const Options& point : points)
      runner_.run_rounds(dataset, point, [&](const Round& round) { return search_(round, point); }, result);
    return result;
  }

 private:
  RoundRunner runner_;
  Search search_;
};

/// The largest `set_size`. Exact searches for larger sets do not finish on real cohorts.
inline constexpr double max_set_size = 100;

[[nodiscard]] Parameter make_work_limit_parameter();

/// A method without parameters or a solver, with the null models and the terminal output that all five share.
[[nodiscard]] Method describe_method(std::string_view name, std::string_view title, std::string_view citation);

/// Appends the parameters of CommonOptions to `bindings`.
template <class Options>
[[nodiscard]] std::vector<OptionBinding<Options>> add_common_bindings(std::vector<OptionBinding<Options>> bindings) {
  const auto add_binding = [&]<class Member>(Member CommonOptions::* member, Parameter parameter) {
    bindings.push_back(bind_option<Options, Member>(member, std::move(parameter)));
  };
  add_binding(&CommonOptions::round_count,
              {.name = "rounds",
               .help = "Searches in a row, each without the alterations of the earlier ones",
               .minimum = 1,
               .maximum = 1000});
  add_binding(&CommonOptions::min_sample_count,
              {.name = "min_samples", .help = "Minimum number of samples with a candidate alteration", .minimum = 1});
  add_binding(&CommonOptions::identical_alterations,
              {.name = "identical_alterations",
               .help = "Whether alterations of exactly the same samples form one candidate",
               .choices = {"merge", "keep"}});
  return bindings;
}

}  // namespace driversweep::methods::exclusive_sets
