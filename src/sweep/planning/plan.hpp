#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "sweep/planning/tasks.hpp"

namespace driversweep::sweep {

/// The estimated cost of one method's tasks of one `work_kind`.
struct PlanLine {
  std::string_view method;
  std::string_view work_kind;  ///< "starts", "observed", or a randomization's name.
  std::size_t point_count = 0;
  std::size_t task_count = 0;
  double core_seconds = 0;
};

/// The estimated cost of a sweep on this processor.
struct Plan {
  std::vector<PlanLine> lines;
  std::size_t point_count = 0;
  std::size_t task_count = 0;
  std::size_t timed_task_count = 0;
  double core_seconds = 0;    ///< Total for the run.
  double serial_seconds = 0;  ///< The serial portion of `core_seconds`.
  double max_task_seconds = 0;
  double megabytes_per_rank = 0;
  double disk_bytes = 0;   ///< Size of the results file.
  double shard_bytes = 0;  ///< Additional temporary disk space for shards.
};

/// Estimates the cost of `tasks` by timing a sample of each kind. Throws if a sampled task fails.
[[nodiscard]] Plan make_plan(const Sweep& sweep, const Study& study, std::span<const Task> tasks);

}  // namespace driversweep::sweep
