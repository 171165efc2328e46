#pragma once

#include <cstddef>
#include <memory>

#include "../exclusive_sets/exclusive_sets.hpp"
#include "driversweep/core/method.hpp"

/// MDPFinder (Zhao et al. 2012): the set of alterations that maximizes W + λ R, where R is the mean absolute
/// correlation of its genes' expression, or 0 if the study has no expression.
namespace driversweep::methods::mdpfinder {

struct Options : exclusive_sets::CommonOptions {
  std::size_t set_size = 3;
  double lambda = 1;
  std::size_t work_limit = exclusive_sets::default_work_limit;
};

using Result = exclusive_sets::Result;

/// `study` must outlive the solver.
[[nodiscard]] std::unique_ptr<BasicSolver<Options, Result>> make_solver(const Study& study,
                                                                        const SolverOptions& options = {});

[[nodiscard]] Method make_method();

}  // namespace driversweep::methods::mdpfinder
