#pragma once

#include <memory>

#include "../common/hotnet.hpp"
#include "driversweep/core/method.hpp"

/// Hierarchical HotNet (Reyna et al. 2018): an unweighted diffusion, cut at the height that maximizes the ratio of the
/// largest cluster's size to its expected size under permuted scores.
namespace driversweep::methods::hierarchical_hotnet {

using Options = HotNetOptions;
using Result = HotNetResult;

/// `study` must outlive the solver.
[[nodiscard]] std::unique_ptr<BasicSolver<Options, Result>> make_solver(const Study& study,
                                                                        const SolverOptions& options = {});

[[nodiscard]] Method make_method();

}  // namespace driversweep::methods::hierarchical_hotnet
