#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "driversweep/core/dataset.hpp"
#include "driversweep/core/parameter.hpp"
#include "driversweep/core/study.hpp"
#include "driversweep/core/table.hpp"

namespace driversweep {

/// A module or a pair of pathways.
struct GeneGroup {
  Genes genes;
  Row cells{};  ///< The method-specific columns of the `modules` or `pairs` table.
};

/// The result of a method at one parameter point.
struct PointResult {
  std::vector<GeneGroup> groups;  ///< In the order in which they are numbered or ranked.
  /// The method-specific columns of `points`, including any derived parameter, such as the `delta` that satisfies a
  /// `k_total`.
  Row cells{};
  Tables tables{};                   ///< Method-specific tables for this point.
  std::vector<std::string> notes{};  ///< Messages for the user, as complete sentences.
  Genes ungrouped_genes{};           ///< Selected genes that are in none of `groups`.
};

/// The result of one task.
template <class Result>
struct BasicSolverResult {
  std::vector<Result> point_results;  ///< One for each point, in order.
  Genes universe;                     ///< The candidate genes of the method.
  Tables tables{};                    ///< Method-specific tables for the entire task.
  std::size_t solve_count = 0;        ///< The number of linear systems solved by PETSc.
};

using SolverResult = BasicSolverResult<PointResult>;

struct SolverOptions {
  std::uint64_t seed = 1;
  bool use_screening = true;  ///< If true, screening bounds replace PETSc solves where possible. Results are identical.
};

/// Runs a method on one study. It may cache data between calls, but results do not depend on the cache.
/// `Options` holds the parameters of one point, and `Result` is the result at that point.
template <class Options, class Result>
class BasicSolver {
 public:
  virtual ~BasicSolver() = default;

  /// Runs random start `index` on the observed dataset; only the `options` of Stage::start are set.
  [[nodiscard]] virtual Tables run_start(const Dataset& /*dataset*/, const Options& /*options*/,
                                         std::uint32_t /*index*/) {
    return {};
  }

  /// Each of `points` holds all its parameters; they differ only in those of Stage::point. `starts` holds the random
  /// starts of the observed dataset, in order, even if `dataset` is a replicate.
  [[nodiscard]] virtual BasicSolverResult<Result> solve_points(const Dataset& dataset, std::span<const Options> points,
                                                               std::span<const Tables> starts) = 0;

  /// The weight at `point` of each arc from `a` to `b`, accurate to a few digits, for plotting. Empty if the method has
  /// no edge weights.
  [[nodiscard]] virtual std::vector<double> compute_edge_weights(const Dataset& /*dataset*/, const Options& /*point*/,
                                                                 std::span<const Edge> /*edges*/) {
    return {};
  }
};

/// The solver interface of sweeps, with parameters by name and results as table cells.
using Solver = BasicSolver<Settings, PointResult>;

enum class NetworkUse : std::uint8_t {
  none,
  each,               ///< Requires a network, and runs on each one separately.
  each_and_combined,  ///< Runs on each network and on their combination; without a network if the study has none.
};

/// The inputs that a method uses in addition to the alteration matrix.
struct Inputs {
  NetworkUse networks = NetworkUse::none;
  bool uses_mutation_records = false;
  bool uses_hypermutated_samples = false;
  bool uses_pathways = false;  ///< If true, the method's section of a sweep file takes the keys of PathwayInputs.
};

/// The modules found in one network at one point.
struct NetworkModules {
  const Network* network = nullptr;
  std::vector<Genes> modules;
};

/// The descriptor through which the rest of the program accesses a method.
struct Method {
  enum class ResultKind : std::uint8_t { modules, pairs };

  std::string_view name;   ///< Its section in a sweep file.
  std::string_view title;  ///< Its display name.
  std::string_view citation;
  ResultKind result_kind = ResultKind::modules;
  Inputs inputs{};
  std::vector<Parameter> parameters{};
  std::vector<Randomization> randomizations{};  ///< The supported randomizations, in addition to `none`.
  /// The solver may refer to `study`, which must outlive it.
  std::function<std::unique_ptr<Solver>(const Study& study, const SolverOptions& options)> make_solver{};
  /// Returns the number of random starts that `point` requires. Null if the method has none.
  std::function<std::uint32_t(const Settings& point)> get_start_count{};
  /// Throws InputError, before any task runs, if `study` lacks a required input. May be null.
  void (*validate_study)(const Study& study) = nullptr;
  /// Computes the method-specific consensus of one point across several networks. May be null.
  std::vector<GeneGroup> (*compute_consensus)(std::span<const NetworkModules> results) = nullptr;
  /// Returns true if the settings of `task` require mutation records although `inputs` does not. May be null.
  bool (*requires_mutation_records)(const Settings& task) = nullptr;
  /// The tables of which `format_details` receives one point's rows.
  std::vector<std::string_view> detail_tables{};
  /// Returns the method-specific lines of the terminal summary of one point. May be null.
  std::string (*format_details)(const Tables& tables, const Study& study) = nullptr;

  /// The name of the parameter with `role`; empty if the method has none.
  [[nodiscard]] std::string_view find_parameter_name(Role role) const;
};

/// Returns the method `name` of a results file. Throws InputError if it is not in `methods`.
[[nodiscard]] const Method& get_method(std::span<const Method> methods, std::string_view name);

}  // namespace driversweep
