#include "store/table_writer.hpp"

#include <algorithm>
#include <stdexcept>

#include "store/layout.hpp"

namespace driversweep::store {

void TableWriter::OpenColumn::append(const Column& column) {
  if (column.values.index() != prototype.values.index())
    throw std::logic_error{"column " + column.name + " was given cells of two types"};
  std::visit(
      [this]<class T>(const std::vector<T>& values) {
        if constexpr (std::is_same_v<T, std::string>) {
          for (const std::string& text : values) cell_writer.append_text(text);
        } else if constexpr (std::is_same_v<T, Genes>) {
          for (const Genes& genes : values) {
            const std::int64_t offset = to_integer(index_writer->size());
            cell_writer.append(std::span{&offset, 1});
            index_writer->append(std::span{genes});
          }
        } else {
          cell_writer.append(std::span{values});
        }
        row_count += values.size();
      },
      column.values);
}

void TableWriter::OpenColumn::pad_rows(std::size_t target_row_count) {
  while (row_count < target_row_count) {
    prototype.resize(std::min(target_row_count - row_count, DatasetWriter::chunk_cell_count));
    append(prototype);
  }
}

TableWriter::OpenColumn& TableWriter::open_column(OpenTable& table, const Column& column,
                                                  std::size_t index_hint) const {
  if (index_hint < table.columns.size() && table.columns[index_hint].prototype.name == column.name)
    return table.columns[index_hint];
  for (OpenColumn& column_state : table.columns)
    if (column_state.prototype.name == column.name) return column_state;
  return std::visit(
      [&]<class T>(const std::vector<T>&) -> OpenColumn& {
        const hid_t number_type = std::is_same_v<T, double> ? H5T_NATIVE_DOUBLE : H5T_NATIVE_INT64;
        OpenColumn column_state{
            {column.name, std::vector<T>{}},
            std::is_same_v<T, std::string> ? DatasetWriter{file_} : DatasetWriter{file_, number_type},
            std::nullopt};
        if constexpr (std::is_same_v<T, Genes>) column_state.index_writer.emplace(file_, H5T_NATIVE_UINT32);
        return table.columns.emplace_back(std::move(column_state));
      },
      column.values);
}

void TableWriter::append(const std::string& path, const Table& leading_table, const Table& trailing_table) {
  OpenTable& table = tables_[path];
  std::size_t index_hint = 0;
  for (const Table* source_table : {&leading_table, &trailing_table})
    for (const Column& column : source_table->get_columns()) {
      OpenColumn& column_state = open_column(table, column, index_hint);
      index_hint = static_cast<std::size_t>(&column_state - table.columns.data()) + 1;
      if (column_state.row_count > table.row_count) continue;
      column_state.pad_rows(table.row_count);
      column_state.append(column);
    }
  table.row_count += std::max(leading_table.get_row_count(), trailing_table.get_row_count());
}

std::size_t TableWriter::get_row_count(const std::string& path) const {
  const auto iterator = tables_.find(path);
  return iterator == tables_.end() ? 0 : iterator->second.row_count;
}

void TableWriter::finish_table(const std::string& path, OpenTable& table) const {
  const Hdf5Id creation_properties{H5Pcreate(H5P_GROUP_CREATE)};
  check_hdf5(H5Pset_link_creation_order(creation_properties.get(), H5P_CRT_ORDER_TRACKED));
  // Compact link storage, in the group's object header, is the fastest to write and list.
  constexpr unsigned max_compact_links = 256;
  check_hdf5(H5Pset_link_phase_change(creation_properties.get(), max_compact_links, max_compact_links));
  Hdf5Id group{H5Gcreate2(file_, path.c_str(), make_link_properties().get(), creation_properties.get(), H5P_DEFAULT)};
  for (OpenColumn& column : table.columns) {
    column.pad_rows(table.row_count);
    Hdf5Id dataset = column.cell_writer.finish(group.get(), column.prototype.name);
    if (column.index_writer) {
      const std::string indices_path = "/gene_lists/" + path + "/" + column.prototype.name;
      column.index_writer->finish(file_, indices_path).close();
      write_attribute(dataset.get(), layout::indices_attribute, indices_path);
    }
    dataset.close();
  }
  group.close();
}

void TableWriter::finish() {
  for (auto& [path, table] : tables_)
    if (!table.columns.empty()) finish_table(path, table);
  tables_.clear();
}

}  // namespace driversweep::store
