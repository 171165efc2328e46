#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/table_source.hpp"
#include "store/dataset_reader.hpp"

namespace driversweep::store {

/// Reads tables written by TableWriter. A table is identified by its path and need not be a root-level table.
class Hdf5Tables final : public TableSource {
 public:
  /// `file` must stay open for the lifetime of this object.
  explicit Hdf5Tables(hid_t file) : file_{file} {}

  [[nodiscard]] std::vector<std::string> get_table_names() const override;
  /// The paths of the tables in `group`; empty if the group does not exist.
  [[nodiscard]] std::vector<std::string> list_group_tables(const std::string& group) const;
  [[nodiscard]] std::vector<std::string> get_column_names(std::string_view table) const;
  [[nodiscard]] std::size_t get_row_count(std::string_view table) const override;
  [[nodiscard]] Table read_rows(std::string_view table, std::size_t first_row, std::size_t count,
                                std::span<const std::string> columns) const override;

 private:
  struct OpenColumn {
    std::string name;
    std::optional<DatasetReader> cell_reader{};  ///< Opened lazily, which also sets the following members.
    H5T_class_t type_class = H5T_NO_CLASS;
    std::optional<DatasetReader> index_reader{};  ///< Only for gene lists.
  };

  struct OpenTable {
    Hdf5Id group;
    std::vector<OpenColumn> columns;
    std::size_t row_count = 0;
  };

  OpenTable& open_table(std::string_view path) const;
  void open_column(const OpenTable& table, OpenColumn& column) const;
  [[nodiscard]] Column::Values read_values(OpenColumn& column, std::size_t first_row, std::size_t count) const;
  [[nodiscard]] std::vector<Genes> read_gene_lists(DatasetReader& offset_reader, DatasetReader& index_reader,
                                                   std::size_t first_row, std::size_t count) const;

  hid_t file_;
  mutable std::map<std::string, OpenTable, std::less<>> tables_;
};

}  // namespace driversweep::store
