#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "driversweep/core/table.hpp"

namespace driversweep::analysis {

/// `numerator` / `denominator`, or 0 if `denominator` is 0.
constexpr double compute_fraction(std::size_t numerator, std::size_t denominator) {
  return denominator == 0 ? 0 : static_cast<double>(numerator) / static_cast<double>(denominator);
}

/// The output of the scores for one point. A group is a module or a pair's genes. Most groups recur at several points
/// of a task, so each score is computed once per distinct group.
struct PointScores {
  std::span<const std::uint32_t> groups;  ///< The point's groups in order, as indices of distinct groups.
  std::string number_column_name;         ///< `module` or `rank`.
  Row cells{};                            ///< The row of `points`.
  std::vector<Column> group_columns{};    ///< The columns of `modules` or `pairs`.
  Tables tables{};

  /// Adds a column with `get_cell(distinct group)` for each of the point's groups.
  void add_group_column(std::string name, const auto& get_cell) {
    std::vector<std::decay_t<decltype(get_cell(0U))>> values;
    values.reserve(groups.size());
    for (const std::uint32_t group : groups) values.push_back(get_cell(group));
    group_columns.push_back({std::move(name), std::move(values)});
  }
};

/// The rows of a table of tests, which is built column by column.
template <class Test>
class TestRows {
 public:
  /// `get_group_tests(distinct group)` returns a range of tests that outlive this object.
  TestRows(const PointScores& point, const auto& get_group_tests) {
    for (std::size_t index = 0; index < point.groups.size(); ++index) {
      for (const Test& test : get_group_tests(point.groups[index])) tests_.push_back(&test);
      group_numbers_.resize(tests_.size(), to_integer(index + 1));
    }
    columns_.push_back({point.number_column_name, group_numbers_});
  }

  [[nodiscard]] std::span<const Test* const> get_tests() const { return tests_; }
  [[nodiscard]] std::int64_t get_group_number(std::size_t row) const { return group_numbers_[row]; }

  /// One value for each row; `field` is a member of Test or a function of one.
  [[nodiscard]] auto get_values(const auto& field) const {
    std::vector<std::decay_t<std::invoke_result_t<decltype(field), const Test&>>> cells;
    cells.reserve(tests_.size());
    for (const Test* test : tests_) cells.push_back(std::invoke(field, *test));
    return cells;
  }

  void add_column(std::string name, const auto& field) { add_values(std::move(name), get_values(field)); }
  void add_values(std::string name, Column::Values cells) { columns_.push_back({std::move(name), std::move(cells)}); }

  [[nodiscard]] Table to_table() && { return Table{std::move(columns_)}; }

 private:
  std::vector<const Test*> tests_;
  std::vector<std::int64_t> group_numbers_;
  std::vector<Column> columns_;
};

}  // namespace driversweep::analysis
