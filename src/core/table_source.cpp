#include "core/table_source.hpp"

#include <algorithm>

namespace driversweep {

void TableSource::for_each_block(std::string_view table, std::span<const std::string> columns,
                                 const std::function<void(const Table&)>& visit) const {
  constexpr std::size_t rows_per_block = 8192;
  const std::size_t row_count = get_row_count(table);
  for (std::size_t first_row = 0; first_row < row_count; first_row += rows_per_block)
    visit(read_rows(table, first_row, rows_per_block, columns));
}

std::vector<std::string> MemorySource::get_table_names() const {
  std::vector<std::string> names;
  for (const auto& [name, table] : tables_) names.push_back(name);
  return names;
}

std::size_t MemorySource::get_row_count(std::string_view table) const {
  const auto iterator = tables_.find(table);
  return iterator == tables_.end() ? 0 : iterator->second.get_row_count();
}

Table MemorySource::read_rows(std::string_view table, std::size_t first_row, std::size_t count,
                              std::span<const std::string> columns) const {
  if (first_row >= get_row_count(table)) return {};
  count = std::min(count, get_row_count(table) - first_row);
  std::vector<Column> selected;
  for (const Column& column : tables_.find(table)->second.get_columns())
    if (columns.empty() || std::ranges::find(columns, column.name) != columns.end())
      selected.push_back(column.slice(first_row, count));
  return Table{std::move(selected)};
}

}  // namespace driversweep
