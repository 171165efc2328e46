#pragma once

#include <cstddef>
#include <memory>

#include "../cdpminer/cdpminer.hpp"
#include "driversweep/core/method.hpp"

/// CDPathway (Wang et al. 2020), reconstructed from its abstract: pairs of pathways that are linked after a joint
/// factorization of their relations, and whose genes are frequently altered.
namespace driversweep::methods::cdpathway {

struct Options {
  double beta = 1;
  std::size_t top_gene_count = 2000;
  std::size_t pair_count = 10;
  std::size_t dimension_count = 70;
};

/// The `coverage_term` of each pair is 0.
using Result = cdpminer::Result;

/// `study` must outlive the solver.
[[nodiscard]] std::unique_ptr<BasicSolver<Options, Result>> make_solver(const Study& study,
                                                                        const SolverOptions& options = {});

[[nodiscard]] Method make_method();

}  // namespace driversweep::methods::cdpathway
