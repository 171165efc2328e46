#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/random.hpp"
#include "diffusion/diffusion.hpp"
#include "driversweep/core/method.hpp"
#include "driversweep/randomize/datasets.hpp"
#include "graph/cuts.hpp"
#include "methods/common/adapter.hpp"
#include "methods/common/hotnet.hpp"

namespace driversweep::methods {

/// Base class of both HotNet methods: the unweighted diffusion on the network's largest component, and user-specified
/// cuts. Subclasses select the cut if none is specified.
class HotNetSolver : public BasicSolver<HotNetOptions, HotNetResult> {
 public:
  HotNetSolver(const Study& study, const SolverOptions& options) : study_{&study}, options_{options} {}

  [[nodiscard]] BasicSolverResult<HotNetResult> solve_points(const Dataset& dataset,
                                                             std::span<const HotNetOptions> points,
                                                             std::span<const Tables> starts) final;
  [[nodiscard]] std::vector<double> compute_edge_weights(const Dataset& dataset, const HotNetOptions& point,
                                                         std::span<const Edge> edges) final;

 protected:
  /// The threshold selected by the permutations, with its statistics. `delta` is unset if no cut qualifies.
  struct CutSelection {
    std::optional<double> delta;
    HotNetResult evidence;
    std::size_t solve_count = 0;  ///< PETSc solves in addition to those of the task's diffusion.
  };

  [[nodiscard]] virtual CutSelection choose_cut(const Dataset& dataset, const HotNetOptions& options,
                                                diffusion::Diffusion& diffusion, std::span<const Tables> starts) = 0;
  [[nodiscard]] virtual double get_beta(const Dataset& dataset, const HotNetOptions& options) = 0;
  /// Default min_module_size of a cut by k_total.
  [[nodiscard]] virtual std::size_t get_default_module_size() const = 0;

  /// Returns the largest connected component of `dataset.network`. Valid until a call with another network.
  [[nodiscard]] const Network& get_largest_component(const Dataset& dataset);
  /// Returns the scored genes of the largest component, including scores of 0. Heat is permuted among them.
  [[nodiscard]] Genes get_permutable_genes(const Dataset& dataset);
  [[nodiscard]] diffusion::DiffusionOptions make_diffusion_options(double beta) const {
    return {beta, options_.use_screening};
  }
  [[nodiscard]] diffusion::Diffusion make_diffusion(const Network& network, std::span<const double> heat,
                                                    double beta) const;
  [[nodiscard]] RandomStream make_random_stream(std::string_view purpose, std::uint32_t index) const;

 private:
  [[nodiscard]] std::size_t get_min_module_size(const HotNetOptions& point) const;
  /// Returns nullopt if `point` specifies no cut and the permutations selected none.
  [[nodiscard]] std::optional<graph::CutRule> make_cut_rule(const HotNetOptions& point,
                                                            const CutSelection& choice) const;
  [[nodiscard]] BasicSolverResult<HotNetResult> find_modules(const Dataset& dataset,
                                                             std::span<const HotNetOptions> points,
                                                             std::span<const Tables> starts);

  const Study* study_;
  SolverOptions options_;
  std::shared_ptr<const Network> network_;
  Network largest_component_;

  /// Fixed-margin replicates have the same heat and network, and therefore modules, as the previous task.
  struct CachedSolution {
    std::optional<std::int32_t> subcohort;
    std::shared_ptr<const Network> network;
    std::vector<double> heat;
    std::vector<HotNetOptions> points;
    BasicSolverResult<HotNetResult> solver_result;
  };
  CachedSolution last_solution_;
};

/// Returns the parameters of both HotNet methods. The first is beta.
[[nodiscard]] std::vector<OptionBinding<HotNetOptions>> make_hotnet_parameters(std::string_view beta_help);

/// Returns the permutation count, or 0 if `point` specifies a cut.
[[nodiscard]] std::uint32_t get_hotnet_start_count(const HotNetOptions& point);

}  // namespace driversweep::methods
