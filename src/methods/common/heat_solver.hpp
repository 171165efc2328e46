#pragma once

#include <memory>
#include <optional>
#include <utility>

#include "methods/common/adapter.hpp"
#include "methods/common/heat_source.hpp"
#include "methods/driverwalk/dataset_evidence.hpp"

// The parameter `heat`, which MEXCOwalk and the HotNets share.
namespace driversweep::methods {

/// Replaces the heat of datasets.
class HeatProvider {
 public:
  /// `study` must outlive this object.
  explicit HeatProvider(const Study& study) : study_{&study}, evidence_source_{study} {}

  /// Throws InputError if `source` is HeatSource::selection and the mutations have no variant classes.
  [[nodiscard]] Dataset apply_heat(Dataset dataset, std::optional<HeatSource> source);

 private:
  const Study* study_;
  driverwalk::EvidenceSource evidence_source_;
  std::shared_ptr<const driverwalk::Evidence> evidence_;
  std::vector<double> heat_;  ///< That of `evidence_`.
};

/// Runs another solver with the heat that Options::heat selects.
template <class Options, class Result>
class HeatSolver final : public BasicSolver<Options, Result> {
 public:
  HeatSolver(const Study& study, std::unique_ptr<BasicSolver<Options, Result>> solver)
      : provider_{study}, solver_{std::move(solver)} {}

  Tables run_start(const Dataset& dataset, const Options& options, std::uint32_t index) override {
    return solver_->run_start(provider_.apply_heat(dataset, options.heat), options, index);
  }

  BasicSolverResult<Result> solve_points(const Dataset& dataset, std::span<const Options> points,
                                         std::span<const Tables> starts) override {
    return solver_->solve_points(provider_.apply_heat(dataset, points.empty() ? std::nullopt : points.front().heat),
                                 points, starts);
  }

  std::vector<double> compute_edge_weights(const Dataset& dataset, const Options& point,
                                           std::span<const Edge> edges) override {
    return solver_->compute_edge_weights(provider_.apply_heat(dataset, point.heat), point, edges);
  }

 private:
  HeatProvider provider_;
  std::unique_ptr<BasicSolver<Options, Result>> solver_;
};

/// The parameter has no default value, so that the tasks of results that predate it keep their identity.
template <class Options>
[[nodiscard]] OptionBinding<Options> bind_heat(Stage stage) {
  return bind_option(&Options::heat,
                     {.name = "heat",
                      .help = "A gene's heat: its frequency, unless given, or its evidence of selection",
                      .stage = stage,
                      .choices = {"frequency", "selection"}});
}

/// The Method::requires_mutation_records of a method with the parameter `heat`.
[[nodiscard]] bool has_selection_heat(const Settings& task);

}  // namespace driversweep::methods
