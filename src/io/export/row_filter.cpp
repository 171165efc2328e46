#include "io/export/row_filter.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

#include "driversweep/core/error.hpp"
#include "io/text/suggestion.hpp"
#include "io/text/text.hpp"

namespace driversweep::io {
namespace {

[[noreturn]] void reject_condition(const std::string& condition, const std::string& message) {
  throw InputError{"--where " + condition, 0, message};
}

const Column& get_condition_column(const std::string& condition, const Table& schema) {
  const std::size_t equals_position = condition.find('=');
  if (equals_position == std::string::npos)
    reject_condition(condition, "there is no value; write COLUMN=VALUE, such as k_total=100");
  const std::string name = condition.substr(0, equals_position);
  if (const Column* column = schema.find(name)) return *column;
  std::vector<std::string> column_names;
  for (const Column& column : schema.get_columns()) column_names.push_back(column.name);
  reject_condition(condition, "the table has no column " + name + "; " + format_suggestion(name, column_names));
}

/// Integers and reals are both stored as double, with NaN for an empty cell.
Cell parse_condition_value(const std::string& condition, const Column& column, const GeneNames& genes) {
  std::string text = condition.substr(column.name.size() + 1);
  if (std::holds_alternative<std::vector<std::string>>(column.values)) return text;
  if (std::holds_alternative<std::vector<Genes>>(column.values)) {
    if (text.empty()) return Genes{};
    if (const std::optional<GeneId> gene = genes.find(to_upper_case(text))) return Genes{*gene};
    reject_condition(condition, "no input of these results names that gene; give one gene's symbol");
  }
  double number = missing_real;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, number).ptr != end)
    reject_condition(condition, column.name + " holds numbers; give one, and repeat --where for several");
  return number;
}

bool matches_cell(double value, const Cell& expected) {
  return std::isnan(value) ? std::isnan(std::get<double>(expected)) : value == std::get<double>(expected);
}

bool matches_cell(std::int64_t value, const Cell& expected) {
  return matches_cell(value == missing_integer ? missing_real : static_cast<double>(value), expected);
}

bool matches_cell(const std::string& value, const Cell& expected) { return value == std::get<std::string>(expected); }

bool matches_cell(const Genes& value, const Cell& expected) {
  const auto& gene = std::get<Genes>(expected);
  return gene.empty() ? value.empty() : std::ranges::binary_search(value, gene.front());
}

}  // namespace

RowFilter::RowFilter(std::span<const std::string> conditions, const Table& schema, const GeneNames& genes) {
  for (const std::string& condition : conditions) {
    const Column& column = get_condition_column(condition, schema);
    const auto column_index = static_cast<std::size_t>(std::ranges::find(columns_, column.name) - columns_.begin());
    if (column_index == columns_.size()) {
      columns_.push_back(column.name);
      accepted_values_.emplace_back();
    }
    accepted_values_[column_index].push_back(parse_condition_value(condition, column, genes));
  }
}

std::vector<std::size_t> RowFilter::find_matching_rows(const Table& block) const {
  std::vector<std::size_t> rows(block.get_row_count());
  std::iota(rows.begin(), rows.end(), 0);
  for (std::size_t column_index = 0; column_index < columns_.size(); ++column_index) {
    const auto retain_matching_rows = [&](const auto& values) {
      std::erase_if(rows, [&](std::size_t row) {
        return std::ranges::none_of(accepted_values_[column_index],
                                    [&](const Cell& expected) { return matches_cell(values[row], expected); });
      });
    };
    std::visit(retain_matching_rows, block.find(columns_[column_index])->values);
  }
  return rows;
}

std::size_t RowFilter::for_each_block(const TableSource& source, std::string_view table,
                                      const std::function<void(const Table&)>& visitor) const {
  if (columns_.empty()) {
    source.for_each_block(table, {}, visitor);
    return source.get_row_count(table);
  }
  // The remaining columns are read only for blocks with a matching row.
  std::size_t first_row = 0;
  std::size_t match_count = 0;
  source.for_each_block(table, columns_, [&](const Table& block) {
    const std::vector<std::size_t> rows = find_matching_rows(block);
    if (!rows.empty()) visitor(source.read_rows(table, first_row, rows.back() + 1, {}).select_rows(rows));
    first_row += block.get_row_count();
    match_count += rows.size();
  });
  return match_count;
}

}  // namespace driversweep::io
