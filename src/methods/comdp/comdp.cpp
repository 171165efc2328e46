#include "methods/comdp/comdp.hpp"

#include "methods/comdp/pair_search.hpp"
#include "methods/exclusive_sets/rounds.hpp"

namespace driversweep::methods::comdp {
namespace {

exclusive_sets::Solution search_round(const exclusive_sets::Round& round, const Options& options) {
  return find_co_occurring_sets(round.samples, round.available, options);
}

}  // namespace

std::unique_ptr<BasicSolver<Options, Result>> make_solver(const Study& study, const SolverOptions& options) {
  return std::make_unique<exclusive_sets::RoundSolver<Options>>(study, options, search_round);
}

Method make_method() {
  return adapt_method(
      exclusive_sets::describe_method("comdp", "CoMDP",
                                      "Zhang J, Wu LY, Zhang XS, Zhang S. Discovery of co-occurring driver pathways in "
                                      "cancer. BMC Bioinformatics 15, 2014."),
      make_solver,
      exclusive_sets::add_common_bindings<Options>(
          {bind_option(&Options::set_size, {.name = "set_size",
                                            .help = "Number of alterations in both sets together",
                                            .minimum = 2,
                                            .maximum = exclusive_sets::max_set_size}),
           bind_option(&Options::lambda,
                       {.name = "lambda", .help = "Weight of a sample that both sets cover", .maximum = 1000}),
           bind_option(&Options::eta, {.name = "eta",
                                       .help = "Weight of a sample that exactly one set covers",
                                       .minimum = -1000,
                                       .maximum = 0}),
           bind_option(&Options::work_limit, exclusive_sets::make_work_limit_parameter())}));
}

}  // namespace driversweep::methods::comdp
