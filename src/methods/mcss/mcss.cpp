#include "methods/mcss/mcss.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "methods/exclusive_sets/rounds.hpp"
#include "methods/mcss/relaxation.hpp"

namespace driversweep::methods::mcss {
namespace {

/// Includes each of the m `candidates` with probability r / m, for r uniform in 2 to 8.
std::vector<std::uint32_t> draw_start(std::span<const std::uint32_t> candidates, RandomStream& random) {
  const auto candidate_count = static_cast<double>(candidates.size());
  const double probability = (2 + random.draw_below(7)) / candidate_count;
  if (probability >= 1) return {candidates.begin(), candidates.end()};
  // The gaps between included candidates are geometric.
  const auto draw_gap = [&] { return std::floor(std::log1p(-random.draw_uniform()) / std::log1p(-probability)); };
  std::vector<std::uint32_t> start;
  double index = draw_gap();
  while (index < candidate_count) {
    start.push_back(candidates[static_cast<std::size_t>(index)]);
    index += 1 + draw_gap();
  }
  return start;
}

exclusive_sets::Solution search_round(const exclusive_sets::Round& round, const Options& options) {
  exclusive_sets::Solution best;
  if (round.available.empty()) return best;
  RandomStream random = round.make_random_stream("mcss");
  for (std::size_t start_index = 0; start_index < options.start_count; ++start_index) {
    exclusive_sets::CandidateSet members =
        minimize_relaxation(round.samples, round.available, draw_start(round.available, random), options);
    const double weight = round.samples.compute_weight(members);
    if (!members.empty() && (best.sets.empty() || weight > best.objective))
      best = {{std::move(members)}, weight, missing_real};
  }
  return best;
}

}  // namespace

std::unique_ptr<BasicSolver<Options, Result>> make_solver(const Study& study, const SolverOptions& options) {
  return std::make_unique<exclusive_sets::RoundSolver<Options>>(study, options, search_round);
}

Method make_method() {
  return adapt_method(
      exclusive_sets::describe_method(
          "mcss", "MCSS",
          "Liu B, Wu C, Shen X, Pan W. A novel and efficient algorithm for de novo discovery of mutated driver "
          "pathways in cancer. Annals of Applied Statistics 11(3), 2017."),
      make_solver,
      exclusive_sets::add_common_bindings<Options>(
          {bind_option(&Options::lambda, {.name = "lambda",
                                          .help = "Penalty for each member of the set, as a fraction of the samples",
                                          .maximum = 100}),
           bind_option(&Options::tau, {.name = "tau",
                                       .help = "Coefficient at which a member incurs the full penalty",
                                       .minimum = 1e-6,
                                       .maximum = 1}),
           bind_option(&Options::start_count, {.name = "starts",
                                               .help = "Random starts, of which the heaviest result is kept",
                                               .minimum = 1,
                                               .maximum = 1e6})}));
}

}  // namespace driversweep::methods::mcss
