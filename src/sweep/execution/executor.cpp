#include <sys/resource.h>

#include <chrono>
#include <new>
#include <utility>

#include "analysis/scores/scorer.hpp"
#include "core/cancellation.hpp"
#include "driversweep/core/schema.hpp"
#include "driversweep/randomize/datasets.hpp"
#include "methods/registry.hpp"
#include "sweep/planning/tasks.hpp"

namespace driversweep::sweep {
namespace {

double get_peak_resident_megabytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) / 1024;
}

/// Concatenates the tables of all points by name and adds the column `point`.
Tables concatenate_point_tables(std::vector<Tables> tables_by_point) {
  Tables tables;
  std::map<std::string, std::vector<std::int64_t>> point_indices;
  for (std::size_t point_index = 0; point_index < tables_by_point.size(); ++point_index)
    for (const auto& [name, table] : std::exchange(tables_by_point[point_index], {})) {
      Table& merged_table = tables[name];
      merged_table.append(table);
      point_indices[name].resize(merged_table.get_row_count(), to_integer(point_index));
    }
  for (auto& [name, table] : tables) {
    std::vector<Column> columns = std::move(table).take_columns();
    columns.push_back({schema::point, std::move(point_indices[name])});
    table = Table{std::move(columns)};
  }
  return tables;
}

}  // namespace

struct Executor::State {
  const Sweep* sweep;
  const Study* study;
  randomize::DatasetFactory dataset_factory;
  std::optional<analysis::Scorer> scorer{};
  std::map<std::uint32_t, std::unique_ptr<Solver>> solvers{};  ///< Keyed by grid index.

  [[nodiscard]] const Method& get_task_method(const Task& task) const {
    return *methods::find_method(sweep->grids[task.grid_index].method);
  }

  Solver& get_solver(const Task& task) {
    std::unique_ptr<Solver>& cached_solver = solvers[task.grid_index];
    if (!cached_solver) cached_solver = get_task_method(task).make_solver(*study, {sweep->seed, sweep->screen});
    return *cached_solver;
  }

  store::TaskResult run_random_start(const Task& task) {
    store::TaskResult result;
    result.task_tables = get_solver(task).run_start(dataset_factory.get_dataset(task.dataset_key),
                                                    get_task_settings(*sweep, task), *task.start_index);
    return result;
  }

  store::TaskResult solve_points(const Task& task, std::span<const Tables> starts) {
    if (starts.size() < task.start_count) throw std::runtime_error{"a random start that this task requires has failed"};
    const Dataset dataset = dataset_factory.get_dataset(task.dataset_key);
    std::vector<Settings> points = get_task_points(*sweep, task);
    for (Settings& point : points)
      point = merge_settings(std::move(point), sweep->grids[task.grid_index].tasks[task.settings_index]);
    SolverResult solver_result = get_solver(task).solve_points(dataset, points, starts.first(task.start_count));
    if (!scorer) scorer.emplace(dataset_factory);
    std::vector<Tables> tables = scorer->score(get_task_method(task), dataset, solver_result, sweep->keep_modules);
    for (std::size_t point_index = 0; point_index < tables.size(); ++point_index) {
      PointResult& point_result = solver_result.point_results[point_index];
      if (dataset.is_observed() || sweep->keep_modules) tables[point_index].merge(point_result.tables);
      if (!dataset.is_observed()) continue;
      for (std::string& note : point_result.notes) tables[point_index]["notes"].add_row({{"note", std::move(note)}});
    }
    store::TaskResult result;
    result.point_tables = concatenate_point_tables(std::move(tables));
    if (dataset.is_observed()) result.task_tables = std::move(solver_result.tables);
    result.solve_count = to_integer(solver_result.solve_count);
    return result;
  }
};

Executor::Executor(const Sweep& sweep, const Study& study)
    : state_{std::make_unique<State>(State{&sweep, &study, randomize::DatasetFactory{study, sweep.seed}})} {}

Executor::~Executor() = default;

store::TaskResult Executor::execute(const Task& task, std::span<const Tables> starts) {
  const auto start_time = std::chrono::steady_clock::now();
  store::TaskResult result;
  try {
    result = task.start_index ? state_->run_random_start(task) : state_->solve_points(task, starts);
  } catch (const CancellationError&) {
    throw;
  } catch (const std::bad_alloc&) {
    result.error = "out of memory";
  } catch (const std::exception& error) {
    result.error = *error.what() != '\0' ? error.what() : "unknown error";
  }
  // Reset the caches, which the failure may have left inconsistent.
  if (!result.error.empty())
    *state_ = State{state_->sweep, state_->study, randomize::DatasetFactory{*state_->study, state_->sweep->seed}};
  result.seconds = std::chrono::duration<double>{std::chrono::steady_clock::now() - start_time}.count();
  result.peak_megabytes = get_peak_resident_megabytes();
  return result;
}

}  // namespace driversweep::sweep
