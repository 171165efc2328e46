#pragma once

#include <cstddef>
#include <memory>

#include "../exclusive_sets/exclusive_sets.hpp"
#include "driversweep/core/method.hpp"

/// Multi-Dendrix (Leiserson et al. 2013): the disjoint sets of alterations with the highest total W.
namespace driversweep::methods::multi_dendrix {

struct Options : exclusive_sets::CommonOptions {
  std::size_t set_count = 2;
  std::size_t min_set_size = 2;  ///< A value above `set_size` acts as `set_size`.
  std::size_t set_size = 3;
  double alpha = 1;
  std::size_t work_limit = exclusive_sets::default_work_limit;
};

using Result = exclusive_sets::Result;

/// `study` must outlive the solver.
[[nodiscard]] std::unique_ptr<BasicSolver<Options, Result>> make_solver(const Study& study,
                                                                        const SolverOptions& options = {});

[[nodiscard]] Method make_method();

}  // namespace driversweep::methods::multi_dendrix
