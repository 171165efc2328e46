#pragma once

#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "analysis/scores/point_scores.hpp"
#include "analysis/significance/margin_model.hpp"
#include "analysis/significance/stratified_overlaps.hpp"
#include "driversweep/core/method.hpp"
#include "driversweep/randomize/datasets.hpp"

namespace driversweep::analysis {

/// The column of `modules` or `pairs` that a null model tests.
constexpr std::string_view get_group_statistic(Method::ResultKind group_kind, Randomization null_model) {
  if (group_kind == Method::ResultKind::pairs) return "correlation";
  if (null_model == Randomization::stratified_permutation) return "stratified_exclusivity";
  return null_model == Randomization::fixed_margins ? "exclusivity" : "coverage_without_top";
}

/// Returns `value` >= `observed` within rounding error, so a tie increases p. A NaN `value`, from a replicate without
/// modules, returns false.
inline bool is_at_least(double value, double observed) { return value >= observed - 1e-9 * std::abs(observed); }

/// The models of each observed cohort, fitted lazily.
class NullModels {
 public:
  /// `dataset_factory` owns the stratified models, and must outlive this object.
  explicit NullModels(randomize::DatasetFactory& dataset_factory) : dataset_factory_{&dataset_factory} {}

  [[nodiscard]] const MarginModel& get_margin_model(const Dataset& dataset) {
    return margin_models_.try_emplace(make_key(dataset), *dataset.observed_cohort).first->second;
  }
  [[nodiscard]] const randomize::StratifiedModel& get_stratified_model(const Dataset& dataset) {
    return dataset_factory_->get_stratified_model(dataset);
  }

 private:
  using Key = std::pair<std::optional<std::int32_t>, bool>;
  static Key make_key(const Dataset& dataset) { return {dataset.key.subcohort, dataset.key.includes_hypermutated}; }

  randomize::DatasetFactory* dataset_factory_;
  std::map<Key, MarginModel> margin_models_;
};

/// The statistics of a task's distinct groups that `significance` uses. The observed data get every statistic, per
/// module and as the point's maximum; a replicate gets only the maximum of the statistic that its null model tests.
class NullStatistics {
 public:
  NullStatistics(Method::ResultKind group_kind, const Dataset& dataset, NullModels& models);

  /// `genes` must outlive this object.
  void add(std::span<const GeneId> genes, std::size_t covered_count, std::size_t covered_count_without_top);
  void write(const PointResult& point_result, PointScores& point);

 private:
  struct Module {
    std::span<const GeneId> genes;
    std::size_t covered_count = 0;
    double coverage_without_top = 0;
    double stratified_exclusivity = 0;
    Genes exclusive_genes{};
    double exclusivity_bound = 0;  ///< Upper bound; avoids evaluating the model for most of a replicate's modules.
    std::optional<double> exclusivity{};
  };

  [[nodiscard]] bool is_required(std::string_view statistic) const;
  [[nodiscard]] double get_exclusivity(std::uint32_t group);
  [[nodiscard]] double compute_max_exclusivity(std::span<const std::uint32_t> groups);

  Method::ResultKind group_kind_;
  const Dataset& dataset_;
  const MarginModel* model_ = nullptr;
  std::optional<StratifiedOverlaps> stratified_overlaps_;
  std::vector<Module> modules_;
};

}  // namespace driversweep::analysis
