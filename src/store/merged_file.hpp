#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "store/hdf5_tables.hpp"
#include "store/run_description.hpp"
#include "store/table_writer.hpp"
#include "store/task_index.hpp"
#include "store/task_result.hpp"

namespace driversweep::store {

/// A results file on disk, excluding its shards.
class MergedFile {
 public:
  /// Throws InputError if `path` is not a results file, is damaged, or has a newer format version.
  explicit MergedFile(const std::filesystem::path& path);

  /// False for a file of release 0.2.0.
  [[nodiscard]] bool has_checksum() const;
  [[nodiscard]] const Hdf5Tables& get_tables() const { return reader_; }
  [[nodiscard]] RunAttributes read_attributes() const;
  [[nodiscard]] std::uint64_t read_failed_task_count() const;
  [[nodiscard]] GeneNames read_genes() const;
  [[nodiscard]] RunDescription read_run_description() const;

  /// One attempt per row of /tasks.
  [[nodiscard]] TaskIndex read_task_index();
  /// Reconstructs the result of row `task_index` of /tasks. Call read_task_index() first. Sequential access is fastest.
  [[nodiscard]] TaskResult load_result(std::size_t task_index);
  /// The paths of the tables produced by tasks; the analysis produces all others.
  [[nodiscard]] std::vector<std::string> list_task_output_tables() const;

 private:
  /// The row range of each task in one table.
  struct TaskRowIndex {
    std::string key_column;  ///< The column `point` or `task`.
    std::vector<std::string> columns;
    std::vector<std::size_t> first_rows;  ///< Indexed by task, up to one past the last task that has rows.
    Table cached_rows;                    ///< The most recently read rows, starting at `cache_first_row`.
    std::size_t cache_first_row = 0;
  };

  void build_row_index(const std::string& path);
  [[nodiscard]] Table read_task_rows(const std::string& path, TaskRowIndex& row_index, std::size_t task_index) const;

  Hdf5Id file_;
  Hdf5Tables reader_;
  std::vector<std::size_t> first_point_indices_;  ///< Indexed by task, plus an end sentinel.
  std::map<std::string, TaskRowIndex> row_indices_;
};

/// Writes the root attributes, conditions, gene names and study tables.
void write_description(hid_t file, TableWriter& writer, const RunDescription& run, std::uint64_t failed_task_count);
/// Writes the lists that the rows of layout::task_settings refer to.
void write_settings(TableWriter& writer, const Dictionary<PointList>& lists);

}  // namespace driversweep::store
