#include "report/sweep_tables.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <map>

namespace driversweep::report {
namespace {

struct SweepTable {
  std::string_view pack_name;
  std::string name;
  /// An integer column that counts from 1 within each partition of the table. Truncation retains the rows with small
  /// values, so that every partition remains; if empty, it retains the first rows.
  std::string counter_column{};
};

const std::array<SweepTable, 7> sweep_tables{{{"roc", "roc"},
                                              {"roc", "auroc"},
                                              {"consensus", "genes", "consensus_rank"},
                                              {"consensus", "consensus_modules", "module"},
                                              {"network consensus", "network_consensus", "module"},
                                              {"training", "losses", "start"},
                                              {"training", "matrix_weights", "start"}}};

/// Returns the largest counter value whose cumulative row count is at most `max_row_count`, or 1 if there is none.
std::int64_t find_max_retained_counter(const TableSource& results, const SweepTable& table, std::size_t max_row_count) {
  std::map<std::int64_t, std::size_t> counts;
  results.for_each_block(table.name, std::array{table.counter_column}, [&](const Table& block) {
    for (const std::int64_t value : block.get_integers(table.counter_column))
      if (value != missing_integer) ++counts[value];
  });
  std::int64_t max_counter = 1;
  std::size_t row_count = 0;
  for (const auto& [value, count] : counts) {
    row_count += count;
    if (row_count <= max_row_count) max_counter = value;
  }
  return max_counter;
}

Table read_truncated_table(const TableSource& results, const SweepTable& table, std::size_t max_row_count,
                           PageData& page_data) {
  const std::size_t row_count = results.get_row_count(table.name);
  if (row_count <= max_row_count) return results.read_table(table.name);
  const std::string message_prefix =
      std::format("Of the {} rows of the table {}, the page has ", row_count, table.name);
  if (table.counter_column.empty()) {
    page_data.add_limit_note(message_prefix + std::format("the first {}.", max_row_count), true);
    return results.read_rows(table.name, 0, max_row_count, {});
  }

  const std::int64_t max_counter = find_max_retained_counter(results, table, max_row_count);
  Table retained_table;
  results.for_each_block(table.name, {}, [&](const Table& block) {
    const auto values = block.get_integers(table.counter_column);
    std::vector<std::size_t> selected_rows;
    for (std::size_t row = 0;
         row < values.size() && retained_table.get_row_count() + selected_rows.size() < max_row_count; ++row)
      if (values[row] != missing_integer && values[row] <= max_counter) selected_rows.push_back(row);
    retained_table.append(block.select_rows(selected_rows));
  });
  page_data.add_limit_note(message_prefix + std::format("{}, with {} up to {}.", retained_table.get_row_count(),
                                                        table.counter_column, max_counter),
                           false);
  return retained_table;
}

}  // namespace

void pack_sweep_tables(const TableSource& results, std::size_t max_row_count, PageData& page_data) {
  std::map<std::string, Tables> packs;
  for (const SweepTable& table : sweep_tables)
    if (results.get_row_count(table.name) > 0)
      packs[std::string{table.pack_name}][table.name] = read_truncated_table(results, table, max_row_count, page_data);
  for (const auto& [name, tables] : packs)
    if (!page_data.add_pack(name, tables, PageData::fine_digit_count))
      page_data.add_limit_note(std::format("The page size limit excludes the {} tables.", name), true);
}

}  // namespace driversweep::report
