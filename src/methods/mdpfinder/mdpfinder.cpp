#include "methods/mdpfinder/mdpfinder.hpp"

#include <algorithm>

#include "methods/exclusive_sets/exact_search.hpp"
#include "methods/exclusive_sets/rounds.hpp"
#include "methods/mdpfinder/correlations.hpp"

namespace driversweep::methods::mdpfinder {
namespace {

using exclusive_sets::CandidateSet;
using exclusive_sets::tolerance;

exclusive_sets::Solution search_round(const exclusive_sets::Round& round, const Options& options) {
  exclusive_sets::Solution best = exclusive_sets::find_max_weight_sets(
      round.samples, round.available, {1, options.set_size, options.set_size}, 1, options.work_limit);
  ExpressionCorrelations correlations{round.study.expression, round.dataset};
  if (best.sets.empty() || options.lambda == 0 || options.set_size == 1 || !correlations.has_columns()) return best;

  // R is at most 1, so only the sets with W >= objective - λ need their correlations.
  const auto compute_bonus = [&](const CandidateSet& members) {
    Genes genes;
    for (const std::uint32_t member : members) genes.push_back(round.candidates.find_main_gene(member));
    return options.lambda * correlations.compute_mean(genes);
  };
  const double max_weight = best.objective + best.gap;
  best.objective += compute_bonus(best.sets.front());
  exclusive_sets::SearchState state{round.samples, 1, options.work_limit};
  exclusive_sets::SetEnumerator::Query query{options.set_size, options.set_size, best.objective - options.lambda};
  const double open_bound = exclusive_sets::SetEnumerator{state}.enumerate_sets(
      make_initial_gains(round.samples, round.available), query, [&](const CandidateSet& members, double weight) {
        // A gene pair takes about as long as 10 overlap counts.
        state.work += 5 * members.size() * members.size();
        const double objective = weight + compute_bonus(members);
        if (objective < best.objective - tolerance ||
            (objective < best.objective + tolerance && members >= best.sets.front()))
          return;
        best = {{members}, objective};
        query.threshold = objective - options.lambda;
      });
  best.gap = std::max(0.0, std::min(open_bound, max_weight) + options.lambda - best.objective);
  return best;
}

}  // namespace

std::unique_ptr<BasicSolver<Options, Result>> make_solver(const Study& study, const SolverOptions& options) {
  return std::make_unique<exclusive_sets::RoundSolver<Options>>(study, options, search_round);
}

Method make_method() {
  return adapt_method(
      exclusive_sets::describe_method("mdpfinder", "MDPFinder",
                                      "Zhao J, Zhang S, Wu LY, Zhang XS. Efficient methods for identifying mutated "
                                      "driver pathways in cancer. Bioinformatics 28(22), 2012."),
      make_solver,
      exclusive_sets::add_common_bindings<Options>(
          {bind_option(&Options::set_size, {.name = "set_size",
                                            .help = "Number of alterations in a set",
                                            .minimum = 1,
                                            .maximum = exclusive_sets::max_set_size}),
           bind_option(&Options::lambda, {.name = "lambda",
                                          .help = "Weight of the mean correlation of expression, if it is given",
                                          .maximum = 1e4}),
           bind_option(&Options::work_limit, exclusive_sets::make_work_limit_parameter())}));
}

}  // namespace driversweep::methods::mdpfinder
