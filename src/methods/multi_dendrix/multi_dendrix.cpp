#include "methods/multi_dendrix/multi_dendrix.hpp"

#include <algorithm>

#include "methods/exclusive_sets/exact_search.hpp"
#include "methods/exclusive_sets/rounds.hpp"

namespace driversweep::methods::multi_dendrix {
namespace {

exclusive_sets::Solution search_round(const exclusive_sets::Round& round, const Options& options) {
  return exclusive_sets::find_max_weight_sets(
      round.samples, round.available,
      {options.set_count, std::min(options.min_set_size, options.set_size), options.set_size}, options.alpha,
      options.work_limit);
}

}  // namespace

std::unique_ptr<BasicSolver<Options, Result>> make_solver(const Study& study, const SolverOptions& options) {
  return std::make_unique<exclusive_sets::RoundSolver<Options>>(study, options, search_round);
}

Method make_method() {
  return adapt_method(
      exclusive_sets::describe_method("multi_dendrix", "Multi-Dendrix",
                                      "Leiserson MDM, Blokh D, Sharan R, Raphael BJ. Simultaneous identification of "
                                      "multiple driver pathways in cancer. PLoS Computational Biology 9(5), 2013."),
      make_solver,
      exclusive_sets::add_common_bindings<Options>(
          {bind_option(&Options::set_count,
                       {.name = "set_count", .help = "Number of disjoint sets", .minimum = 1, .maximum = 50}),
           bind_option(&Options::min_set_size, {.name = "min_set_size",
                                                .help = "Minimum number of alterations in a set, up to set_size",
                                                .minimum = 1,
                                                .maximum = exclusive_sets::max_set_size}),
           bind_option(&Options::set_size, {.name = "set_size",
                                            .help = "Maximum number of alterations in a set",
                                            .minimum = 1,
                                            .maximum = exclusive_sets::max_set_size}),
           bind_option(
               &Options::alpha,
               {.name = "alpha", .help = "Penalty for each further alteration of a sample in a set", .maximum = 1000}),
           bind_option(&Options::work_limit, exclusive_sets::make_work_limit_parameter())}));
}

}  // namespace driversweep::methods::multi_dendrix
