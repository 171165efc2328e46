#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "analysis/joins/joined_tables.hpp"
#include "store/results_file.hpp"

namespace driversweep::sweep {

/// The tables that users read from a results file: the stored ones, with the p-values and support of modules and pairs
/// joined in; `patients`; and those of `study/`. Gene lists hold ids into ResultsFile::get_genes().
///
/// `conditions` are those of io::RowFilter. An unknown `name` or an invalid condition throws InputError.
class ExportedTables {
 public:
  /// `results` must outlive this object.
  explicit ExportedTables(const store::ResultsFile& results) : results_{&results}, joined_tables_{results} {}

  /// The columns `table` and `rows`.
  [[nodiscard]] Table list_tables() const;

  /// The columns of `name` without rows. It has no columns if the results lack that table.
  [[nodiscard]] Table read_schema(const std::string& name, std::span<const std::string> conditions = {}) const;
  /// Empty if `name` has rows; otherwise a sentence that states what would fill it.
  [[nodiscard]] std::string describe_empty_table(const std::string& name) const;

  /// Passes the matching rows to `visit` in order, in blocks of bounded size, and returns their count.
  std::size_t for_each_block(const std::string& name, std::span<const std::string> conditions,
                             const std::function<void(const Table&)>& visit) const;
  [[nodiscard]] Table read_table(const std::string& name, std::span<const std::string> conditions = {}) const;

 private:
  [[nodiscard]] std::vector<std::string> get_table_names() const;
  std::size_t for_each_patient_block(std::span<const std::string> conditions, const Table& schema,
                                     const std::function<void(const Table&)>& visit) const;

  const store::ResultsFile* results_;
  analysis::JoinedTables joined_tables_;
};

}  // namespace driversweep::sweep
