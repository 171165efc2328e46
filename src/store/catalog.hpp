#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "store/run_description.hpp"
#include "store/shard.hpp"

namespace driversweep::store {

class MergedFile;

/// Index of the tasks in a results file and its shards. The task results stay on disk.
class Catalog {
 public:
  /// The remaining work of one task.
  struct MissingWork {
    bool is_pending = true;
    bool has_failed = false;                   ///< True if the task is pending after a failed attempt.
    std::vector<std::uint32_t> point_indices;  ///< Indices of the missing points; empty if all or none are missing.
  };

  /// `current_run`, if not null, describes the run that will add to the catalog and must outlive it. Throws InputError
  /// if that run or the shards are incompatible with the stored results. If `verify_checksums` is false, a corrupt task
  /// result is detected only when it is loaded.
  Catalog(const std::filesystem::path& results_path, const RunDescription* current_run, bool verify_checksums);
  Catalog(Catalog&&) = delete;
  ~Catalog();

  /// The runs that wrote results or shards, newest first; `current_run` is always first.
  [[nodiscard]] std::span<const RunDescription* const> get_runs() const;
  /// Null if no results file exists yet.
  [[nodiscard]] const MergedFile* get_merged_file() const;
  /// All shard and description files, valid or corrupt. They are obsolete after a merge.
  [[nodiscard]] std::span<const std::filesystem::path> get_unmerged_files() const { return unmerged_files_; }
  [[nodiscard]] std::span<const std::filesystem::path> get_damaged_files() const { return damaged_files_; }
  /// The number of ranks in the active runs, as recorded in their shards.
  [[nodiscard]] std::size_t get_active_rank_count() const;
  [[nodiscard]] bool is_running() const;

  /// True if a stored replicate of `randomization` was drawn by release 0.2.0, which had neither events nor patients.
  [[nodiscard]] bool has_eventless_replicates(Randomization randomization) const;
  /// The conditions from which has_eventless_replicates() gives the same answers after a merge.
  [[nodiscard]] std::vector<Condition> list_provenance_conditions() const;

  /// Adds a shard of the current run, saved or unsaved.
  void add_shard(Shard shard);
  /// Returns the id of `points` in get_point_lists().
  [[nodiscard]] std::uint32_t register_point_list(const PointList& points) { return point_lists_.add(points); }
  /// Returns the missing work of `task` for the point list `point_list_id`. Also registers the task, so that its
  /// parameters get columns, and adds it to get_pending_tasks() if it is incomplete.
  [[nodiscard]] MissingWork register_task(const TaskName& task, std::uint32_t point_list_id);
  /// The tables of a random start, in the current run's gene ids; nullopt if it is missing or failed.
  [[nodiscard]] std::optional<Tables> load_start(const TaskName& task);

  /// The attempts of one task are in chronological order.
  [[nodiscard]] const std::multimap<TaskKey, TaskAttempt>& get_attempts() const { return attempts_; }
  /// The tasks that register_task() found pending and add_shard() has not added since.
  [[nodiscard]] const std::set<TaskKey>& get_pending_tasks() const { return pending_tasks_; }
  [[nodiscard]] const Dictionary<TaskConfiguration>& get_configurations() const { return configurations_; }
  [[nodiscard]] const Dictionary<PointList>& get_point_lists() const { return point_lists_; }
  /// The (configuration id, point list id) pairs of all stored and registered tasks.
  [[nodiscard]] const std::set<std::pair<std::uint32_t, std::uint32_t>>& get_grids() const { return grids_; }
  /// The result uses the gene ids of `genes`, which must outlive the catalog.
  [[nodiscard]] TaskResult load_result(const TaskAttempt& attempt, const GeneNames& genes);

 private:
  struct Storage;

  void add_source(Shard shard, const RunDescription& run);
  [[nodiscard]] MissingWork find_missing_work(const TaskKey& task, std::uint32_t point_list_id) const;

  std::filesystem::path directory_;
  std::unique_ptr<Storage> storage_;
  std::vector<std::filesystem::path> unmerged_files_;
  std::vector<std::filesystem::path> damaged_files_;
  Dictionary<TaskConfiguration> configurations_;
  Dictionary<PointList> point_lists_;
  std::set<std::pair<std::uint32_t, std::uint32_t>> grids_;
  std::multimap<TaskKey, TaskAttempt> attempts_;
  std::set<TaskKey> pending_tasks_;
};

/// Resolves symbolic links in `path`, so that all aliases of a results file use the same lock. Throws InputError if
/// `path` is not a valid output file path.
[[nodiscard]] std::filesystem::path resolve_output_path(const std::filesystem::path& path);

/// Resolves symbolic links in `path`. Throws InputError if it has neither a results file nor a run description.
[[nodiscard]] std::filesystem::path find_results_path(const std::filesystem::path& path);

/// Calls `read` and retries once on ENOENT, because a finishing run removes its shards.
void retry_on_missing_file(const std::function<void()>& read);

}  // namespace driversweep::store
