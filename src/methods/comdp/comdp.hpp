#pragma once

#include <cstddef>
#include <memory>

#include "../exclusive_sets/exclusive_sets.hpp"
#include "driversweep/core/method.hpp"

/// CoMDP (Zhang et al. 2014): two sets of alterations, each mutually exclusive, that cover the same samples.
namespace driversweep::methods::comdp {

struct Options : exclusive_sets::CommonOptions {
  std::size_t set_size = 6;  ///< Of both sets together; at least 2.
  double lambda = 10;        ///< The weight of a sample that both sets cover; not negative.
  double eta = -2;           ///< The weight of a sample that exactly one set covers; not positive.
  std::size_t work_limit = exclusive_sets::default_work_limit;
};

using Result = exclusive_sets::Result;

/// `study` must outlive the solver.
[[nodiscard]] std::unique_ptr<BasicSolver<Options, Result>> make_solver(const Study& study,
                                                                        const SolverOptions& options = {});

[[nodiscard]] Method make_method();

}  // namespace driversweep::methods::comdp
