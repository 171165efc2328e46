#include "sweep/planning/task_profiler.hpp"

#include <algorithm>
#include <cmath>
#include <ctime>
#include <format>
#include <numbers>
#include <stdexcept>

#include "methods/registry.hpp"

namespace driversweep::sweep {
namespace {

/// True if the standard error is at most 10% of the mean, or `budget_seconds` is exceeded.
bool has_enough_measurements(std::span<const TaskMeasurement> measurements, double budget_seconds) {
  constexpr std::size_t min_measurement_count = 4;
  constexpr double long_task_seconds = 5;
  if (measurements.size() == 1) return measurements.front().seconds > long_task_seconds;
  const std::span<const TaskMeasurement> warm_measurements = measurements.subspan(1);
  const auto count = static_cast<double>(warm_measurements.size());
  const double mean = compute_mean_seconds(warm_measurements);
  const double variance = average_measurements(
      warm_measurements, [&](const TaskMeasurement& measurement) { return std::pow(measurement.seconds - mean, 2); });
  return mean * count > budget_seconds ||
         (warm_measurements.size() >= min_measurement_count && std::sqrt(variance / count) <= mean / 10);
}

/// The integer parameter of `settings` that exceeds its default by the largest factor; null if none does so 40-fold.
const Parameter* find_enlarged_parameter(const Method& method, const Settings& settings) {
  const Parameter* enlarged_parameter = nullptr;
  double max_ratio = 40;
  for (const Parameter& parameter : method.parameters) {
    const auto entry = settings.values.find(parameter.name);
    if (parameter.kind != Parameter::Kind::integer || !parameter.default_value || entry == settings.values.end())
      continue;
    const double ratio = static_cast<double>(std::get<std::int64_t>(entry->second)) /
                         std::max(1.0, static_cast<double>(std::get<std::int64_t>(*parameter.default_value)));
    if (ratio <= max_ratio) continue;
    max_ratio = ratio;
    enlarged_parameter = &parameter;
  }
  return enlarged_parameter;
}

/// `position` is 0 at `first` and 1 at `second`. The result is at least `second`.
TaskMeasurement extrapolate_measurement(const TaskMeasurement& first, const TaskMeasurement& second, double position) {
  const auto extrapolate = [&](double a, double b) { return std::max(b, std::lerp(a, b, position)); };
  TaskMeasurement result{extrapolate(first.seconds, second.seconds), {}};
  for (const auto member : {&ResultSize::shard_bytes, &ResultSize::merged_bytes, &ResultSize::merge_seconds})
    result.size.*member = extrapolate(first.size.*member, second.size.*member);
  return result;
}

}  // namespace

double get_cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

double compute_mean_seconds(std::span<const TaskMeasurement> measurements) {
  return average_measurements(measurements, [](const TaskMeasurement& measurement) { return measurement.seconds; });
}

// A golden-ratio sequence samples `candidates` evenly, regardless of the grid's period.
std::vector<TaskMeasurement> TaskProfiler::sample_tasks(std::vector<const Task*> candidates, double budget_seconds) {
  retain_tasks_with_start(candidates);
  std::vector<TaskMeasurement> measurements;
  for (double position = 0.5; !candidates.empty(); position = std::fmod(position + std::numbers::phi, 1.0)) {
    const auto selected_task =
        candidates.begin() + static_cast<std::ptrdiff_t>(position * static_cast<double>(candidates.size()));
    measurements.push_back(measure_task(**selected_task));
    candidates.erase(selected_task);
    if (has_enough_measurements(measurements, budget_seconds)) break;
  }
  return measurements;
}

// Points are timed on copies of one random start, which cost the same as distinct starts.
void TaskProfiler::retain_tasks_with_start(std::vector<const Task*>& candidates) {
  const auto is_missing_start = [&](const Task* task) {
    return !task->start_index && task->start_count > 0 && !starts_.contains(task->start_set_id);
  };
  if (std::ranges::all_of(candidates, is_missing_start)) {
    Task start_task = *candidates.front();
    start_task.dataset_key.randomization = Randomization::none;
    start_task.dataset_key.replicate = 0;
    start_task.start_index = start_task.start_count = 0;
    (void)measure_task(start_task);
  }
  std::erase_if(candidates, is_missing_start);
}

TaskMeasurement TaskProfiler::measure_task(const Task& task) {
  const std::pair kind{task.grid_index, task.start_index.has_value()};
  if (!unscaled_kinds_.contains(kind)) {
    const Settings settings = sweep_.grids[task.grid_index].tasks[task.settings_index];
    const std::optional<TaskMeasurement> measurement = extrapolate_task(task);
    sweep_.grids[task.grid_index].tasks[task.settings_index] = settings;
    if (measurement) return *measurement;
  }
  return execute_task(task);
}

// A count of steps or permutations far above its default could make one task take hours. The task is timed at growing
// values of the count instead, until the count dominates its duration. Returns nullopt if it never does.
std::optional<TaskMeasurement> TaskProfiler::extrapolate_task(Task task) {
  constexpr std::int64_t growth_factor = 4;
  constexpr double min_seconds = 0.5;
  MethodGrid& grid = sweep_.grids[task.grid_index];
  const Parameter* parameter =
      find_enlarged_parameter(*methods::find_method(grid.method), get_task_settings(sweep_, task));
  if (parameter == nullptr) return std::nullopt;
  Settings& settings = grid.tasks[task.settings_index];
  auto& value = std::get<std::int64_t>(settings.values.find(parameter->name)->second);
  const std::int64_t full_value = value;
  value = std::max({std::int64_t{1}, static_cast<std::int64_t>(parameter->minimum),
                    std::get<std::int64_t>(parameter->default_value.value()) / growth_factor});
  TaskMeasurement previous_measurement;
  for (int step = 0; value < full_value; ++step, value *= growth_factor) {
    if (!task.start_index) task.start_count = count_required_starts(grid, settings);
    TaskMeasurement measurement;
    try {
      measurement = execute_task(task);
    } catch (const std::runtime_error&) {
      continue;  // The reduced value may conflict with another parameter.
    }
    // Step 0 includes the warm-up, so it does not contribute to the slope.
    if (step >= 2 && previous_measurement.seconds > 0 &&
        measurement.seconds >= std::max(min_seconds, 2 * previous_measurement.seconds)) {
      const double previous_value = static_cast<double>(value) / growth_factor;
      return extrapolate_measurement(
          previous_measurement, measurement,
          (static_cast<double>(full_value) - previous_value) / (static_cast<double>(value) - previous_value));
    }
    previous_measurement = measurement;
  }
  unscaled_kinds_.emplace(task.grid_index, task.start_index.has_value());
  return std::nullopt;
}

TaskMeasurement TaskProfiler::execute_task(const Task& task) {
  std::vector<Tables> starts;
  if (!task.start_index && task.start_count > 0) starts.assign(task.start_count, starts_.at(task.start_set_id));
  const double start_seconds = get_cpu_seconds();
  store::TaskResult result = executor_.execute(task, starts);
  const TaskMeasurement measurement{get_cpu_seconds() - start_seconds, estimate_result_size(result)};
  if (!result.error.empty())
    throw std::runtime_error{
        std::format("a task of {} failed: {}", sweep_.grids[task.grid_index].method, result.error)};
  peak_megabytes_ = std::max(peak_megabytes_, result.peak_megabytes);
  if (task.start_index) starts_.insert_or_assign(task.start_set_id, std::move(result.task_tables));
  return measurement;
}

}  // namespace driversweep::sweep
