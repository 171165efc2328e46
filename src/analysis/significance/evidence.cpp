#include "analysis/significance/evidence.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "analysis/observed.hpp"
#include "core/permutation_p.hpp"
#include "driversweep/core/schema.hpp"

namespace driversweep::analysis {

namespace {

void set_group_value(std::vector<double>& values, double group_number, double value) {
  values.resize(std::max(values.size(), static_cast<std::size_t>(group_number)), missing_real);
  values[static_cast<std::size_t>(group_number) - 1] = value;
}

/// Calls `visit` for each row of `table` with its point and its module or rank, which is NaN for a point-level row.
void for_each_row(const TableSource& results, std::string_view table, std::vector<std::string> columns, auto visit) {
  columns.insert(columns.end(), {"point", "module", "rank"});
  results.for_each_block(table, columns, [&](const Table& block) {
    const std::vector<double> module = get_numeric_column(block, "module");
    const std::vector<double> rank = get_numeric_column(block, "rank");
    const auto point = block.get_cells(schema::point);
    for (std::size_t row = 0; row < block.get_row_count(); ++row)
      visit(block, row, static_cast<std::size_t>(point[row]), std::fmax(module[row], rank[row]));
  });
}

}  // namespace

std::map<const Grid*, Evidence> read_evidence(const TableSource& results, const ObservedResults& observed) {
  std::map<const Grid*, Evidence> evidence;
  for_each_row(
      results, "significance", {"null_model", "statistic", "replicates", "p", "p_grid", "null_sd", "degenerate"},
      [&](const Table& block, std::size_t row, std::size_t point, double group_number) {
        const Grid* grid = observed.get_grid(point);
        TestResult& test_result = evidence[grid].test_results[parse_randomization(block.get_texts("null_model")[row])];
        const double p = block.get_reals("p")[row];
        const double p_grid = block.get_reals("p_grid")[row];
        const bool is_degenerate = block.find("degenerate") != nullptr && block.get_integers("degenerate")[row] == 1;
        if (!std::isnan(group_number) && p_grid <= significance_level && !is_degenerate)
          test_result.significant_points.insert(point);
        if (point != grid->get_baseline_point()) return;
        test_result.replicate_count = static_cast<std::size_t>(block.get_integers("replicates")[row]);
        if (std::isnan(group_number)) {
          // Omit a statistic that the null model preserves.
          if (p == 1 && block.get_reals("null_sd")[row] == 0) return;
          test_result.point_test_descriptions.push_back(
              std::format("{} p = {:.3g}", block.get_texts("statistic")[row], p));
          return;
        }
        set_group_value(test_result.p, group_number, p);
        set_group_value(test_result.p_grid, group_number, p_grid);
      });
  for_each_row(results, "support", {"resampling", "support"},
               [&](const Table& block, std::size_t row, std::size_t point, double group_number) {
                 if (const Grid* grid = observed.get_grid(point); point == grid->get_baseline_point())
                   set_group_value(evidence[grid].support[parse_randomization(block.get_texts("resampling")[row])],
                                   group_number, block.get_reals("support")[row]);
               });
  return evidence;
}

}  // namespace driversweep::analysis
