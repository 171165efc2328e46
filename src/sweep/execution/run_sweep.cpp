#include "sweep/execution/run_sweep.hpp"

#include <algorithm>
#include <chrono>
#include <csignal>
#include <format>
#include <iostream>

#include "core/cancellation.hpp"
#include "core/plural.hpp"
#include "driversweep/diffusion/runtime.hpp"
#include "methods/registry.hpp"
#include "store/results_store.hpp"
#include "sweep/execution/supervisor.hpp"
#include "sweep/open_results.hpp"
#include "sweep/planning/duration.hpp"

namespace driversweep::sweep {
namespace {

void print_status_line(const std::string& line) { std::cerr << line + "\n"; }

/// Executes one run on rank 0, from the pending tasks to the merged file.
class SweepRunner {
 public:
  SweepRunner(const Sweep& sweep, const Study& study, std::span<const Task> tasks, store::ResultsStore& store,
              const RunOptions& options)
      : sweep_{&sweep},
        study_{&study},
        tasks_{tasks},
        store_{&store},
        partition_{options.partition},
        pending_{find_pending_tasks(store.get_catalog(), sweep, study, tasks, options.partition)},
        supervisor_{sweep, study, store, options.is_embedded} {}

  SweepRunResult run() {
    print_task_summary();
    if (!pending_.tasks.empty()) execute_pending_tasks();
    SweepRunResult run_result{supervisor_.get_task_counter().failed_count, supervisor_.get_task_counter().first_error};
    if (partition_.number > 0 && !try_finalize_partitions(run_result)) return run_result;
    run_result.is_merged = true;
    for (const Task& task : tasks_)
      run_result.point_count += task.start_index ? 0 : sweep_->grids[task.grid_index].points.size();
    run_result.has_earlier_runs = store_->get_catalog().get_runs().size() > 1;
    if (store_->is_up_to_date()) return run_result;
    constexpr std::size_t merge_message_threshold = 2000;
    if (store_->get_catalog().get_attempts().size() >= merge_message_threshold)
      print_status_line("Merging and analysing the results.");
    store_->merge(derive_analysis_tables);
    return run_result;
  }

 private:
  void print_task_summary() {
    for (const std::filesystem::path& file : store_->get_catalog().get_damaged_files())
      print_status_line(file.string() + " is damaged; what cannot be read of it will be computed again.");
    std::string line = partition_.number > 0 ? std::format("Part {} of {}: ", partition_.number, partition_.count) : "";
    line += format_count(pending_.tasks.size(), "task") + " to run";
    if (!pending_.tasks.empty())
      line += " on " + format_count(static_cast<std::size_t>(supervisor_.get_rank_count()), "rank");
    if (pending_.failed_count > 0) line += std::format(", {} of them again after a failure", pending_.failed_count);
    if (pending_.completed_count > 0) line += std::format("; {} already done", pending_.completed_count);
    print_status_line(line + ".");
  }

  void execute_pending_tasks() {
    const auto start_time = std::chrono::steady_clock::now();
    supervisor_.broadcast_values(Tag::job, *sweep_, *study_);
    Executor executor{*sweep_, *study_};
    const std::span<const Task> pending_tasks = pending_.tasks;
    const auto first_point_task =
        std::ranges::partition_point(pending_tasks, [](const Task& task) { return task.start_index.has_value(); });
    run_phase({pending_tasks.begin(), first_point_task}, "random starts", 0, executor, {});
    const StartSets starts = load_starts();
    if (!starts.empty()) supervisor_.broadcast_values(Tag::starts, starts);
    run_phase({first_point_task, pending_tasks.end()}, "tasks",
              pending_.completed_count + static_cast<std::size_t>(first_point_task - pending_tasks.begin()), executor,
              starts);
    const std::chrono::duration<double> elapsed_time = std::chrono::steady_clock::now() - start_time;
    print_status_line("Ran " + format_count(pending_tasks.size(), "task") + " in " +
                      format_duration(elapsed_time.count()) + ".");
  }

  void run_phase(std::span<const Task> tasks, std::string item_label, std::size_t initial_count, Executor& executor,
                 const StartSets& starts) {
    if (tasks.empty()) return;
    supervisor_.begin_phase(tasks, std::move(item_label), initial_count);
    while (!supervisor_.try_end_phase()) {
      throw_if_cancelled();
      merge_saved_shards();
      if (const std::optional<Assignment> assignment = supervisor_.take_task())
        supervisor_.complete_local_task(execute_assignment(*assignment, executor, starts, 0));
    }
    add_shards_to_catalog(
        supervisor_.access_recorder([](ShardRecorder& recorder) { return recorder.take_all_shards(); }));
  }

  void add_shards_to_catalog(std::vector<store::Shard> shards) {
    for (store::Shard& shard : shards) store_->get_catalog().add_shard(std::move(shard));
  }

  /// Merges incrementally to shorten the final merge, during which the other ranks are idle.
  void merge_saved_shards() {
    std::vector<store::Shard> saved_shards =
        supervisor_.access_recorder([](ShardRecorder& recorder) { return recorder.take_saved_shards(); });
    if (saved_shards.empty()) return;
    add_shards_to_catalog(std::move(saved_shards));
    if (partition_.number == 0) store_->merge_ready_tasks();
  }

  /// Loads the random starts that the pending tasks require.
  StartSets load_starts() {
    std::map<std::uint32_t, std::uint32_t> required_counts;
    for (const Task& task : pending_.tasks)
      if (task.start_count > 0)
        required_counts[task.start_set_id] = std::max(required_counts[task.start_set_id], task.start_count);
    StartSets start_sets;
    for (const Task& task : tasks_) {
      if (!task.start_index) break;
      if (*task.start_index >= required_counts[task.start_set_id] ||
          *task.start_index != start_sets[task.start_set_id].size())
        continue;
      if (std::optional<Tables> tables = store_->get_catalog().load_start(make_task_name(*sweep_, *study_, task)))
        start_sets[task.start_set_id].push_back(std::move(*tables));
    }
    return start_sets;
  }

  /// Saves this partition. Returns true if every task has been attempted and no other partition is running.
  bool try_finalize_partitions(SweepRunResult& run_result) {
    if (!pending_.tasks.empty()) supervisor_.access_recorder([](ShardRecorder& recorder) { recorder.flush(); });
    if (!store_->try_acquire_exclusive()) return false;
    const PendingTasks remaining = find_pending_tasks(store_->get_catalog(), *sweep_, *study_, tasks_);
    if (remaining.tasks.size() > remaining.failed_count) return false;
    run_result.failed_count = remaining.failed_count;
    return true;
  }

  const Sweep* sweep_;
  const Study* study_;
  std::span<const Task> tasks_;
  store::ResultsStore* store_;
  SweepPartition partition_;
  PendingTasks pending_;
  Supervisor supervisor_;
};

}  // namespace

SweepRunResult run_sweep(const Sweep& sweep, const Study& study, const RunOptions& options) {
  diffusion::cap_instruction_set_from_environment();
  // A closed log pipe must not terminate the run: Ctrl-C also terminates `tee`.
  const auto previous_sigpipe_handler = options.is_embedded ? SIG_ERR : std::signal(SIGPIPE, SIG_IGN);
  const std::vector<Task> tasks = list_tasks(sweep, study);
  // Checked before the store discards any results for `should_overwrite`.
  throw_if_cancelled();
  store::ResultsStore store{options.output_path,
                            describe_sweep(sweep, study, tasks.size()),
                            study,
                            methods::get_methods(),
                            {options.should_overwrite, options.partition.number}};
  SweepRunResult run_result = SweepRunner{sweep, study, tasks, store, options}.run();
  if (run_result.is_merged) store.remove_shards();
  if (previous_sigpipe_handler != SIG_ERR) static_cast<void>(std::signal(SIGPIPE, previous_sigpipe_handler));
  return run_result;
}

}  // namespace driversweep::sweep
