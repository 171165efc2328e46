#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "driversweep/core/dataset.hpp"
#include "driversweep/core/study.hpp"
#include "store/task_result.hpp"
#include "sweep/config/sweep.hpp"

namespace driversweep::sweep {

/// One random start, or a set of points that share their expensive stage.
struct Task {
  DatasetKey dataset_key;
  std::uint32_t grid_index = 0;              ///< Index into Sweep::grids.
  std::uint32_t settings_index = 0;          ///< Index into MethodGrid::tasks.
  std::optional<std::uint32_t> start_index;  ///< 0-based random start index; nullopt for a task that solves points.
  std::uint32_t start_count = 0;             ///< The number of random starts that the points require.
  std::uint32_t start_set_id = 0;            ///< Shared by a set of random starts and the tasks that use them.
  std::vector<std::uint32_t> point_indices;  ///< Indices into MethodGrid::points; empty: all of them.

  void serialize(auto& archive) {
    archive(dataset_key, grid_index, settings_index, start_index, start_count, start_set_id, point_indices);
  }
};

/// All tasks of `sweep`: the random starts, then the observed data, then the replicates in order. Throws InputError if
/// `study` lacks a required input, or the sweep exceeds a limit.
[[nodiscard]] std::vector<Task> list_tasks(const Sweep& sweep, const Study& study);

/// As list_tasks(), without validation: the sweep of a results file may exceed limits that are newer than the file.
[[nodiscard]] std::vector<Task> list_stored_tasks(const Sweep& sweep, const Study& study);

/// True if the method of `grid` runs on the replicates of `randomization`.
[[nodiscard]] bool is_applicable_randomization(Randomization randomization, const MethodGrid& grid, bool has_networks);

/// The number of random starts that the points of `grid` require under `shared_settings`.
[[nodiscard]] std::uint32_t count_required_starts(const MethodGrid& grid, const Settings& shared_settings);

/// The parameters that a task's points share; for a start, only those of Stage::start.
[[nodiscard]] Settings get_task_settings(const Sweep& sweep, const Task& task);

/// The parameters of Stage::point for each point of `task`; empty for a random start.
[[nodiscard]] std::vector<Settings> get_task_points(const Sweep& sweep, const Task& task);

/// All the parameters of one point.
[[nodiscard]] Settings merge_settings(Settings shared_settings, const Settings& point);

/// Executes tasks sequentially. `sweep` and `study` must outlive it.
class Executor {
 public:
  Executor(const Sweep& sweep, const Study& study);
  ~Executor();

  /// `starts` are the task_tables of the task's random starts, in order. A failure is returned in
  /// TaskResult::error.
  [[nodiscard]] store::TaskResult execute(const Task& task, std::span<const Tables> starts = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace driversweep::sweep
