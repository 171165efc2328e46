#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/table_source.hpp"
#include "driversweep/core/method.hpp"
#include "driversweep/core/study.hpp"
#include "store/run_description.hpp"
#include "store/table_deriver.hpp"
#include "store/task_index.hpp"

namespace driversweep::store {

/// The format version that this program writes, and the maximum that it reads.
inline constexpr std::int64_t results_format_version = 1;

/// Read-only access to a sweep's results. For a running or interrupted sweep it provides the saved tasks and their
/// analysis.
class ResultsFile final : public TableSource {
 public:
  /// `methods` is used to merge shards. Throws InputError if `path` has no results or a newer format version.
  ResultsFile(const std::filesystem::path& path, std::span<const Method> methods, const TableDeriver& derive_tables);
  ResultsFile(ResultsFile&&) noexcept;
  ResultsFile& operator=(ResultsFile&&) noexcept;
  ~ResultsFile() override;

  [[nodiscard]] const RunAttributes& get_attributes() const;

  /// Empty if every task succeeded; otherwise a sentence that states why the results are partial.
  [[nodiscard]] const std::string& get_partial_warning() const;

  /// Sufficient to print gene lists, and much cheaper than get_study().
  [[nodiscard]] const GeneNames& get_genes() const;

  /// Loaded lazily. Omits the inputs that only tasks need: expression, survival, gene sets, and all of PathwayInputs
  /// except the pathways' names and genes.
  [[nodiscard]] const Study& get_study() const;

  /// One attempt per row of the table `tasks`. Their points, concatenated, are the rows of the table `points`.
  [[nodiscard]] TaskIndex read_task_index() const;

  /// The paths of the tables in the group `study`, which get_table_names() omits.
  [[nodiscard]] std::vector<std::string> get_study_table_names() const;

  [[nodiscard]] std::vector<std::string> get_table_names() const override;
  [[nodiscard]] std::size_t get_row_count(std::string_view table) const override;
  [[nodiscard]] Table read_rows(std::string_view table, std::size_t first_row, std::size_t count,
                                std::span<const std::string> columns) const override;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace driversweep::store
