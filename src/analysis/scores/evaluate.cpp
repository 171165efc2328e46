#include "analysis/scores/evaluate.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "analysis/groups/group_tests.hpp"
#include "analysis/scores/scorer.hpp"
#include "core/cohort_names.hpp"
#include "core/network_selection.hpp"
#include "driversweep/core/schema.hpp"
#include "driversweep/randomize/datasets.hpp"

namespace driversweep::analysis {
namespace {

/// Wraps Study::modules in a SolverResult, whose universe is the network's genes with positive heat.
SolverResult make_solver_result(const Study& study, const Dataset& dataset) {
  SolverResult solver_result;
  PointResult& point_result = solver_result.point_results.emplace_back();
  for (const Pathway& module : study.modules) point_result.groups.push_back({module.genes, {{"name", module.name}}});
  for (std::size_t gene = 0; gene < dataset.heat.size(); ++gene)
    if (dataset.heat[gene] > 0 && (!dataset.network || dataset.network->contains(to_gene_id(gene))))
      solver_result.universe.push_back(to_gene_id(gene));
  return solver_result;
}

Table prepend_coordinates(const Study& study, const DatasetKey& key, const Table& table) {
  const std::size_t row_count = table.get_row_count();
  std::vector<Column> columns{
      {schema::cohort, std::vector<std::string>(row_count, get_cohort_name(key.subcohort, study))}};
  if (key.network != no_network) {
    const NetworkVariant& variant = study.networks[key.network];
    columns.push_back({schema::network, std::vector(row_count, variant.name)});
    columns.push_back({schema::min_confidence, std::vector(row_count, variant.min_confidence.value_or(missing_real))});
  }
  columns.insert(columns.end(), table.get_columns().begin(), table.get_columns().end());
  return Table{std::move(columns)};
}

}  // namespace

std::size_t count_evaluation_replicates(const Study& study, const EvaluationOptions& options) {
  std::size_t count = 0;
  for (const auto& [randomization, replicate_count] : options.replicate_counts)
    if (tests_fixed_sets(randomization)) count += replicate_count;
  return count * list_cohorts(study, options.cohort_split).size();
}

Tables evaluate_modules(const Study& study, const EvaluationOptions& options) {
  randomize::DatasetFactory dataset_factory{study, options.seed};
  Scorer scorer{dataset_factory};
  Tables tables;
  std::size_t completed_count = 0;
  for (const std::optional<std::int32_t>& cohort : list_cohorts(study, options.cohort_split)) {
    const std::vector<Column> test_columns =
        test_gene_sets(dataset_factory, dataset_factory.get_dataset({.subcohort = cohort, .network = no_network}),
                       study.modules, options.replicate_counts, [&] { options.on_progress(++completed_count); });
    for (const NetworkIndex network :
         list_network_indices(study.networks.empty() ? NetworkUse::none : NetworkUse::each, study)) {
      const Dataset dataset = dataset_factory.get_dataset({.subcohort = cohort, .network = network});
      Tables scores = std::move(scorer.score({}, dataset, make_solver_result(study, dataset), false).front());
      std::vector<Column> module_columns = std::move(scores["modules"]).take_columns();
      module_columns.insert_range(std::ranges::find(module_columns, "genes", &Column::name), test_columns);
      scores["modules"] = Table{std::move(module_columns)};
      for (const auto& [name, table] : scores) tables[name].append(prepend_coordinates(study, dataset.key, table));
    }
  }
  if (!study.groups.empty()) {
    const auto modules = study.modules | std::views::transform(&Pathway::genes) | std::ranges::to<std::vector>();
    tables["group_tests"] =
        prepend_coordinates(study, {.subcohort = {}, .network = no_network}, test_genes_and_modules(study, modules));
  }
  return tables;
}

}  // namespace driversweep::analysis
