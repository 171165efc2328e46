#include "analysis/joins/joined_tables.hpp"

#include <algorithm>
#include <array>
#include <ranges>
#include <tuple>

#include "driversweep/core/schema.hpp"

namespace driversweep::analysis {
namespace {

constexpr std::array<std::string_view, 5> joined_column_names{"p", "p_grid", "support", "null_model", "resampling"};

bool is_preferred_randomization(Randomization candidate, Randomization current) {
  const auto get_sort_key = [](Randomization randomization) {
    return std::tuple{randomization == Randomization::none, randomization != Randomization::stratified_permutation,
                      randomization != Randomization::fixed_margins, randomization};
  };
  return get_sort_key(candidate) < get_sort_key(current);
}

/// The `module` or `rank` of each row of `block`; missing_integer for a row that has neither.
std::vector<std::int64_t> get_group_numbers(const Table& block) {
  std::vector<std::int64_t> numbers(block.get_row_count(), missing_integer);
  for (const char* column : {"module", "rank"})
    if (block.find(column) != nullptr)
      for (auto [number, cell] : std::views::zip(numbers, block.get_integers(column))) number = std::max(number, cell);
  return numbers;
}

}  // namespace

const JoinedTables::CellIndex& JoinedTables::get_index() const {
  if (index_) return *index_;
  CellIndex index;
  const auto read_cells = [&](std::string_view table, const std::string& randomization_column,
                              Randomization JoinedCells::* randomization_member,
                              const std::vector<std::pair<std::string, double JoinedCells::*>>& value_columns) {
    std::vector<std::string> columns{"point", "module", "rank", randomization_column};
    columns.append_range(value_columns | std::views::keys);
    results_->for_each_block(table, columns, [&](const Table& block) {
      for (const auto [row, point, number, name] :
           std::views::zip(std::views::iota(0UZ), block.get_cells(schema::point), get_group_numbers(block),
                           block.get_texts(randomization_column))) {
        if (number == missing_integer) continue;
        JoinedCells& cells = index[{point, number}];
        const Randomization randomization = parse_randomization(name);
        if (!is_preferred_randomization(randomization, cells.*randomization_member)) continue;
        cells.*randomization_member = randomization;
        for (const auto& [column, member] : value_columns) cells.*member = block.get_reals(column)[row];
      }
    });
  };
  read_cells("significance", "null_model", &JoinedCells::null_model,
             {{"p", &JoinedCells::p}, {"p_grid", &JoinedCells::p_grid}});
  read_cells("support", "resampling", &JoinedCells::resampling, {{"support", &JoinedCells::support}});
  return index_.emplace(std::move(index));
}

Table JoinedTables::read_rows(std::string_view table, std::size_t first_row, std::size_t count,
                              std::span<const std::string> columns) const {
  Table stored_rows = results_->read_rows(table, first_row, count, columns);
  const auto is_requested = [&](std::string_view name) {
    return columns.empty() || std::ranges::contains(columns, name);
  };
  if ((table != "modules" && table != "pairs") || std::ranges::none_of(joined_column_names, is_requested) ||
      get_row_count("significance") + get_row_count("support") == 0)
    return stored_rows;
  const Table keys = results_->read_rows(table, first_row, count,
                                         std::array<std::string, 2>{"point", table == "pairs" ? "rank" : "module"});
  if (keys.get_columns().empty()) return stored_rows;

  const CellIndex& index = get_index();
  std::vector<JoinedCells> rows;
  for (const auto [point, number] : std::views::zip(keys.get_cells(schema::point), get_group_numbers(keys))) {
    const auto entry = index.find({point, number});
    rows.push_back(entry == index.end() ? JoinedCells{} : entry->second);
  }
  std::vector<Column> joined_columns = std::move(stored_rows).take_columns();
  const auto add_column = [&](const char* name, auto get_cell) {
    if (is_requested(name))
      joined_columns.push_back({name, rows | std::views::transform(get_cell) | std::ranges::to<std::vector>()});
  };
  const auto format_name = [](Randomization randomization) {
    return std::string{randomization == Randomization::none ? "" : get_name(randomization)};
  };
  add_column("p", &JoinedCells::p);
  add_column("p_grid", &JoinedCells::p_grid);
  add_column("support", &JoinedCells::support);
  add_column("null_model", [&](const JoinedCells& cells) { return format_name(cells.null_model); });
  add_column("resampling", [&](const JoinedCells& cells) { return format_name(cells.resampling); });
  return Table{std::move(joined_columns)};
}

}  // namespace driversweep::analysis
