#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "driversweep/core/ids.hpp"

namespace driversweep {

/// A missing cell holds -1, NaN, an empty string or an empty gene list. Valid integers are non-negative.
inline constexpr std::int64_t missing_integer = -1;
inline constexpr double missing_real = std::numeric_limits<double>::quiet_NaN();

using Cell = std::variant<std::int64_t, double, std::string, Genes>;
using Row = std::vector<std::pair<std::string, Cell>>;

/// Converts `count` to the integer type of a Cell.
constexpr std::int64_t to_integer(std::size_t count) { return static_cast<std::int64_t>(count); }

/// The name of a column whose cells have type `T`.
template <class T>
struct ColumnKey {
  std::string_view name;

  constexpr operator std::string_view() const { return name; }
  operator std::string() const { return std::string{name}; }
};

struct Column {
  using Values =
      std::variant<std::vector<std::int64_t>, std::vector<double>, std::vector<std::string>, std::vector<Genes>>;

  std::string name;
  Values values;

  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] Cell at(std::size_t row_index) const;
  /// Copies the cells [first_row, first_row + count), which must be in range.
  [[nodiscard]] Column slice(std::size_t first_row, std::size_t count) const;
  /// Truncates the column to `row_count` cells, or pads it with missing cells.
  void resize(std::size_t row_count);

  void serialize(auto& archive) { archive(name, values); }
};

/// Named columns of equal length: the output of methods, scores and analyses. Columns are matched by name, and an
/// unspecified cell is missing.
class Table {
 public:
  Table() = default;
  /// Throws std::logic_error if `columns` differ in length.
  explicit Table(std::vector<Column> columns);

  [[nodiscard]] std::size_t get_row_count() const { return columns_.empty() ? 0 : columns_.front().size(); }
  [[nodiscard]] std::span<const Column> get_columns() const { return columns_; }
  /// Moves the columns out of the table.
  [[nodiscard]] std::vector<Column> take_columns() && { return std::move(columns_); }
  /// Returns null if there is no column `name`.
  [[nodiscard]] const Column* find(std::string_view name) const;
  [[nodiscard]] Row get_row(std::size_t row_index) const;

  /// These throw if there is no column `name` of that type. The spans are valid until the table is modified.
  [[nodiscard]] std::span<const std::int64_t> get_integers(std::string_view name) const;
  [[nodiscard]] std::span<const double> get_reals(std::string_view name) const;
  [[nodiscard]] std::span<const std::string> get_texts(std::string_view name) const;
  [[nodiscard]] std::span<const Genes> get_gene_lists(std::string_view name) const;

  template <class T>
  [[nodiscard]] std::span<const T> get_cells(ColumnKey<T> key) const {
    if constexpr (std::is_same_v<T, std::int64_t>)
      return get_integers(key);
    else if constexpr (std::is_same_v<T, double>)
      return get_reals(key);
    else if constexpr (std::is_same_v<T, std::string>)
      return get_texts(key);
    else
      return get_gene_lists(key);
  }

  void add_row(Row row);
  void append(const Table& other);
  /// Returns the rows at `row_indices`, in that order.
  [[nodiscard]] Table select_rows(std::span<const std::size_t> row_indices) const;

  void serialize(auto& archive) { archive(columns_); }

 private:
  template <class T>
  std::vector<T>& prepare_column(const std::string& name, std::size_t row_count);

  std::vector<Column> columns_;
};

using Tables = std::map<std::string, Table, std::less<>>;

}  // namespace driversweep
