// Scores the first task of a sweep file.
//
//   bench_scores time SWEEP.toml RANDOMIZATION  CPU seconds of the method, and of its scores
//   bench_scores labels SWEEP.toml TRIES        MCAS and survival under shuffled labels
//   bench_scores types SWEEP.toml TRIES         how often random genes are enriched in a cancer type

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <exception>
#include <print>
#include <string>
#include <vector>

#include "analysis/observed.hpp"
#include "analysis/scores/scorer.hpp"
#include "core/permutation_p.hpp"
#include "core/quantile.hpp"
#include "core/random.hpp"
#include "driversweep/io/load_study.hpp"
#include "driversweep/randomize/datasets.hpp"
#include "methods/registry.hpp"
#include "sweep/config/sweep_file.hpp"
#include "sweep/planning/tasks.hpp"

namespace {

using namespace driversweep;

double get_cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

std::vector<Settings> get_first_task_points(const sweep::MethodGrid& grid) {
  std::vector<Settings> points = grid.points;
  for (Settings& point : points) point = sweep::merge_settings(std::move(point), grid.tasks[0]);
  return points;
}

/// Prints medians over `task_count` tasks. The method's time includes generating the replicate.
void time_tasks(const sweep::Sweep& sweep, const Study& study, Randomization randomization) {
  constexpr std::uint32_t task_count = 15;
  const Method& method = *methods::find_method(sweep.grids.at(0).method);
  const std::vector<Settings> points = get_first_task_points(sweep.grids[0]);
  randomize::DatasetFactory dataset_factory{study, sweep.seed};
  analysis::Scorer scorer{dataset_factory};
  std::vector<double> solve_seconds;
  std::vector<double> score_seconds;
  for (std::uint32_t task = 1; task <= task_count; ++task) {
    const double start_time = get_cpu_seconds();
    const Dataset dataset =
        dataset_factory.get_dataset({{}, 0, randomization, randomization == Randomization::none ? 0 : task});
    const SolverResult result = method.make_solver(study, {})->solve_points(dataset, points, {});
    const double solve_end_time = get_cpu_seconds();
    static_cast<void>(scorer.score(method, dataset, result, false));
    solve_seconds.push_back(solve_end_time - start_time);
    score_seconds.push_back(get_cpu_seconds() - solve_end_time);
  }
  std::print("{} {}\n", compute_quantile(solve_seconds, 0.5), compute_quantile(score_seconds, 0.5));
}

Tables score_first_point(const Study& study, const SolverResult& result, std::uint64_t seed) {
  randomize::DatasetFactory dataset_factory{study, seed};
  return analysis::Scorer{dataset_factory}.score({}, dataset_factory.get_dataset({}), result, false).front();
}

bool has_significant_test(const Table& tests) {
  return std::ranges::any_of(tests.get_reals("q"), [](double q) { return q < significance_level; });
}

void shuffle_labels(Study& study, RandomStream& random) {
  random.shuffle(study.expression.is_normal);
  std::vector<SurvivalRecord> shuffled_records = study.survival;
  random.shuffle(shuffled_records);
  for (std::size_t patient = 0; patient < shuffled_records.size(); ++patient)
    study.survival[patient] = {study.survival[patient].sample, shuffled_records[patient].time,
                               shuffled_records[patient].has_event};
}

/// Prints the mean MCAS and the fraction of trials with a survival q below 0.05, under shuffled labels.
void calibrate_labels(Study study, const SolverResult& result, std::size_t trial_count) {
  RandomStream random{1, "bench/labels"};
  double accuracy_sum = 0;
  double false_positive_count = 0;
  for (std::size_t trial = 0; trial < trial_count; ++trial) {
    shuffle_labels(study, random);
    const Tables tables = score_first_point(study, result, trial);
    accuracy_sum += analysis::get_numeric_column(tables.at("points"), "mcas").front();
    false_positive_count += has_significant_test(tables.at("survival")) ? 1 : 0;
  }
  std::print("{} {}\n", accuracy_sum / static_cast<double>(trial_count),
             false_positive_count / static_cast<double>(trial_count));
}

/// Prints the fractions of random sets from `pool`, of the modules' sizes, that are enriched in some cancer type: by
/// Fisher's test, and stratified by burden.
void calibrate_cancer_types(const Study& study, const SolverResult& observed_result, Genes pool,
                            std::size_t trial_count) {
  RandomStream random{1, "bench/gene sets"};
  const std::vector<GeneGroup>& modules = observed_result.point_results.front().groups;
  SolverResult result{.point_results = {}, .universe = observed_result.universe};
  for (std::size_t trial = 0; trial < trial_count; ++trial) {
    random.shuffle(pool);
    Genes genes(pool.begin(), pool.begin() + std::ssize(modules[trial % modules.size()].genes));
    sort_unique(genes);
    result.point_results.push_back({.groups = {{genes}}});
  }
  double fisher_positive_count = 0;
  double stratified_positive_count = 0;
  randomize::DatasetFactory dataset_factory{study, 1};
  for (const Tables& tables :
       analysis::Scorer{dataset_factory}.score({}, dataset_factory.get_dataset({}), result, false)) {
    fisher_positive_count += tables.at("points").get_reals("ctss").front() > -std::log10(significance_level) ? 1 : 0;
    stratified_positive_count += has_significant_test(tables.at("cancer_types")) ? 1 : 0;
  }
  std::print("{} {}\n", fisher_positive_count / static_cast<double>(trial_count),
             stratified_positive_count / static_cast<double>(trial_count));
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const sweep::Sweep sweep = sweep::resolve_sweep(sweep::read_sweep_document(arguments.at(1)));
  const Study study = io::load_study(sweep.inputs);
  if (arguments.at(0) == "time") {
    time_tasks(sweep, study, parse_randomization(arguments.at(2)));
    return 0;
  }
  const auto solver = methods::find_method(sweep.grids.at(0).method)->make_solver(study, {});
  const SolverResult result = solver->solve_points(randomize::DatasetFactory{study, sweep.seed}.get_dataset({}),
                                                   get_first_task_points(sweep.grids[0]), {});
  const std::size_t trial_count = std::stoul(arguments.at(2));
  if (arguments[0] == "labels") {
    calibrate_labels(study, result, trial_count);
    return 0;
  }
  Genes pool = result.universe;
  calibrate_cancer_types(study, result, pool, trial_count);
  std::erase_if(pool, [&](GeneId gene) { return !study.copy_number[gene].empty(); });
  calibrate_cancer_types(study, result, pool, trial_count);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
