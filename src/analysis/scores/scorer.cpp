#include "analysis/scores/scorer.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <string_view>
#include <unordered_map>

#include "analysis/scores/cancer_type_tests.hpp"
#include "analysis/scores/enrichment.hpp"
#include "analysis/scores/group_measures.hpp"
#include "analysis/scores/reference_scores.hpp"
#include "analysis/scores/tissue_classifier.hpp"
#include "analysis/significance/null_statistics.hpp"
#include "analysis/stability/selections.hpp"
#include "analysis/survival/survival_tests.hpp"

namespace driversweep::analysis {

/// State shared by all tasks of a study.
struct ScoringContext {
  randomize::DatasetFactory& dataset_factory;
  const Study& study = dataset_factory.get_study();
  std::uint64_t seed = dataset_factory.get_seed();
  Hypergeometric hypergeometric{
      std::max(study.genes.size(), study.cohort.get_sample_count() + study.hypermutated.cohort.get_sample_count())};
  std::optional<TissueClassifier> classifier{};
  SurvivalNulls survival_nulls{};
  NullModels null_models{dataset_factory};
};

namespace {

/// The deduplicated gene groups of all points of a task.
struct DistinctGroups {
  std::vector<const Genes*> genes;
  std::vector<std::vector<std::uint32_t>> indices_by_point;  ///< For each point, its groups' indices into `genes`.
};

DistinctGroups find_distinct_groups(const SolverResult& solver_result) {
  DistinctGroups distinct;
  std::unordered_map<std::string_view, std::uint32_t> index_by_genes;
  for (const PointResult& point_result : solver_result.point_results) {
    std::vector<std::uint32_t>& group_indices = distinct.indices_by_point.emplace_back();
    for (const GeneGroup& group : point_result.groups) {
      const std::string_view bytes{reinterpret_cast<const char*>(group.genes.data()),
                                   std::span{group.genes}.size_bytes()};
      const auto [entry, is_new] = index_by_genes.try_emplace(bytes, distinct.genes.size());
      if (is_new) distinct.genes.push_back(&group.genes);
      group_indices.push_back(entry->second);
    }
  }
  return distinct;
}

/// The union of the method's universe and all selected genes.
Genes extend_universe(const SolverResult& solver_result, const DistinctGroups& distinct, std::size_t gene_count) {
  const std::vector<std::uint8_t> universe_mask = make_membership_mask(solver_result.universe, gene_count);
  Genes universe = solver_result.universe;
  for (const Genes* group : distinct.genes)
    for (const GeneId gene : *group)
      if (universe_mask[to_index(gene)] == 0) universe.push_back(gene);
  for (const PointResult& point_result : solver_result.point_results)
    for (const GeneId gene : point_result.ungrouped_genes)
      if (universe_mask[to_index(gene)] == 0) universe.push_back(gene);
  if (universe.size() > solver_result.universe.size() || !std::ranges::is_sorted(universe)) sort_unique(universe);
  return universe;
}

/// The deduplicated genes of `point_result`: pairs and some methods' modules overlap.
Genes collect_selected_genes(const PointResult& point_result, std::size_t gene_count) {
  std::vector<std::uint8_t> is_visited(gene_count);
  Genes selected_genes = point_result.ungrouped_genes;
  for (const GeneGroup& group : point_result.groups)
    for (const GeneId gene : group.genes)
      if (std::exchange(is_visited[to_index(gene)], 1) == 0) selected_genes.push_back(gene);
  return selected_genes;
}

/// The first columns of `modules` or `pairs`: the group number and the method-specific columns.
std::vector<Column> make_method_columns(const PointResult& point_result, const std::string& number_column_name) {
  if (std::ranges::all_of(point_result.groups, [](const GeneGroup& group) { return group.cells.empty(); })) {
    std::vector<std::int64_t> group_numbers(point_result.groups.size());
    std::iota(group_numbers.begin(), group_numbers.end(), 1);
    return {{number_column_name, std::move(group_numbers)}};
  }
  Table table;
  for (const GeneGroup& group : point_result.groups) {
    Row row = group.cells;
    row.emplace(row.begin(), number_column_name, to_integer(table.get_row_count() + 1));
    table.add_row(std::move(row));
  }
  return std::move(table).take_columns();
}

/// Each group's accuracy, and their mean over the groups that have one.
void write_mcas(std::span<const double> accuracies, PointScores& point) {
  point.add_group_column("mcas", [&](std::uint32_t group) { return accuracies[group]; });
  double sum = 0;
  double measured_count = 0;
  for (const std::uint32_t group : point.groups) {
    if (std::isnan(accuracies[group])) continue;
    sum += accuracies[group];
    ++measured_count;
  }
  point.cells.emplace_back("mcas", measured_count > 0 ? sum / measured_count : missing_real);
}

/// The scores of one task's distinct groups, from which each point's tables are built.
class TaskScores {
 public:
  TaskScores(ScoringContext& context, const Method& method, const Dataset& dataset, const SolverResult& solver_result,
             bool keep_modules)
      : solver_result_{solver_result},
        gene_count_{dataset.cohort->get_gene_count()},
        has_modules_{method.result_kind == Method::ResultKind::modules},
        is_observed_{dataset.is_observed()},
        should_write_groups_{is_observed_ || keep_modules},
        distinct_groups_{find_distinct_groups(solver_result)},
        universe_{extend_universe(solver_result, distinct_groups_, gene_count_)},
        measures_{*dataset.cohort},
        cancer_types_{context.study, dataset, context.hypergeometric,
                      is_observed_ ? &context.null_models.get_stratified_model(dataset).matrix : nullptr},
        references_{context.study.references, *dataset.cohort, universe_, context.hypergeometric},
        null_statistics_{method.result_kind, dataset, context.null_models} {
    if (has_modules_ && should_write_groups_ && dataset.network)
      connectivity_flags_ = compute_connectivity_flags(*dataset.network, distinct_groups_.genes);
    if (is_observed_) initialize_expensive_scores(context, dataset);
    CoveredSampleFinder sample_finder{*dataset.cohort};
    for (const Genes* group : distinct_groups_.genes) {
      const std::span<const SampleId> covered_samples = sample_finder.find_samples(*group);
      measures_.add(*group, covered_samples.size());
      cancer_types_.add(covered_samples);
      null_statistics_.add(*group, covered_samples.size(), sample_finder.get_count_without_top_gene());
      if (survival_) survival_->add(*group, covered_samples);
    }
  }

  [[nodiscard]] Tables build_tables(std::size_t point_index) {
    const PointResult& point_result = solver_result_.point_results[point_index];
    const std::string group_table_name = has_modules_ ? "modules" : "pairs";
    PointScores point{.groups = distinct_groups_.indices_by_point[point_index],
                      .number_column_name = has_modules_ ? "module" : "rank"};
    if (should_write_groups_) add_group_columns(point_result, point);

    const Genes genes = collect_selected_genes(point_result, gene_count_);
    point.cells.emplace_back(has_modules_ ? "modules" : "pairs_found", to_integer(point_result.groups.size()));
    point.cells.emplace_back("genes", to_integer(genes.size()));
    if (has_modules_) point.cells.emplace_back("dmss", measures_.compute_dmss(point.groups));
    cancer_types_.write(point);
    if (accuracies_) write_mcas(*accuracies_, point);
    references_.write(genes, point.cells);
    if (enrichment_) enrichment_->write(point);
    if (survival_) survival_->write(point);
    null_statistics_.write(point_result, point);
    point.cells.insert(point.cells.end(), point_result.cells.begin(), point_result.cells.end());

    point.tables["points"].add_row(std::move(point.cells));
    if (should_write_groups_) {
      point.add_group_column("genes", [&](std::uint32_t group) { return *distinct_groups_.genes[group]; });
      point.tables[group_table_name] = Table{std::move(point.group_columns)};
      if (!point_result.ungrouped_genes.empty())
        point.tables["ungrouped"].add_row({{"genes", point_result.ungrouped_genes}});
    }
    return std::move(point.tables);
  }

 private:
  void initialize_expensive_scores(ScoringContext& context, const Dataset& dataset) {
    const Study& study = context.study;
    if (!study.gene_sets.empty()) enrichment_.emplace(study, universe_, context.hypergeometric, distinct_groups_.genes);
    if (!study.survival.empty()) survival_.emplace(study, dataset, context.seed, context.survival_nulls);
    if (!context.classifier) return;
    accuracies_.emplace();
    for (const Genes* group : distinct_groups_.genes)
      accuracies_->push_back(context.classifier->compute_accuracy(*group));
  }

  void add_group_columns(const PointResult& point_result, PointScores& point) const {
    point.group_columns = make_method_columns(point_result, point.number_column_name);
    measures_.write_columns(point);
    if (connectivity_flags_)
      point.add_group_column("connected", [&](std::uint32_t group) { return (*connectivity_flags_)[group]; });
  }

  const SolverResult& solver_result_;
  std::size_t gene_count_;
  bool has_modules_;
  bool is_observed_;
  bool should_write_groups_;
  DistinctGroups distinct_groups_;
  Genes universe_;
  GroupMeasures measures_;
  CancerTypeTests cancer_types_;
  ReferenceScores references_;
  NullStatistics null_statistics_;
  std::optional<std::vector<std::int64_t>> connectivity_flags_;
  std::optional<Enrichment> enrichment_;
  std::optional<SurvivalTests> survival_;
  std::optional<std::vector<double>> accuracies_;
};

}  // namespace

Scorer::Scorer(randomize::DatasetFactory& dataset_factory)
    : context_{std::make_unique<ScoringContext>(ScoringContext{dataset_factory})} {
  const Expression& expression = context_->study.expression;
  if (TissueClassifier::is_applicable(expression)) context_->classifier.emplace(expression, context_->seed);
}
Scorer::Scorer(Scorer&&) noexcept = default;
Scorer& Scorer::operator=(Scorer&&) noexcept = default;
Scorer::~Scorer() = default;

std::vector<Tables> Scorer::score(const Method& method, const Dataset& dataset, const SolverResult& solver_result,
                                  bool keep_modules) {
  TaskScores scores{*context_, method, dataset, solver_result, keep_modules};
  std::vector<Tables> points;
  points.reserve(solver_result.point_results.size());
  for (std::size_t point_index = 0; point_index < solver_result.point_results.size(); ++point_index) {
    points.push_back(scores.build_tables(point_index));
    if (!dataset.is_observed())
      write_selection(method.result_kind, dataset.key.randomization, solver_result.point_results[point_index],
                      keep_modules, points.back());
  }
  return points;
}

}  // namespace driversweep::analysis
