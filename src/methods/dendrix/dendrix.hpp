#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "../exclusive_sets/exclusive_sets.hpp"
#include "driversweep/core/method.hpp"

/// Dendrix (Vandin et al. 2012): Metropolis sampling of sets of alterations in proportion to exp(W / 2).
namespace driversweep::methods::dendrix {

/// The set that a round reports: the proven optimum, or the heaviest set that the sampler recorded.
enum class BestSet : std::uint8_t { exact, sampled };

struct Options : exclusive_sets::CommonOptions {
  std::size_t set_size = 3;
  BestSet best_set = BestSet::exact;
  std::size_t iteration_count = 1'000'000;
  std::size_t step_length = 1000;  ///< The number of iterations between recorded states.
  std::size_t work_limit = exclusive_sets::default_work_limit;
};

using Result = exclusive_sets::Result;

/// `study` must outlive the solver.
[[nodiscard]] std::unique_ptr<BasicSolver<Options, Result>> make_solver(const Study& study,
                                                                        const SolverOptions& options = {});

[[nodiscard]] Method make_method();

}  // namespace driversweep::methods::dendrix
