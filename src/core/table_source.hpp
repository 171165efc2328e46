#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "driversweep/core/table.hpp"

namespace driversweep {

/// A source of tables that may not fit in memory, such as a results file.
class TableSource {
 public:
  virtual ~TableSource() = default;

  [[nodiscard]] virtual std::vector<std::string> get_table_names() const = 0;
  /// Returns 0 if `table` does not exist.
  [[nodiscard]] virtual std::size_t get_row_count(std::string_view table) const = 0;
  /// Reads up to `count` rows starting at `first_row`. Unknown `columns` are ignored; an empty list selects all.
  [[nodiscard]] virtual Table read_rows(std::string_view table, std::size_t first_row, std::size_t count,
                                        std::span<const std::string> columns) const = 0;

  [[nodiscard]] Table read_table(std::string_view table, std::span<const std::string> columns = {}) const {
    return read_rows(table, 0, get_row_count(table), columns);
  }

  /// Calls `visit` on consecutive blocks of `table`, each with a bounded row count.
  void for_each_block(std::string_view table, std::span<const std::string> columns,
                      const std::function<void(const Table&)>& visit) const;
};

/// Tables that are held in memory.
class MemorySource final : public TableSource {
 public:
  explicit MemorySource(Tables tables) : tables_{std::move(tables)} {}

  [[nodiscard]] std::vector<std::string> get_table_names() const override;
  [[nodiscard]] std::size_t get_row_count(std::string_view table) const override;
  [[nodiscard]] Table read_rows(std::string_view table, std::size_t first_row, std::size_t count,
                                std::span<const std::string> columns) const override;

 private:
  Tables tables_;
};

}  // namespace driversweep
