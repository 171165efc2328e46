#include <format>
#include <list>
#include <optional>
#include <ranges>
#include <tuple>

#include "methods/cdpminer/cdpminer.hpp"
#include "methods/cdpminer/embedding.hpp"
#include "methods/cdpminer/model.hpp"
#include "methods/cdpminer/pair_choice.hpp"
#include "methods/cdpminer/tables.hpp"

namespace driversweep::methods::cdpminer {
namespace {

/// The observed dataset and the options that a training set depends on.
auto make_training_key(const Dataset& dataset, const Options& options) {
  return std::tuple{dataset.key.subcohort, dataset.key.network, options.ablation, options.top_gene_count,
                    options.dimension_count};
}
using TrainingKey = std::invoke_result_t<decltype(make_training_key), Dataset, Options>;

/// The observed dataset and the options that a trained model depends on.
auto make_model_key(const Dataset& dataset, const Options& options) {
  return std::tuple{make_training_key(dataset, options), options.layer_count, options.epoch_count, options.lambda,
                    options.start_count};
}
using ModelKey = std::invoke_result_t<decltype(make_model_key), Dataset, Options>;

/// Evaluates the points of one task from the task's driver scores.
class PointEvaluator {
 public:
  PointEvaluator(Model& model, const Dataset& dataset, const Options& task_options)
      : model_{model},
        links_{model.ensemble ? model.ensemble->get_mean() : model.links},
        // A single start cannot be resampled, and stability is not meaningful for a replicate.
        has_stability_{dataset.is_observed() && model.ensemble && model.ensemble->get_start_count() > 1},
        scores_{compute_driver_scores(model.selection, *dataset.cohort,
                                      task_options.shared_genes == SharedGenes::exclude ? &model.overlap : nullptr)},
        correlation_{model.selection, *dataset.cohort, model.overlap} {}

  Result evaluate_point(const Options& point) {
    const ChoiceOptions options{point.alpha, point.beta, point.pair_count};
    const std::vector<Pair> pairs = choose_pairs(links_, scores_, options);
    Result result = model_.make_result("CDPMiner", pairs, links_, scores_, options, correlation_);
    if (has_stability_)
      for (auto&& [pair, stability] :
           std::views::zip(result.pairs, compute_stabilities(pairs, *model_.ensemble, scores_, options)))
        pair.stability = stability;
    return result;
  }

 private:
  Model& model_;
  const PairTable& links_;
  bool has_stability_;
  DriverScores scores_;
  PairCorrelations correlation_;
};

class CdpMiner final : public BasicSolver<Options, Result> {
 public:
  CdpMiner(const Study& study, std::uint64_t seed) : study_{study}, seed_{seed} {}

  Tables run_start(const Dataset& dataset, const Options& options, std::uint32_t start_index) override {
    const TrainingKey cache_key = make_training_key(dataset, options);
    if (!training_cache_ || training_cache_->cache_key != cache_key) {
      training_cache_.reset();
      const Model model{study_, dataset, options};
      if (!model.has_pairs()) return {};
      training_cache_ = {cache_key, make_training_set(model.build_multiplex(study_, dataset), options.dimension_count),
                         model.pathway_names};
    }
    const EmbeddingOptions embedding_options{
        .layer_count = options.layer_count, .epoch_count = options.epoch_count, .lambda = options.lambda};
    return make_start_tables(train_embedding(training_cache_->training_set, embedding_options, seed_, start_index),
                             training_cache_->training_set, training_cache_->pathway_names);
  }

  BasicSolverResult<Result> solve_points(const Dataset& dataset, std::span<const Options> points,
                                         std::span<const Tables> starts) override {
    if (points.empty()) return {};
    Model& model = get_or_create_model(dataset, points.front(), starts);
    BasicSolverResult<Result> solver_result{{}, model.selection.genes};
    PointEvaluator evaluator{model, dataset, points.front()};
    for (const Options& point : points) solver_result.point_results.push_back(evaluator.evaluate_point(point));
    if (dataset.is_observed()) add_diagnostics(model, dataset, solver_result);
    return solver_result;
  }

 private:
  Model& get_or_create_model(const Dataset& dataset, const Options& task_options, std::span<const Tables> starts) {
    const ModelKey cache_key = make_model_key(dataset, task_options);
    for (auto& [cached_key, model] : models_)
      if (cached_key == cache_key) return model;

    Model model{study_, dataset, task_options};
    if (model.has_pairs() && !starts.empty()) {
      std::vector<numerics::FloatMatrix> vectors;
      for (const Tables& tables : starts)
        vectors.push_back(read_pathway_vectors(tables, model.pathway_names, task_options.dimension_count));
      model.ensemble.emplace(vectors, seed_);
    }
    // Replicates of different options are interleaved, so several models are cached.
    constexpr std::size_t max_cached_pair_count = 500'000;
    constexpr std::size_t max_cached_model_count = 16;
    if (models_.size() >= max_cached_model_count ||
        models_.size() * model.links.get_values().size() > max_cached_pair_count)
      models_.pop_front();
    return models_.emplace_back(cache_key, std::move(model)).second;
  }

  void add_diagnostics(const Model& model, const Dataset& dataset, BasicSolverResult<Result>& solver_result) const {
    solver_result.tables["pathway_network"] = make_pathway_network_table(
        model.links, model.ensemble ? &model.ensemble->get_mean() : nullptr, model.pathway_names);
    const Table& inputs_table = solver_result.tables["cdpminer_inputs"] = make_inputs_table(
        model.selection, model.overlap.get_linked_gene_count(), model.build_multiplex(study_, dataset));
    std::string note;
    for (const auto& [count, item] :
         std::views::zip(inputs_table.get_integers("count"), inputs_table.get_texts("item")))
      note += std::format("{}{} {}", note.empty() ? "CDPMiner used " : ", ", count, item);
    for (Result& point_result : solver_result.point_results) point_result.notes.push_back(note + ".");
  }

  struct TrainingCache {
    TrainingKey cache_key;
    TrainingSet training_set;
    std::vector<std::string> pathway_names;
  };

  const Study& study_;
  std::uint64_t seed_;
  std::optional<TrainingCache> training_cache_;
  std::list<std::pair<ModelKey, Model>> models_;
};

}  // namespace

std::unique_ptr<BasicSolver<Options, Result>> make_solver(const Study& study, const SolverOptions& options) {
  return std::make_unique<CdpMiner>(study, options.seed);
}

}  // namespace driversweep::methods::cdpminer
