#include "sweep/planning/sweep_status.hpp"

#include <algorithm>

#include "sweep/config/sweep_file.hpp"
#include "sweep/planning/pending_tasks.hpp"
#include "sweep/planning/remaining_time.hpp"

namespace driversweep::sweep {
namespace {

/// Restores the study with only the networks of `sweep`; the stored study also has those of earlier runs.
Study restore_sweep_study(const Sweep& sweep, const store::RunDescription& run) {
  Study study = store::restore_study(run);
  std::erase_if(study.networks, [&](const NetworkVariant& variant) {
    const auto files = std::ranges::find(sweep.inputs.networks, variant.name, &io::NetworkFiles::name);
    if (files == sweep.inputs.networks.end()) return true;
    if (!variant.min_confidence) return !files->min_confidence.empty();
    return std::ranges::find(files->min_confidence, *variant.min_confidence) == files->min_confidence.end();
  });
  return study;
}

std::optional<double> estimate_core_seconds(std::span<const Task> tasks, const Sweep& sweep,
                                            const store::Catalog& catalog) {
  std::map<DurationClass, std::vector<float>> durations;
  for (const auto& [task, attempt] : catalog.get_attempts())
    if (!attempt.has_failed)
      durations[{catalog.get_configurations()[task.configuration_id].method, task.start_number > 0,
                 task.replicate.randomization}]
          .push_back(attempt.seconds);
  std::map<DurationClass, double> pending_counts;
  for (const Task& task : tasks)
    ++pending_counts[{sweep.grids[task.grid_index].method, task.start_index.has_value(),
                      task.dataset_key.randomization}];
  return estimate_remaining_seconds(durations, pending_counts);
}

}  // namespace

SweepStatus read_sweep_status(const std::filesystem::path& results_path) {
  const std::filesystem::path path = store::find_results_path(results_path);
  SweepStatus status;
  store::retry_on_missing_file([&] {
    store::Catalog catalog{path, nullptr, false};
    if (catalog.get_runs().empty()) throw std::runtime_error{"all that was saved for " + path.string() + " is damaged"};
    const store::RunDescription& latest_run = *catalog.get_runs().front();
    const Sweep sweep = parse_sweep(latest_run.attributes.sweep, path.string());
    const Study study = restore_sweep_study(sweep, latest_run);
    const PendingTasks pending = find_pending_tasks(catalog, sweep, study, list_stored_tasks(sweep, study));
    status = {.is_running = catalog.is_running(),
              .is_merged = catalog.get_unmerged_files().empty(),
              .completed_count = pending.completed_count,
              .remaining_count = pending.tasks.size() - pending.failed_count,
              .failed_count = pending.failed_count,
              .active_rank_count = catalog.get_active_rank_count(),
              .remaining_core_seconds = estimate_core_seconds(pending.tasks, sweep, catalog)};
  });
  return status;
}

}  // namespace driversweep::sweep
