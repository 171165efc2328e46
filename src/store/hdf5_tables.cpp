#include "store/hdf5_tables.hpp"

#include <algorithm>
#include <stdexcept>

#include "store/layout.hpp"

namespace driversweep::store {
namespace {

template <class Number>
std::vector<Number> read_numbers(DatasetReader& dataset, std::size_t first_row, std::size_t count) {
  std::vector<Number> numbers(count);
  dataset.read(first_row, count, numbers.data());
  return numbers;
}

std::vector<std::string> read_texts(DatasetReader& dataset, std::size_t first_row, std::size_t count) {
  const std::size_t width = dataset.get_cell_width();
  std::string bytes(count * width, '\0');
  dataset.read(first_row, count, bytes.data());
  std::vector<std::string> texts;
  texts.reserve(count);
  for (std::size_t row = 0; row < count; ++row) {
    const std::string_view padded = std::string_view{bytes}.substr(row * width, width);
    texts.emplace_back(padded.substr(0, padded.find('\0')));
  }
  return texts;
}

}  // namespace

std::vector<std::string> Hdf5Tables::get_table_names() const {
  std::vector<std::string> names = list_member_names(Hdf5Id{H5Gopen2(file_, "/", H5P_DEFAULT)}.get());
  for (const std::string_view metadata_group : layout::metadata_groups) std::erase(names, metadata_group);
  return names;
}

std::vector<std::string> Hdf5Tables::list_group_tables(const std::string& group) const {
  if (!has_member(file_, group)) return {};
  std::vector<std::string> paths = list_member_names(Hdf5Id{H5Gopen2(file_, group.c_str(), H5P_DEFAULT)}.get());
  for (std::string& path : paths) path.insert(0, group + "/");
  return paths;
}

Hdf5Tables::OpenTable& Hdf5Tables::open_table(std::string_view path) const {
  if (const auto iterator = tables_.find(path); iterator != tables_.end()) return iterator->second;
  const std::string name{path};
  OpenTable table;
  if (has_member(file_, name)) {
    table.group = Hdf5Id{H5Gopen2(file_, name.c_str(), H5P_DEFAULT)};
    for (std::string& column : list_member_names(table.group.get())) table.columns.push_back({std::move(column)});
  }
  if (!table.columns.empty())
    table.row_count =
        get_cell_count(Hdf5Id{H5Dopen2(table.group.get(), table.columns.front().name.c_str(), H5P_DEFAULT)}.get());
  return tables_.emplace(name, std::move(table)).first->second;
}

void Hdf5Tables::open_column(const OpenTable& table, OpenColumn& column) const {
  if (column.cell_reader) return;
  Hdf5Id dataset{H5Dopen2(table.group.get(), column.name.c_str(), H5P_DEFAULT)};
  Hdf5Id type{H5Dget_type(dataset.get())};
  column.type_class = H5Tget_class(type.get());
  if (has_attribute(dataset.get(), layout::indices_attribute)) {
    const std::string indices_path = read_text_attribute(dataset.get(), layout::indices_attribute);
    column.index_reader.emplace(Hdf5Id{H5Dopen2(file_, indices_path.c_str(), H5P_DEFAULT)},
                                Hdf5Id{H5Tcopy(H5T_NATIVE_UINT32)});
    column.type_class = H5T_INTEGER;
  }
  if (column.type_class != H5T_STRING)
    type = Hdf5Id{H5Tcopy(column.type_class == H5T_FLOAT ? H5T_NATIVE_DOUBLE : H5T_NATIVE_INT64)};
  else if (H5Tis_variable_str(type.get()) != 0)
    throw std::runtime_error{"a column's text has no fixed width"};
  column.cell_reader.emplace(std::move(dataset), std::move(type));
}

std::vector<std::string> Hdf5Tables::get_column_names(std::string_view table) const {
  std::vector<std::string> names;
  for (const OpenColumn& column : open_table(table).columns) names.push_back(column.name);
  return names;
}

std::size_t Hdf5Tables::get_row_count(std::string_view table) const { return open_table(table).row_count; }

std::vector<Genes> Hdf5Tables::read_gene_lists(DatasetReader& offset_reader, DatasetReader& index_reader,
                                               std::size_t first_row, std::size_t count) const {
  // A list ends at the next list's offset; the last ends at `index_reader.size()`.
  const bool includes_last_row = first_row + count == offset_reader.size();
  auto offsets = read_numbers<std::uint64_t>(offset_reader, first_row, count + (includes_last_row ? 0 : 1));
  if (includes_last_row) offsets.push_back(index_reader.size());
  const auto make_corruption_error = [] {
    return std::runtime_error{"the gene lists of the results file are damaged"};
  };
  if (!std::ranges::is_sorted(offsets) || offsets.back() > index_reader.size()) throw make_corruption_error();
  const auto genes = read_numbers<GeneId>(index_reader, offsets.front(), offsets.back() - offsets.front());
  if (!genes.empty() && to_index(std::ranges::max(genes)) >= get_row_count(layout::names))
    throw make_corruption_error();
  std::vector<Genes> lists;
  lists.reserve(count);
  for (std::size_t row = 0; row < count; ++row) {
    const auto list = std::span{genes}.subspan(offsets[row] - offsets.front(), offsets[row + 1] - offsets[row]);
    lists.emplace_back(list.begin(), list.end());
  }
  return lists;
}

Column::Values Hdf5Tables::read_values(OpenColumn& column, std::size_t first_row, std::size_t count) const {
  DatasetReader& cell_reader = column.cell_reader.value();
  if (column.index_reader) return read_gene_lists(cell_reader, *column.index_reader, first_row, count);
  if (column.type_class == H5T_STRING) return read_texts(cell_reader, first_row, count);
  if (column.type_class == H5T_FLOAT) return read_numbers<double>(cell_reader, first_row, count);
  return read_numbers<std::int64_t>(cell_reader, first_row, count);
}

Table Hdf5Tables::read_rows(std::string_view table, std::size_t first_row, std::size_t count,
                            std::span<const std::string> columns) const {
  OpenTable& table_state = open_table(table);
  first_row = std::min(first_row, table_state.row_count);
  count = std::min(count, table_state.row_count - first_row);
  std::vector<Column> selected_columns;
  for (OpenColumn& column : table_state.columns) {
    if (!columns.empty() && std::ranges::find(columns, column.name) == columns.end()) continue;
    open_column(table_state, column);
    selected_columns.push_back({column.name, read_values(column, first_row, count)});
  }
  return Table{std::move(selected_columns)};
}

}  // namespace driversweep::store
