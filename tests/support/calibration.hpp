#pragma once

// Complete null studies in one process. bench/calibration.cpp runs thousands of them.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <ranges>
#include <string>
#include <vector>

#include "analysis/observed.hpp"
#include "analysis/scores/scorer.hpp"
#include "analysis/significance/null_statistics.hpp"
#include "analysis/significance/significance.hpp"
#include "core/network_selection.hpp"
#include "core/permutation_p.hpp"
#include "driversweep/randomize/datasets.hpp"
#include "methods/registry.hpp"
#include "randomize/simulate.hpp"

namespace driversweep::calibration {

/// With 19 replicates, p <= 0.05 if and only if no replicate reaches the observed value: an exact test at 5%.
inline constexpr std::uint32_t replicate_count = 19;

/// One task of a method. The single-point test uses the first of `points`.
struct Design {
  const Method* method = nullptr;
  std::vector<Settings> points;
  Randomization null_model = Randomization::stratified_permutation;
};

/// Adds the method's defaults to each of `points`.
inline Design make_design(std::string_view method_name, std::vector<Settings> points) {
  const Method& method = get_method(methods::get_methods(), method_name);
  for (Settings& point : points)
    for (const Parameter& parameter : method.parameters) {
      const auto is_set_alternative = [&](const Parameter& other) {
        return !other.alternative_group.empty() && other.alternative_group == parameter.alternative_group &&
               point.contains(other.name);
      };
      if (parameter.default_value && std::ranges::none_of(method.parameters, is_set_alternative))
        point.values.emplace(parameter.name, *parameter.default_value);
    }
  return {&method, std::move(points)};
}

inline Design make_module_design(const std::vector<std::int64_t>& k_totals) {
  std::vector<Settings> points;
  points.reserve(k_totals.size());
  for (const std::int64_t k_total : k_totals) points.push_back({{{"k_total", k_total}}});
  return make_design("mexcowalk", std::move(points));
}

/// CDPMiner without its embedding, which replicates share with the observed data and so does not affect the test.
inline Design make_pair_design() {
  return make_design("cdpminer", {{{{"without", "embedding"}, {"alpha", 12.0}, {"beta", 0.3}}},
                                  {{{"without", "embedding"}, {"alpha", 0.3}, {"beta", 0.3}}},
                                  {{{"without", "embedding"}, {"alpha", 12.0}, {"beta", 7.0}}}});
}

/// Runs a design on a study and its replicates, and collects the tables that the tests read.
class NullStudy {
 public:
  NullStudy(const Design& design, const Study& study, std::uint64_t seed)
      : design_{design},
        study_{study},
        datasets_{study, seed},
        scorer_{datasets_},
        solver_{design.method->make_solver(study, {.seed = seed})} {
    const Settings& point = design.points.front();
    const std::uint32_t start_count = design.method->get_start_count ? design.method->get_start_count(point) : 0;
    for (std::uint32_t index = 0; index < start_count; ++index)
      starts_.push_back(solver_->run_start(get_dataset(0), point, index));
  }

  /// Returns no tables as soon as each point has a replicate that reaches its best group. No p or p_grid can then be at
  /// most 0.05, so stopping does not change the outcome, and most null cohorts need only a few replicates.
  Tables run() && {
    std::vector<double> observed_maxima = run_replicate(0);
    for (std::uint32_t replicate = 1; replicate <= replicate_count; ++replicate) {
      if (std::ranges::all_of(observed_maxima, [](double value) { return std::isnan(value); })) return {};
      const std::vector<double> maxima = run_replicate(replicate);
      for (const auto [observed, value] : std::views::zip(observed_maxima, maxima))
        if (value >= observed) observed = missing_real;
    }
    return std::move(results_);
  }

 private:
  Dataset get_dataset(std::uint32_t replicate) {
    const NetworkIndex network = list_network_indices(design_.method->inputs.networks, study_).front();
    DatasetKey key = analysis::make_dataset_key(*design_.method, "all", network, study_);
    key.randomization = replicate == 0 ? Randomization::none : design_.null_model;
    key.replicate = replicate;
    return datasets_.get_dataset(key);
  }

  /// Returns the largest group statistic at each point.
  std::vector<double> run_replicate(std::uint32_t replicate) {
    const Dataset dataset = get_dataset(replicate);
    const std::string best_column =
        analysis::make_best_column_name(analysis::get_group_statistic(design_.method->result_kind, design_.null_model));
    const std::vector<Tables> point_tables =
        scorer_.score(*design_.method, dataset, solver_->solve_points(dataset, design_.points, starts_), false);
    std::vector<double> maxima;
    for (const auto [point, tables] : std::views::zip(design_.points, point_tables)) {
      Row coordinates{{"method", std::string{design_.method->name}},
                      {"cohort", "all"},
                      {"network", get_network_name(dataset.key.network, study_)},
                      {"min_confidence", missing_real},
                      {"randomization", std::string{get_name(dataset.key.randomization)}},
                      {"replicate", to_integer(replicate)},
                      {"point", to_integer(results_["points"].get_row_count())},
                      {"observed_point", to_integer(maxima.size())}};
      for (const auto& [name, value] : point.values)
        coordinates.emplace_back(name, std::visit([](auto alternative) { return Cell{alternative}; }, value));
      add_rows(tables, coordinates);
      maxima.push_back(tables.at("points").get_reals(best_column).front());
    }
    return maxima;
  }

  void add_rows(const Tables& tables, const Row& coordinates) {
    for (const char* name : {"points", "modules", "pairs"})
      for (std::size_t index = 0; tables.contains(name) && index < tables.at(name).get_row_count(); ++index) {
        Row row = coordinates;
        row.append_range(tables.at(name).get_row(index));
        results_[name].add_row(std::move(row));
      }
  }

  const Design& design_;
  const Study& study_;
  randomize::DatasetFactory datasets_;
  analysis::Scorer scorer_;
  std::unique_ptr<Solver> solver_;
  std::vector<Tables> starts_;
  Tables results_;
};

/// Counts of the cohorts that have a group with p <= 0.05.
struct Detections {
  int cohort_count = 0;
  int at_first_point = 0;
  int at_any_point = 0;           ///< The result of selecting the best point, without correction.
  int after_p_grid = 0;           ///< At any point, by p_grid.
  int with_planted_majority = 0;  ///< At the first point, with more than half of the planted genes.
  int with_all_planted = 0;

  void test_cohort(const Design& design, const Study& study, std::uint64_t seed, const Genes& planted_genes = {}) {
    ++cohort_count;
    const MemorySource results{NullStudy{design, study, seed}.run()};
    if (results.get_row_count("points") == 0) return;
    const analysis::ObservedResults observed{results, study, methods::get_methods()};
    const analysis::ObservedGroups groups{results, design.points.size()};
    const Table tests = analysis::build_significance_table(results, study, observed, groups);
    Detections found;
    for (const auto [point, group_number, p, p_grid] : std::views::zip(
             tests.get_integers("point"), tests.get_integers(observed.get_grid(0)->get_number_column_name()),
             tests.get_reals("p"), tests.get_reals("p_grid"))) {
      if (group_number == missing_integer || p > significance_level) continue;
      found.at_any_point = 1;
      if (p_grid <= significance_level) found.after_p_grid = 1;
      if (point > 0) continue;
      found.at_first_point = 1;
      Genes recovered_genes;
      std::ranges::set_intersection(groups.get_groups(0)[static_cast<std::size_t>(group_number - 1)], planted_genes,
                                    std::back_inserter(recovered_genes));
      if (2 * recovered_genes.size() > planted_genes.size()) found.with_planted_majority = 1;
      if (recovered_genes == planted_genes) found.with_all_planted = 1;
    }
    for (const auto count : {&Detections::at_first_point, &Detections::at_any_point, &Detections::after_p_grid,
                             &Detections::with_planted_majority, &Detections::with_all_planted})
      this->*count += found.*count;
  }
};

/// If `omit_cancer_types` is true, the studies run without cancer type labels.
inline Detections test_simulated_cohorts(const Design& design, randomize::SimulationOptions options, int cohort_count,
                                         bool omit_cancer_types = false) {
  Detections detections;
  for (; detections.cohort_count < cohort_count; ++options.seed) {
    randomize::Simulation simulation = randomize::simulate_study(options);
    Study& study = simulation.study;
    study.references.clear();
    study.gene_sets.clear();
    if (omit_cancer_types) {
      study.cancer_types.clear();
      std::ranges::fill(study.cohort.cancer_type, Cohort::no_type);
    }
    Genes planted_genes = simulation.modules.empty() ? Genes{} : simulation.modules.front();
    if (!simulation.pairs.empty())
      std::ranges::merge(simulation.pairs[0][0].genes, simulation.pairs[0][1].genes, std::back_inserter(planted_genes));
    detections.test_cohort(design, study, options.seed, planted_genes);
  }
  return detections;
}

/// A cohort of two cancer types with nothing planted.
inline randomize::SimulationOptions make_null_options() {
  return {.sample_count = 300,
          .gene_count = 300,
          .cancer_type_count = 2,
          .module_count = 0,
          .pair_count = 0,
          .has_clinical_data = false};
}

inline randomize::SimulationOptions make_one_module_options(double frequent_gene_fraction) {
  randomize::SimulationOptions options = make_null_options();
  options.module_count = 1;
  options.frequent_gene_fraction = frequent_gene_fraction;
  return options;
}

inline randomize::SimulationOptions make_one_pair_options() {
  randomize::SimulationOptions options = make_null_options();
  options.pair_count = 1;
  return options;
}

/// Two cancer types with very different gene frequencies.
inline randomize::SimulationOptions make_mixed_type_options() {
  randomize::SimulationOptions options = make_null_options();
  options.type_effect = 2;
  return options;
}

}  // namespace driversweep::calibration
