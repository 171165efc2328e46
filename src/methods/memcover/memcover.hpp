#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "driversweep/core/method.hpp"

/// MEMCover (Kim et al. 2015): a greedy cover of the samples by modules of mutually exclusive neighbours.
namespace driversweep::methods::memcover {

enum class TieRule : std::uint8_t { count, random };
enum class PostProcessing : std::uint8_t { none, merge, overlap };

struct Options {
  std::int64_t permutation_count = 10'000;
  TieRule ties = TieRule::count;
  std::optional<double> theta = 40;
  std::optional<double> f{};  ///< If set, it replaces `theta`.
  std::int64_t k = 15;
  std::optional<std::size_t> k_total{};  ///< If set, it replaces `post_processing`.
  std::optional<PostProcessing> post_processing = PostProcessing::overlap;
  std::size_t min_module_size = 1;
};

struct Result {
  std::vector<Genes> modules;  ///< By descending size, then by their genes.
  double f = 0;
};

[[nodiscard]] PointResult to_point_result(Result result);

/// `study` must outlive the solver.
[[nodiscard]] std::unique_ptr<BasicSolver<Options, Result>> make_solver(const Study& study,
                                                                        const SolverOptions& options = {});

[[nodiscard]] Method make_method();

}  // namespace driversweep::methods::memcover
