#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "core/table_source.hpp"
#include "report/points.hpp"

namespace driversweep::report {

/// The number of tests of each kind that an abridged point retains: those with the smallest p.
inline constexpr std::size_t abridged_test_count = 12;
/// An abridged survival curve has a step only where survival has dropped by at least this value.
inline constexpr double min_abridged_survival_drop = 0.05;

/// What the page shows of one point: its driver genes, its modules or pairs, their tests, and its notes.
struct PointDetail {
  Tables tables;
  bool is_abridged = false;  ///< True if `tables` omit some tests or curve steps.

  /// The genes of each module or pair.
  [[nodiscard]] std::span<const Genes> get_groups() const;
  /// The genes of the groups, then the selected genes in no group. A gene may occur more than once.
  [[nodiscard]] Genes list_selected_genes() const;
};

/// Reads the details of `points`. A point can have ten thousand tests, so all are read abridged, and only those that
/// fit in the page are read again unabridged.
class DetailReader {
 public:
  /// `results` must outlive this.
  DetailReader(const TableSource& results, std::span<const Point> points);

  /// The abridged detail of each of the points, in their order.
  [[nodiscard]] std::vector<PointDetail> read_abridged() const;
  /// Returns `detail`, the detail of the point at `rank`, with all its tests and curve steps.
  [[nodiscard]] PointDetail read_unabridged(std::size_t rank, PointDetail detail) const;

 private:
  struct RowRange {
    std::size_t first_row = 0;
    std::size_t row_count = 0;
  };
  /// The row ranges in one table, indexed by point rank.
  using RowRangesByRank = std::vector<std::vector<RowRange>>;

  [[nodiscard]] RowRangesByRank find_row_ranges(const std::string& table_name) const;
  [[nodiscard]] Table read_point_table(const std::string& table_name, std::size_t rank) const;

  const TableSource& results_;
  std::map<std::int64_t, std::size_t> rank_by_id_;
  std::map<std::string, RowRangesByRank> row_ranges_;  ///< Keyed by table name.
};

}  // namespace driversweep::report
