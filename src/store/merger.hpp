#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "store/catalog.hpp"
#include "store/coordinates.hpp"
#include "store/table_deriver.hpp"
#include "store/table_writer.hpp"

namespace driversweep::store {

/// Writes a catalog as one results file, task by task in table order. Pending tasks may be added to the catalog between
/// calls.
class Merger {
 public:
  /// `study` is the study of the catalog's first run, or null. The arguments must outlive this object.
  Merger(Catalog& catalog, std::span<const Method> methods, const Study* study, const std::filesystem::path& path);

  /// Writes the tasks that precede the catalog's first pending task.
  void write_ready_tasks();
  /// Writes the remaining tasks and the study.
  void write_remaining();
  /// Adds the analysis tables. Call after write_remaining().
  void append_derived_tables(const TableDeriver& derive_tables);
  /// Closes the file and writes its checksum.
  void close();

 private:
  /// For each attempt of a task: its point list id and `is_solved`.
  using AttemptSignature = std::vector<std::pair<std::uint32_t, bool>>;

  /// A task's position in table order: its replicate, then the rank of its configuration.
  using SortKey = std::pair<Replicate, std::size_t>;

  /// The sorted points of a task, and the mapping of each attempt's points into them.
  struct PointLayout {
    PointList merged_points;
    std::uint32_t list_id = 0;                              ///< The id of `merged_points` in `lists_`.
    std::vector<std::vector<std::int64_t>> merged_indices;  ///< missing_integer if an earlier attempt has the point.
    std::vector<bool> is_superseded;  ///< Per attempt: true if it failed and other attempts solved all its points.
    bool is_identity = false;         ///< True if a single attempt has all points in sorted order.
  };

  /// The location of a configuration's observed points in /points.
  struct ObservedRows {
    const PointLayout* point_layout;
    std::int64_t first_row;
  };

  [[nodiscard]] const RunDescription& get_description() const;
  void rank_configurations();
  [[nodiscard]] SortKey get_sort_key(const TaskKey& task) const {
    return {task.replicate, configuration_ranks_[task.configuration_id]};
  }
  [[nodiscard]] const PointLayout& compute_point_layout(const std::string& method,
                                                        std::span<const TaskAttempt> attempts);
  [[nodiscard]] TaskResult merge_attempts(std::span<const TaskAttempt> attempts, const PointLayout& point_layout);
  [[nodiscard]] std::vector<std::int64_t> find_observed_rows(const TaskKey& task, const PointLayout& point_layout);
  void write_points(const TaskKey& task, const PointLayout& point_layout, const Tables& tables);
  void write_task(std::span<const TaskAttempt> attempts);
  void write_tasks_before(SortKey end_key);
  void append_rows(const std::string& path, const Table& coordinate_table, const Table& value_table);
  /// Prefixes row i of `value_table` with row `coordinate_rows[i]` of `coordinate_table`.
  void append_with_coordinates(const std::string& path, const Table& coordinate_table,
                               std::span<const std::int64_t> coordinate_rows, const Table& value_table);

  Catalog* catalog_;
  std::span<const Method> methods_;
  std::optional<RunDescription> merged_description_;  ///< Set only if the catalog has several runs.
  std::optional<Study> stored_study_;
  const Study* study_;
  Coordinates coordinates_;
  std::filesystem::path path_;
  Hdf5Id file_;
  TableWriter writer_;

  SortKey next_key_;
  std::vector<std::size_t> configuration_ranks_;
  std::vector<std::uint32_t> configuration_list_ids_;  ///< Per configuration, the id of its settings in `lists_`.
  Dictionary<PointList> lists_;
  std::map<std::pair<std::string, AttemptSignature>, PointLayout> point_layouts_;
  std::map<std::uint32_t, ObservedRows> observed_rows_;
  std::set<std::string> written_paths_;
  std::uint64_t failed_task_count_ = 0;
};

}  // namespace driversweep::store
