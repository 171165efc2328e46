#include "driversweep/core/table.hpp"

#include <algorithm>
#include <stdexcept>

namespace driversweep {
namespace {

template <class T>
void resize_with_missing(std::vector<T>& values, std::size_t row_count) {
  if constexpr (std::is_same_v<T, std::int64_t>)
    values.resize(row_count, missing_integer);
  else if constexpr (std::is_same_v<T, double>)
    values.resize(row_count, missing_real);
  else
    values.resize(row_count);
}

template <class T>
std::span<const T> get_typed_column(const Table& table, std::string_view name) {
  const Column* column = table.find(name);
  const auto* values = column == nullptr ? nullptr : std::get_if<std::vector<T>>(&column->values);
  if (values == nullptr)
    throw std::runtime_error{"the table has no column of the requested type named " + std::string{name}};
  return *values;
}

}  // namespace

std::size_t Column::size() const {
  return std::visit([](const auto& cells) { return cells.size(); }, values);
}

Cell Column::at(std::size_t row_index) const {
  return std::visit([row_index](const auto& cells) { return Cell{cells.at(row_index)}; }, values);
}

Column Column::slice(std::size_t first_row, std::size_t count) const {
  return std::visit(
      [&]<class T>(const std::vector<T>& cells) {
        const auto range = std::span{cells}.subspan(first_row, count);
        return Column{name, std::vector<T>(range.begin(), range.end())};
      },
      values);
}

void Column::resize(std::size_t row_count) {
  std::visit([row_count](auto& cells) { resize_with_missing(cells, row_count); }, values);
}

Table::Table(std::vector<Column> columns) : columns_{std::move(columns)} {
  for (const Column& column : columns_)
    if (column.size() != get_row_count())
      throw std::logic_error{"column " + column.name + " differs in length from its table"};
}

const Column* Table::find(std::string_view name) const {
  const auto iterator = std::ranges::find(columns_, name, &Column::name);
  return iterator == columns_.end() ? nullptr : &*iterator;
}

Row Table::get_row(std::size_t row_index) const {
  Row cells;
  cells.reserve(columns_.size());
  for (const Column& column : columns_) cells.emplace_back(column.name, column.at(row_index));
  return cells;
}

std::span<const std::int64_t> Table::get_integers(std::string_view name) const {
  return get_typed_column<std::int64_t>(*this, name);
}
std::span<const double> Table::get_reals(std::string_view name) const { return get_typed_column<double>(*this, name); }
std::span<const std::string> Table::get_texts(std::string_view name) const {
  return get_typed_column<std::string>(*this, name);
}
std::span<const Genes> Table::get_gene_lists(std::string_view name) const {
  return get_typed_column<Genes>(*this, name);
}

/// Returns the column `name`, created if absent, resized to `row_count` cells.
template <class T>
std::vector<T>& Table::prepare_column(const std::string& name, std::size_t row_count) {
  auto iterator = std::ranges::find(columns_, name, &Column::name);
  if (iterator == columns_.end()) iterator = columns_.insert(iterator, Column{name, std::vector<T>{}});
  auto* values = std::get_if<std::vector<T>>(&iterator->values);
  if (values == nullptr) throw std::logic_error{"column " + name + " was given cells of two types"};
  resize_with_missing(*values, row_count);
  return *values;
}

void Table::add_row(Row row) {
  const std::size_t old_row_count = get_row_count();
  for (auto& entry : row)
    std::visit([&]<class T>(T& cell) { prepare_column<T>(entry.first, old_row_count).push_back(std::move(cell)); },
               entry.second);
  for (Column& column : columns_) column.resize(old_row_count + 1);
}

void Table::append(const Table& other) {
  const std::size_t old_row_count = get_row_count();
  for (const Column& column : other.columns_)
    std::visit(
        [&]<class T>(const std::vector<T>& cells) {
          std::vector<T>& values = prepare_column<T>(column.name, old_row_count);
          values.insert(values.end(), cells.begin(), cells.end());
        },
        column.values);
  for (Column& column : columns_) column.resize(old_row_count + other.get_row_count());
}

Table Table::select_rows(std::span<const std::size_t> row_indices) const {
  Table result;
  for (const Column& column : columns_)
    std::visit(
        [&]<class T>(const std::vector<T>& cells) {
          std::vector<T> selected;
          selected.reserve(row_indices.size());
          for (const std::size_t row_index : row_indices) selected.push_back(cells.at(row_index));
          result.columns_.push_back({column.name, std::move(selected)});
        },
        column.values);
  return result;
}

}  // namespace driversweep
