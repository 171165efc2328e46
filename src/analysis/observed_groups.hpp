#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/gene_union.hpp"
#include "core/table_source.hpp"

namespace driversweep::analysis {

/// The modules and pairs of each observed point. Their genes are kept in memory; other columns are read on demand.
class ObservedGroups {
 public:
  /// `results` must outlive this object.
  ObservedGroups(const TableSource& results, std::size_t point_count);

  [[nodiscard]] std::span<const Genes> get_groups(std::size_t point) const { return points_[point].genes; }
  /// The genes of its groups and its ungrouped genes, sorted.
  [[nodiscard]] Genes get_selected_genes(std::size_t point) const;
  /// Reads `column` for the groups of `point`; a table without columns if it has none. Ascending `point` order is
  /// fastest.
  [[nodiscard]] Table read_group_column(std::size_t point, const std::string& column) const;

 private:
  struct Point {
    std::string_view table;
    std::size_t first_row = 0;
    std::vector<Genes> genes;
    Genes ungrouped_genes{};
  };

  void read_genes(std::string_view table);

  const TableSource* results_;
  std::vector<Point> points_;
};

}  // namespace driversweep::analysis
