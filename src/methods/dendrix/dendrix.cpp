#include "methods/dendrix/dendrix.hpp"

#include <algorithm>
#include <numeric>
#include <string>
#include <vector>

#include "methods/dendrix/sampler.hpp"
#include "methods/exclusive_sets/exact_search.hpp"
#include "methods/exclusive_sets/rounds.hpp"

namespace driversweep::methods::dendrix {
namespace {

/// The table `sampled_sets` lists this many sets by frequency, and as many by weight.
constexpr std::size_t listed_set_count = 100;

struct SampledSet {
  exclusive_sets::CandidateSet members;
  std::size_t record_count;
  double weight;
};

/// `sets` is sorted by descending weight.
void add_sampled_sets(const exclusive_sets::Round& round, const std::vector<SampledSet>& sets) {
  std::vector<std::size_t> order(sets.size());
  std::ranges::iota(order, 0);
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t index) { return sets[index].record_count; });
  double total_count = 0;
  for (const SampledSet& set : sets) total_count += static_cast<double>(set.record_count);
  for (std::size_t frequency_rank = 0; frequency_rank < order.size(); ++frequency_rank) {
    const std::size_t weight_rank = order[frequency_rank];
    if (std::min(frequency_rank, weight_rank) >= listed_set_count) continue;
    std::string names;
    for (const std::uint32_t member : sets[weight_rank].members)
      names += (names.empty() ? "" : " ") + round.candidates.format_name(member);
    round.tables["sampled_sets"].add_row(
        {{"round", to_integer(round.number)},
         {"frequency_rank", to_integer(frequency_rank + 1)},
         {"weight_rank", to_integer(weight_rank + 1)},
         {"frequency", static_cast<double>(sets[weight_rank].record_count) / total_count},
         {"weight", sets[weight_rank].weight},
         {"alterations", std::move(names)}});
  }
}

exclusive_sets::Solution search_round(const exclusive_sets::Round& round, const Options& options) {
  exclusive_sets::Solution exact = exclusive_sets::find_max_weight_sets(
      round.samples, round.available, {1, options.set_size, options.set_size}, 1, options.work_limit);
  if (exact.sets.empty() || (options.best_set == BestSet::exact && !round.dataset.is_observed())) return exact;

  std::vector<SampledSet> sets;
  for (const auto& [members, count] :
       sample_sets(round.samples, round.available, options, round.make_random_stream("dendrix")))
    sets.push_back({members, count, round.samples.compute_weight(members)});
  std::ranges::stable_sort(sets, std::greater{}, &SampledSet::weight);
  if (round.dataset.is_observed()) add_sampled_sets(round, sets);
  if (options.best_set == BestSet::exact) return exact;
  return {{sets.front().members}, sets.front().weight, exact.objective + exact.gap - sets.front().weight};
}

}  // namespace

std::unique_ptr<BasicSolver<Options, Result>> make_solver(const Study& study, const SolverOptions& options) {
  return std::make_unique<exclusive_sets::RoundSolver<Options>>(study, options, search_round);
}

Method make_method() {
  return adapt_method(
      exclusive_sets::describe_method("dendrix", "Dendrix",
                                      "Vandin F, Upfal E, Raphael BJ. De novo discovery of mutated driver pathways in "
                                      "cancer. Genome Research 22(2), 2012."),
      make_solver,
      exclusive_sets::add_common_bindings<Options>(
          {bind_option(&Options::set_size, {.name = "set_size",
                                            .help = "Number of alterations in a set",
                                            .minimum = 1,
                                            .maximum = exclusive_sets::max_set_size}),
           bind_option(&Options::best_set, {.name = "best_set",
                                            .help = "Whether to report the proven optimum or the heaviest sampled set",
                                            .choices = {"exact", "sampled"}}),
           bind_option(&Options::iteration_count,
                       {.name = "iterations", .help = "Metropolis steps of each round", .minimum = 1, .maximum = 1e10}),
           bind_option(&Options::step_length,
                       {.name = "step_length", .help = "Steps between recorded sets", .minimum = 1, .maximum = 1e10}),
           bind_option(&Options::work_limit, exclusive_sets::make_work_limit_parameter())}));
}

}  // namespace driversweep::methods::dendrix
