#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/table_source.hpp"
#include "driversweep/core/dataset.hpp"

namespace driversweep::analysis {

/// A view of results in which `modules` and `pairs` end with the columns `p`, `p_grid`, `support`, `null_model` and
/// `resampling`, if the results have a table `significance` or `support`. Of several randomizations, a row shows
/// `stratified_permutation`, else `fixed_margins`, else the first in the order of Randomization.
class JoinedTables final : public TableSource {
 public:
  /// `results` must outlive this object.
  explicit JoinedTables(const TableSource& results) : results_{&results} {}

  [[nodiscard]] std::vector<std::string> get_table_names() const override { return results_->get_table_names(); }
  [[nodiscard]] std::size_t get_row_count(std::string_view table) const override {
    return results_->get_row_count(table);
  }
  [[nodiscard]] Table read_rows(std::string_view table, std::size_t first_row, std::size_t count,
                                std::span<const std::string> columns) const override;

 private:
  struct JoinedCells {
    double p = missing_real;
    double p_grid = missing_real;
    double support = missing_real;
    Randomization null_model = Randomization::none;
    Randomization resampling = Randomization::none;
  };
  /// Keyed by point, and by module or rank.
  using CellIndex = std::map<std::pair<std::int64_t, std::int64_t>, JoinedCells>;

  [[nodiscard]] const CellIndex& get_index() const;

  const TableSource* results_;
  mutable std::optional<CellIndex> index_;
};

}  // namespace driversweep::analysis
