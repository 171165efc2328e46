#pragma once

#include <cstddef>
#include <memory>

#include "../exclusive_sets/exclusive_sets.hpp"
#include "driversweep/core/method.hpp"

/// MCSS (Liu et al. 2017): a set of alterations of any size, from a penalized continuous relaxation of W.
namespace driversweep::methods::mcss {

struct Options : exclusive_sets::CommonOptions {
  double lambda = 0.01;
  double tau = 0.1;
  std::size_t start_count = 100;
};

using Result = exclusive_sets::Result;

/// `study` must outlive the solver.
[[nodiscard]] std::unique_ptr<BasicSolver<Options, Result>> make_solver(const Study& study,
                                                                        const SolverOptions& options = {});

[[nodiscard]] Method make_method();

}  // namespace driversweep::methods::mcss
