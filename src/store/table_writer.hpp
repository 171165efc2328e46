#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "driversweep/core/table.hpp"
#include "store/dataset_writer.hpp"

namespace driversweep::store {

/// Writes tables of any length to an HDF5 file incrementally. As in Table, columns are matched by name and omitted
/// cells are missing values.
class TableWriter {
 public:
  explicit TableWriter(hid_t file) : file_{file} {}

  /// Appends rows to the group at `path`: the columns of `leading_table`, then the other columns of `trailing_table`.
  /// If both have columns, their row counts must be equal.
  void append(const std::string& path, const Table& leading_table, const Table& trailing_table = {});
  [[nodiscard]] std::size_t get_row_count(const std::string& path) const;

  /// Finalizes all open tables, which are readable only afterwards.
  void finish();

 private:
  struct OpenColumn {
    Column prototype;  ///< The column's name and type.
    DatasetWriter cell_writer;
    std::optional<DatasetWriter>
        index_writer;  ///< For gene lists: the gene ids that the offsets in `cell_writer` refer to.
    std::size_t row_count = 0;

    void append(const Column& column);
    void pad_rows(std::size_t target_row_count);
  };

  struct OpenTable {
    std::vector<OpenColumn> columns;
    std::size_t row_count = 0;
  };

  OpenColumn& open_column(OpenTable& table, const Column& column, std::size_t index_hint) const;
  void finish_table(const std::string& path, OpenTable& table) const;

  hid_t file_;
  std::map<std::string, OpenTable> tables_;
};

}  // namespace driversweep::store
