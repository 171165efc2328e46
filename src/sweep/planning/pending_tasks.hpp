#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "store/catalog.hpp"
#include "sweep/planning/tasks.hpp"

namespace driversweep::sweep {

/// One partition of a sweep that is split across independent jobs.
struct SweepPartition {
  std::uint32_t number = 0;  ///< From 1 to `count`; 0 if unpartitioned.
  std::uint32_t count = 0;
};

/// The tasks that are missing from the stored results.
struct PendingTasks {
  std::vector<Task> tasks;          ///< In sweep order, each restricted to its missing points.
  std::size_t completed_count = 0;  ///< The number of completed tasks, which are not in `tasks`.
  std::size_t failed_count = 0;     ///< The number of `tasks` whose last attempt failed.
};

/// The identifier of `task` in the store.
[[nodiscard]] store::TaskName make_task_name(const Sweep& sweep, const Study& study, const Task& task);

/// The description that a results file stores for a run of `task_count` tasks.
[[nodiscard]] store::RunDescription describe_sweep(const Sweep& sweep, const Study& study, std::size_t task_count);

/// The pending tasks of `partition`; `tasks` comes from list_tasks(). Random starts are in the same partition as the
/// tasks that use them.
[[nodiscard]] PendingTasks find_pending_tasks(store::Catalog& catalog, const Sweep& sweep, const Study& study,
                                              std::span<const Task> tasks, SweepPartition partition = {});

/// The tasks that a run into `results_path` would execute. Read-only. Throws the same InputError as the run if `sweep`
/// is incompatible with the stored results.
[[nodiscard]] PendingTasks find_pending_tasks(const std::filesystem::path& results_path, const Sweep& sweep,
                                              const Study& study);

}  // namespace driversweep::sweep
