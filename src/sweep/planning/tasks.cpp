#include "sweep/planning/tasks.hpp"

#include <algorithm>
#include <format>
#include <map>

#include "core/cohort_names.hpp"
#include "core/network_selection.hpp"
#include "driversweep/core/error.hpp"
#include "methods/registry.hpp"
#include "store/task_index.hpp"

namespace driversweep::sweep {
namespace {

/// Rank 0 uses about 300 bytes per task.
constexpr std::uint64_t max_task_count = 20'000'000;

const Method& get_grid_method(const MethodGrid& grid) { return *methods::find_method(grid.method); }

Settings extract_start_settings(const Method& method, Settings settings) {
  for (const Parameter& parameter : method.parameters)
    if (parameter.stage != Stage::start) settings.values.erase(std::string{parameter.name});
  return settings;
}

void validate_task_count(const Sweep& sweep, const Study& study) {
  double task_count = 0;
  for (const MethodGrid& grid : sweep.grids) {
    double dataset_count = 1;
    for (const auto& [randomization, count] : sweep.replicate_counts)
      dataset_count += is_applicable_randomization(randomization, grid, !study.networks.empty()) ? count : 0;
    task_count += static_cast<double>(grid.tasks.size() *
                                      list_network_indices(get_grid_method(grid).inputs.networks, study).size() *
                                      list_cohorts(study, sweep.cohort_split, true).size()) *
                  dataset_count;
  }
  if (task_count > max_task_count)
    throw InputError{
        std::format("this sweep has {:.0f} tasks, and the limit is {}; use a smaller grid or fewer replicates",
                    task_count, max_task_count)};
}

/// A task holds the modules of all its cuts in memory.
void validate_cut_count(const MethodGrid& grid) {
  constexpr std::size_t max_cut_count = 10'000;
  if (grid.points.size() > max_cut_count && get_grid_method(grid).result_kind == Method::ResultKind::modules)
    throw InputError{
        std::format("[{}] has {} points in each task, and the limit is {}; use a larger step or fewer values",
                    grid.method, grid.points.size(), max_cut_count)};
}

void validate_sweep(const Sweep& sweep, const Study& study) {
  if (sweep.cohort_split == CohortSplit::cancer_type && study.cancer_types.empty())
    throw InputError{"cohort.by asks for cancer types, but no sample has one; give cohort.cancer_types"};
  if (sweep.cohort_split == CohortSplit::cancer_type &&
      std::ranges::binary_search(study.cancer_types, full_cohort_name))
    throw InputError{"a cancer type is named all, as the whole cohort is in the results; write it ALL"};
  for (const MethodGrid& grid : sweep.grids) {
    const Method& method = get_grid_method(grid);
    if (method.inputs.networks == NetworkUse::each_and_combined &&
        std::ranges::contains(study.networks, combined_network_name, &NetworkVariant::name))
      throw InputError{
          std::format("a network is named {}, as the combination of all networks is in the results; rename it",
                      combined_network_name)};
    validate_cut_count(grid);
    if (method.validate_study) method.validate_study(study);
  }
  validate_task_count(sweep, study);
}

/// Appends the tasks of one grid on one dataset. Tasks with equal Stage::start settings share one start set.
void add_observed_tasks(const Sweep& sweep, std::uint32_t grid_index, const DatasetKey& dataset_key,
                        std::vector<Task>& tasks, std::vector<Task>& start_sets) {
  const MethodGrid& grid = sweep.grids[grid_index];
  std::map<decltype(Settings::values), std::uint32_t> start_set_ids;
  for (std::uint32_t settings_index = 0; settings_index < grid.tasks.size(); ++settings_index) {
    Task& task = tasks.emplace_back(Task{
        dataset_key, grid_index, settings_index, {}, count_required_starts(grid, grid.tasks[settings_index]), 0, {}});
    if (task.start_count == 0) continue;
    const auto [iterator, is_inserted] =
        start_set_ids.try_emplace(extract_start_settings(get_grid_method(grid), grid.tasks[settings_index]).values,
                                  static_cast<std::uint32_t>(start_sets.size()));
    task.start_set_id = iterator->second;
    if (is_inserted) start_sets.push_back(task);
    start_sets[task.start_set_id].start_count = std::max(start_sets[task.start_set_id].start_count, task.start_count);
  }
}

}  // namespace

bool is_applicable_randomization(Randomization randomization, const MethodGrid& grid, bool has_networks) {
  const Method& method = get_grid_method(grid);
  const bool uses_network = has_networks && method.inputs.networks != NetworkUse::none;
  return std::ranges::contains(method.randomizations, randomization) &&
         (uses_network || !depends_on_network(randomization));
}

std::uint32_t count_required_starts(const MethodGrid& grid, const Settings& shared_settings) {
  std::uint32_t max_count = 0;
  if (const auto& get_start_count = get_grid_method(grid).get_start_count)
    for (const Settings& point : grid.points)
      max_count = std::max(max_count, get_start_count(merge_settings(shared_settings, point)));
  return max_count;
}

Settings merge_settings(Settings shared_settings, const Settings& point) {
  shared_settings.values.insert(point.values.begin(), point.values.end());
  return shared_settings;
}

Settings get_task_settings(const Sweep& sweep, const Task& task) {
  const MethodGrid& grid = sweep.grids[task.grid_index];
  return task.start_index ? extract_start_settings(get_grid_method(grid), grid.tasks[task.settings_index])
                          : grid.tasks[task.settings_index];
}

std::vector<Settings> get_task_points(const Sweep& sweep, const Task& task) {
  if (task.start_index) return {};
  const std::vector<Settings>& all_points = sweep.grids[task.grid_index].points;
  if (task.point_indices.empty()) return all_points;
  std::vector<Settings> selected_points;
  selected_points.reserve(task.point_indices.size());
  for (const std::uint32_t point_index : task.point_indices) selected_points.push_back(all_points[point_index]);
  return selected_points;
}

std::vector<Task> list_tasks(const Sweep& sweep, const Study& study) {
  validate_sweep(sweep, study);
  return list_stored_tasks(sweep, study);
}

std::vector<Task> list_stored_tasks(const Sweep& sweep, const Study& study) {
  std::vector<Task> observed_tasks;
  std::vector<Task> start_sets;
  for (std::uint32_t grid_index = 0; grid_index < sweep.grids.size(); ++grid_index) {
    const Inputs& inputs = get_grid_method(sweep.grids[grid_index]).inputs;
    for (const std::optional<std::int32_t> subcohort :
         list_cohorts(study, sweep.cohort_split, inputs.uses_hypermutated_samples))
      for (const NetworkIndex network : list_network_indices(inputs.networks, study))
        add_observed_tasks(
            sweep, grid_index,
            {.subcohort = subcohort, .network = network, .includes_hypermutated = inputs.uses_hypermutated_samples},
            observed_tasks, start_sets);
  }

  std::vector<Task> tasks;
  for (const Task& start_set : start_sets)
    for (std::uint32_t start_index = 0; start_index < start_set.start_count; ++start_index)
      tasks.push_back({start_set.dataset_key,
                       start_set.grid_index,
                       start_set.settings_index,
                       start_index,
                       0,
                       start_set.start_set_id,
                       {}});
  tasks.insert(tasks.end(), observed_tasks.begin(), observed_tasks.end());
  for (const auto& [randomization, count] : sweep.replicate_counts)
    for (std::uint32_t replicate = 1; replicate <= count; ++replicate)
      for (const Task& task : observed_tasks) {
        if (!is_applicable_randomization(randomization, sweep.grids[task.grid_index], !study.networks.empty()))
          continue;
        tasks.push_back(task);
        tasks.back().dataset_key.randomization = randomization;
        tasks.back().dataset_key.replicate = replicate;
      }
  return tasks;
}

}  // namespace driversweep::sweep
