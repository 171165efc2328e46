#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "../common/heat_source.hpp"
#include "driversweep/core/method.hpp"

/// MEXCOwalk (Ahmed et al. 2020): modules of genes with network proximity, high sample coverage and high mutual
/// exclusivity.
namespace driversweep::methods::mexcowalk {

struct Options {
  double beta = 0.4;
  double theta = 0.7;
  std::optional<std::size_t> k_total = 100;
  std::optional<double> delta{};  ///< If set, it replaces `k_total`.
  std::size_t min_module_size = 3;
  std::optional<HeatSource> heat{};  ///< If unset: HeatSource::frequency.
};

struct Result {
  std::vector<Genes> modules;  ///< By descending size, then by their genes.
  double delta = 0;
  std::vector<std::string> notes;
};

[[nodiscard]] PointResult to_point_result(Result result);

/// `study` must outlive the solver.
[[nodiscard]] std::unique_ptr<BasicSolver<Options, Result>> make_solver(const Study& study,
                                                                        const SolverOptions& options = {});

[[nodiscard]] Method make_method();

}  // namespace driversweep::methods::mexcowalk
