#include "analysis/significance/null_statistics.hpp"

#include <cmath>

#include "analysis/observed.hpp"

namespace driversweep::analysis {

NullStatistics::NullStatistics(Method::ResultKind group_kind, const Dataset& dataset, NullModels& models)
    : group_kind_{group_kind}, dataset_{dataset} {
  if (is_required("exclusivity")) model_ = &models.get_margin_model(dataset);
  if (is_required("stratified_exclusivity"))
    stratified_overlaps_.emplace(models.get_stratified_model(dataset), *dataset.event_samples);
}

bool NullStatistics::is_required(std::string_view statistic) const {
  if (dataset_.is_observed()) return (group_kind_ == Method::ResultKind::pairs) == (statistic == "correlation");
  return is_null_model(dataset_.key.randomization) &&
         get_group_statistic(group_kind_, dataset_.key.randomization) == statistic;
}

void NullStatistics::add(std::span<const GeneId> genes, std::size_t covered_count,
                         std::size_t covered_count_without_top) {
  Module& module = modules_.emplace_back(
      Module{genes, covered_count, compute_fraction(covered_count_without_top, dataset_.cohort->get_sample_count())});
  if (model_ != nullptr)
    module.exclusivity_bound = model_->compute_exclusivity_bound(*dataset_.cohort, genes, covered_count);
  if (!stratified_overlaps_) return;
  ExclusivityEvidence evidence = stratified_overlaps_->compute_exclusivity(genes);
  module.stratified_exclusivity = evidence.log_bayes_factor;
  module.exclusive_genes = std::move(evidence.genes);
}

double NullStatistics::get_exclusivity(std::uint32_t group) {
  Module& module = modules_[group];
  if (!module.exclusivity)
    module.exclusivity = model_->compute_exclusivity(*dataset_.cohort, module.genes, module.covered_count);
  return *module.exclusivity;
}

double NullStatistics::compute_max_exclusivity(std::span<const std::uint32_t> groups) {
  double maximum = missing_real;
  for (const std::uint32_t group : groups)
    if (!(modules_[group].exclusivity_bound < maximum)) maximum = std::fmax(maximum, get_exclusivity(group));
  return maximum;
}

void NullStatistics::write(const PointResult& point_result, PointScores& point) {
  if (model_ != nullptr) {
    point.cells.emplace_back(make_best_column_name("exclusivity"), compute_max_exclusivity(point.groups));
    if (dataset_.is_observed())
      point.add_group_column("exclusivity", [&](std::uint32_t group) { return get_exclusivity(group); });
  }
  const auto write_statistic = [&](const std::string& name, double Module::* member) {
    if (!is_required(name)) return;
    const auto get_value = [&](std::uint32_t group) { return modules_[group].*member; };
    double maximum = missing_real;
    for (const std::uint32_t group : point.groups) maximum = std::fmax(maximum, get_value(group));
    point.cells.emplace_back(make_best_column_name(name), maximum);
    if (dataset_.is_observed()) point.add_group_column(name, get_value);
  };
  write_statistic("coverage_without_top", &Module::coverage_without_top);
  write_statistic("stratified_exclusivity", &Module::stratified_exclusivity);
  if (stratified_overlaps_ && dataset_.is_observed())
    point.add_group_column("exclusive_genes", [&](std::uint32_t group) { return modules_[group].exclusive_genes; });
  if (const std::string name = "correlation"; is_required(name)) {
    double maximum = missing_real;
    for (const GeneGroup& pair : point_result.groups)
      for (const auto& [column, cell] : pair.cells)
        if (column == name) maximum = std::fmax(maximum, std::get<double>(cell));
    point.cells.emplace_back(make_best_column_name(name), maximum);
  }
}

}  // namespace driversweep::analysis
