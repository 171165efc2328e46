#pragma once

#include <memory>

#include "../common/hotnet.hpp"
#include "driversweep/core/method.hpp"

/// HotNet2 (Leiserson et al. 2015): the high-heat, strongly connected subnetworks of an unweighted diffusion.
namespace driversweep::methods::hotnet2 {

using Options = HotNetOptions;
using Result = HotNetResult;

/// `study` must outlive the solver.
[[nodiscard]] std::unique_ptr<BasicSolver<Options, Result>> make_solver(const Study& study,
                                                                        const SolverOptions& options = {});

[[nodiscard]] Method make_method();

}  // namespace driversweep::methods::hotnet2
