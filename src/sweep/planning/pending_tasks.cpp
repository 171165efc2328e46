#include "sweep/planning/pending_tasks.hpp"

#include <format>
#include <ranges>
#include <set>

#include "core/cohort_names.hpp"
#include "core/format.hpp"
#include "core/network_selection.hpp"
#include "driversweep/core/error.hpp"
#include "driversweep/core/version.hpp"
#include "methods/registry.hpp"

namespace driversweep::sweep {
namespace {

/// Networks and method-specific inputs are scoped, so they can be added to existing results; other inputs affect all
/// results.
std::string get_condition_scope(const std::string& key) {
  if (key.starts_with("networks.")) return key.substr(0, key.rfind('.'));
  const std::string pathway_section{methods::get_default_pathway_method().name};
  return key.starts_with(pathway_section + ".") ? pathway_section : "";
}

void add_digests(const Study& study, std::vector<store::Condition>& conditions) {
  struct InputDigests {
    std::set<std::string> digests;
    std::vector<std::string> paths;
  };
  std::map<std::string, InputDigests> inputs_by_key;
  for (const auto& [key, path, sha256] : study.digests) {
    inputs_by_key[key].digests.insert(sha256);
    inputs_by_key[key].paths.push_back(path);
  }
  // Only the tasks of single groups depend on the groups; see store::group_tasks_scope.
  inputs_by_key.erase("cohort.groups");
  for (const auto& [key, files] : inputs_by_key)
    conditions.push_back({get_condition_scope(key), key, join(files.digests, " "), join(files.paths, ", ")});
}

/// Stored points on the combined network are valid only for the same member networks.
void add_combination(const Sweep& sweep, const Study& study, std::vector<store::Condition>& conditions) {
  const auto uses_combination = [&](const MethodGrid& grid) {
    return std::ranges::contains(list_network_indices(methods::find_method(grid.method)->inputs.networks, study),
                                 combined_networks);
  };
  if (std::ranges::none_of(sweep.grids, uses_combination)) return;
  std::map<std::string, std::string> labels;
  for (const auto& [name, min_confidence, network] : study.networks)
    labels.try_emplace(name, min_confidence ? std::format("{} at {}", name, format_real(*min_confidence)) : name);
  conditions.push_back(
      {std::string{combined_network_name}, "the combined network", join(labels | std::views::values, " + ")});
}

std::vector<store::Condition> collect_conditions(const Sweep& sweep, const Study& study) {
  const io::CohortFiles& cohort = sweep.inputs.cohort;
  std::vector<store::Condition> conditions{
      {"", "seed", std::to_string(sweep.seed)},
      {"", "cohort.max_genes_per_sample", format_real(cohort.max_genes_per_sample)}};
  const auto add_if_set = [&](const std::string& key, const std::string& value) {
    if (!value.empty()) conditions.push_back({"", key, value});
  };
  add_if_set("cohort.classes", join(std::set(cohort.classes.begin(), cohort.classes.end()), " "));
  add_if_set("cohort.accepted_filters",
             join(std::set(cohort.accepted_filters.begin(), cohort.accepted_filters.end()), " "));
  add_if_set("cohort.samples.column", cohort.samples.column);
  add_if_set("cohort.genes.column", cohort.genes.column);
  add_if_set("cohort.cancer_types.column", cohort.cancer_types.column);
  add_if_set("cohort.scores.column", cohort.scores.column);
  add_if_set("cohort.survival.column", cohort.survival.column);
  for (const auto& [name, file] : sweep.inputs.references) add_if_set("references." + name + ".column", file.column);
  if (std::ranges::any_of(sweep.replicate_counts, [](const auto& replicates) { return replicates.second > 0; }))
    conditions.push_back({"replicates", "replicates.keep_modules", sweep.keep_modules ? "true" : "false"});
  if (sweep.cohort_split == CohortSplit::group) conditions.push_back({store::group_tasks_scope, "cohort.by", "group"});
  add_digests(study, conditions);
  add_combination(sweep, study, conditions);
  return conditions;
}

/// Runs that stored no events randomized single genes and samples. Where `study` has multi-gene events or repeated
/// patients, their replicates follow another distribution, and must not share a test with `pending_tasks`.
void require_compatible_replicates(const store::Catalog& catalog, const Study& study,
                                   std::span<const Task> pending_tasks) {
  std::set<Randomization> changed;
  if (!study.patients.empty()) changed.insert(Randomization::bootstrap);
  if (!study.patients.empty() ||
      std::ranges::any_of(study.events, [](const Event& event) { return event.kind != EventKind::mutation; }))
    changed.insert({Randomization::fixed_margins, Randomization::frequency_shuffle});
  for (const Randomization randomization : changed) {
    const auto is_pending = [&](const Task& task) { return task.dataset_key.randomization == randomization; };
    if (catalog.has_eventless_replicates(randomization) && std::ranges::any_of(pending_tasks, is_pending))
      throw InputError{
          std::format("the stored {0} replicates were drawn by version 0.2.0 or earlier, which ignored copy-number "
                      "events and patients, so no {0} task can be added; choose another output, or use run --overwrite",
                      get_name(randomization))};
  }
}

bool is_in_partition(SweepPartition partition, const Task& task, std::size_t task_index) {
  if (partition.number == 0) return true;
  // Round-robin with an offset that grows by one per round, so that no partition always gets the same grid values.
  const std::size_t slot_index =
      task.start_index || task.start_count > 0 ? task.start_set_id : task_index + task_index / partition.count;
  return slot_index % partition.count == partition.number - 1;
}

}  // namespace

store::TaskName make_task_name(const Sweep& sweep, const Study& study, const Task& task) {
  const DatasetKey& key = task.dataset_key;
  return {
      {sweep.grids[task.grid_index].method, get_cohort_name(key.subcohort, study), get_network_name(key.network, study),
       get_min_confidence(key.network, study), get_task_settings(sweep, task)},
      {key.randomization, key.replicate},
      task.start_index ? *task.start_index + 1 : 0};
}

store::RunDescription describe_sweep(const Sweep& sweep, const Study& study, std::size_t task_count) {
  return store::describe_run({std::string{get_version()}, sweep.text, sweep.seed, task_count},
                             collect_conditions(sweep, study), study);
}

PendingTasks find_pending_tasks(store::Catalog& catalog, const Sweep& sweep, const Study& study,
                                std::span<const Task> tasks, SweepPartition partition) {
  std::vector<std::uint32_t> point_list_ids;
  point_list_ids.reserve(sweep.grids.size());
  for (const MethodGrid& grid : sweep.grids) point_list_ids.push_back(catalog.register_point_list({grid.points}));
  const std::uint32_t empty_list_id = catalog.register_point_list({});
  PendingTasks pending_tasks;
  for (std::size_t task_index = 0; task_index < tasks.size(); ++task_index) {
    const Task& task = tasks[task_index];
    if (!is_in_partition(partition, task, task_index)) continue;
    store::Catalog::MissingWork missing_work = catalog.register_task(
        make_task_name(sweep, study, task), task.start_index ? empty_list_id : point_list_ids[task.grid_index]);
    if (missing_work.is_pending)
      pending_tasks.tasks.emplace_back(task).point_indices = std::move(missing_work.point_indices);
    pending_tasks.completed_count += missing_work.is_pending ? 0 : 1;
    pending_tasks.failed_count += missing_work.has_failed ? 1 : 0;
  }
  require_compatible_replicates(catalog, study, pending_tasks.tasks);
  return pending_tasks;
}

PendingTasks find_pending_tasks(const std::filesystem::path& results_path, const Sweep& sweep, const Study& study) {
  const std::vector<Task> tasks = list_tasks(sweep, study);
  const store::RunDescription run = describe_sweep(sweep, study, tasks.size());
  PendingTasks pending_tasks;
  store::retry_on_missing_file([&] {
    store::Catalog catalog{store::resolve_output_path(results_path), &run, false};
    pending_tasks = find_pending_tasks(catalog, sweep, study, tasks);
  });
  return pending_tasks;
}

}  // namespace driversweep::sweep
