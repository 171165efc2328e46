#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "sweep/planning/result_size.hpp"
#include "sweep/planning/tasks.hpp"

namespace driversweep::sweep {

/// CPU time, which is independent of the load on a login node.
[[nodiscard]] double get_cpu_seconds();

struct TaskMeasurement {
  double seconds = 0;
  ResultSize size;
};

[[nodiscard]] double average_measurements(std::span<const TaskMeasurement> measurements, auto get_value) {
  double sum = 0;
  for (const TaskMeasurement& measurement : measurements) sum += get_value(measurement);
  return sum / static_cast<double>(measurements.size());
}

[[nodiscard]] double compute_mean_seconds(std::span<const TaskMeasurement> measurements);

/// Executes and times tasks. `study` must outlive it.
class TaskProfiler {
 public:
  TaskProfiler(Sweep sweep, const Study& study) : sweep_{std::move(sweep)}, executor_{sweep_, study} {}

  /// Measures `candidates` until their mean is precise or `budget_seconds` is spent. Throws if a task fails.
  [[nodiscard]] std::vector<TaskMeasurement> sample_tasks(std::vector<const Task*> candidates, double budget_seconds);

  [[nodiscard]] double get_peak_megabytes() const { return peak_megabytes_; }

 private:
  void retain_tasks_with_start(std::vector<const Task*>& candidates);
  TaskMeasurement measure_task(const Task& task);
  [[nodiscard]] std::optional<TaskMeasurement> extrapolate_task(Task task);
  TaskMeasurement execute_task(const Task& task);

  Sweep sweep_;  ///< A copy, because extrapolate_task() changes its settings temporarily.
  Executor executor_;
  std::map<std::uint32_t, Tables> starts_;  ///< By Task::start_set_id.
  /// The grid index, and whether the tasks are random starts, wherever extrapolation has saved no time.
  std::set<std::pair<std::uint32_t, bool>> unscaled_kinds_;
  double peak_megabytes_ = 0;
};

}  // namespace driversweep::sweep
