#include "sweep/planning/plan.hpp"

#include <algorithm>
#include <map>

#include "sweep/planning/task_profiler.hpp"

namespace driversweep::sweep {
namespace {

/// A class of tasks with similar expected cost.
struct TaskKind {
  std::uint32_t grid_index = 0;
  bool has_points = false;  ///< Starts sort first, since points need them.
  Randomization randomization = Randomization::none;
  bool uses_starts = false;
  bool is_subcohort = false;
  std::size_t network_bucket = 0;

  auto operator<=>(const TaskKind&) const = default;
};

TaskKind classify_task(const Task& task, const Study& study) {
  TaskKind kind{task.grid_index, !task.start_index, task.dataset_key.randomization,
                task.start_index || task.start_count > 0};
  // Not subdivided: each additional kind would require training another random start.
  if (kind.uses_starts) return kind;
  constexpr std::size_t network_bucket_count = 4;
  kind.is_subcohort = task.dataset_key.subcohort.has_value();
  if (task.dataset_key.network > 0)
    kind.network_bucket = task.dataset_key.network * network_bucket_count / study.networks.size();
  return kind;
}

PlanLine& get_or_add_plan_line(Plan& plan, const Sweep& sweep, const TaskKind& kind) {
  const bool is_observed = kind.randomization == Randomization::none;
  const PlanLine line{sweep.grids[kind.grid_index].method, !kind.has_points ? "starts"
                                                           : is_observed    ? "observed"
                                                                            : get_name(kind.randomization)};
  if (plan.lines.empty() || plan.lines.back().method != line.method || plan.lines.back().work_kind != line.work_kind)
    plan.lines.push_back(line);
  return plan.lines.back();
}

void add_kind_estimate(Plan& plan, PlanLine& line, std::size_t task_count,
                       std::span<const TaskMeasurement> measurements) {
  // The first measurement includes cache warm-up, which occurs once per rank.
  const std::span<const TaskMeasurement> warm_measurements =
      measurements.size() > 1 ? measurements.subspan(1) : measurements;
  const auto count = static_cast<double>(task_count);
  const double merge_seconds = count * average_measurements(measurements, [](const TaskMeasurement& measurement) {
                                 return measurement.size.merge_seconds;
                               });
  line.task_count += task_count;
  line.core_seconds +=
      measurements.front().seconds + (count - 1) * compute_mean_seconds(warm_measurements) + merge_seconds;
  plan.serial_seconds += merge_seconds;
  plan.disk_bytes += count * average_measurements(measurements, [](const TaskMeasurement& measurement) {
                       return measurement.size.merged_bytes;
                     });
  plan.shard_bytes += count * average_measurements(measurements, [](const TaskMeasurement& measurement) {
                        return measurement.size.shard_bytes;
                      });
  plan.timed_task_count += measurements.size();
  for (const TaskMeasurement& measurement : measurements)
    plan.max_task_seconds = std::max(plan.max_task_seconds, measurement.seconds);
}

}  // namespace

Plan make_plan(const Sweep& sweep, const Study& study, std::span<const Task> tasks) {
  Plan plan;
  // A run has the same startup and input cost as this process.
  plan.core_seconds = plan.serial_seconds = get_cpu_seconds();
  plan.disk_bytes = estimate_study_bytes(study);
  std::map<TaskKind, std::vector<const Task*>> tasks_by_kind;
  for (const Task& task : tasks) tasks_by_kind[classify_task(task, study)].push_back(&task);

  constexpr double budget_seconds = 10;
  TaskProfiler profiler{sweep, study};
  for (const auto& [kind, kind_tasks] : tasks_by_kind) {
    PlanLine& line = get_or_add_plan_line(plan, sweep, kind);
    add_kind_estimate(plan, line, kind_tasks.size(),
                      profiler.sample_tasks(kind_tasks, budget_seconds / static_cast<double>(tasks_by_kind.size())));
    if (!kind.has_points) continue;
    for (const Task* task : kind_tasks)
      line.point_count +=
          task->point_indices.empty() ? sweep.grids[kind.grid_index].points.size() : task->point_indices.size();
  }
  for (const PlanLine& line : plan.lines) {
    plan.point_count += line.point_count;
    plan.task_count += line.task_count;
    plan.core_seconds += line.core_seconds;
  }
  constexpr double store_megabytes = 20;  // HDF5 and the buffers of the merge.
  plan.megabytes_per_rank = profiler.get_peak_megabytes() + store_megabytes;
  return plan;
}

}  // namespace driversweep::sweep
