#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "report/report.hpp"

namespace driversweep::report {

/// A point of the observed data.
struct Point {
  std::size_t id = 0;  ///< Row index in `points`.
  const Method* method = nullptr;
  DatasetKey dataset_key;
  Settings settings;           ///< All its parameters; of alternative parameters, only the one that was specified.
  std::size_t task_index = 0;  ///< Equal for points that differ only in their cut.
  bool is_featured = false;    ///< True if the page displays it initially. Each method has one such point.
};

/// Returns the observed points in order of priority for the page: the featured points, the requested points, then the
/// others by the number of coordinates that differ from the featured point.
[[nodiscard]] std::vector<Point> rank_points(const ReportInputs& inputs, const Table& observed);

/// Returns the page's tables `points`, `stability`, `methods`, `available_methods` and `parameters`. The first
/// `listed_count` of `ranked_points` have rows, and the first `searched_count` are marked as covered by the gene
/// search.
[[nodiscard]] Tables make_point_tables(const ReportInputs& inputs, const Table& observed,
                                       std::span<const Point> ranked_points, std::size_t listed_count,
                                       std::size_t searched_count);

/// The non-negative number by which the page identifies a network.
[[nodiscard]] constexpr std::int64_t to_variant_number(NetworkIndex network) { return network - no_network; }

}  // namespace driversweep::report
