#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "analysis/grids.hpp"
#include "analysis/significance/evidence.hpp"

namespace driversweep::analysis {

inline constexpr std::size_t max_displayed_group_count = 12;

/// The baseline point of one method on one cohort, and the lines that describe its modules or pairs.
struct SummaryPoint {
  const Study& study;
  const ObservedResults& observed;
  const Grid& grid;
  const Evidence& evidence;
  Table groups;     ///< Its rows of `modules` or `pairs`.
  Table ungrouped;  ///< Its row of `ungrouped`, if it has one.

  [[nodiscard]] std::string_view get_group_noun() const { return grid.has_modules() ? "module" : "pair"; }
  [[nodiscard]] bool is_degenerate() const;

  [[nodiscard]] std::string format_heading() const;
  [[nodiscard]] std::string format_method_details(const TableSource& results) const;
  [[nodiscard]] std::string format_degenerate_cut() const;
  /// Formats at most `max_count` groups, in ascending order of p: that of `stratified_permutation` if it ran.
  [[nodiscard]] std::string format_top_groups(std::size_t max_count, const Table& linked_genes) const;

 private:
  [[nodiscard]] double get_threshold() const;
  /// Such as "3 modules with 20 genes", or "25 genes, 20 of them in 3 modules".
  [[nodiscard]] std::string format_result_size() const;
  /// Appends the genes that it names to `displayed_genes`.
  [[nodiscard]] std::string format_members(std::size_t group, const Cohort& cohort, Genes& displayed_genes) const;
};

}  // namespace driversweep::analysis
