#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/table_source.hpp"
#include "driversweep/core/method.hpp"

namespace driversweep::analysis {

/// Reads the rows of `table` that belong to the observed data. They precede the replicates' rows, which are not read,
/// so row indices of `points` are preserved.
[[nodiscard]] Table read_observed_rows(const TableSource& results, std::string_view table,
                                       std::span<const std::string> columns = {});

/// Reads the rows of `table` that belong to `point`.
[[nodiscard]] Table read_point_rows(const TableSource& results, std::string_view table, std::size_t point);

/// All valid coordinate names. A results file may omit those that are not swept.
[[nodiscard]] std::vector<std::string> get_coordinate_names(std::span<const Method> methods);

/// The network of `row` of `points`; nullopt if `study` no longer contains it.
[[nodiscard]] std::optional<NetworkIndex> find_network_index(const Table& points, std::size_t row, const Study& study);

/// The key of the observed dataset on which `method` ran at the coordinates `cohort` and `network`.
[[nodiscard]] DatasetKey make_dataset_key(const Method& method, std::string_view cohort, NetworkIndex network,
                                          const Study& study);

/// The parameters of `methods` that have a Role and are columns of `table`, each name once.
[[nodiscard]] std::vector<Parameter> find_cut_parameters(const Table& table, std::span<const Method> methods);

/// For each method and cohort, the row of `points` that the others are compared with: the first
/// network, and each parameter's default where the grid has it, else its middle value.
[[nodiscard]] std::vector<std::size_t> find_baseline_points(const TableSource& results, const Study& study,
                                                            std::span<const Method> methods);

/// Converts an integer or real `column` to doubles. Missing cells are NaN, as are all cells of an absent column.
[[nodiscard]] std::vector<double> get_numeric_column(const Table& table, std::string_view column);

/// The column of `points` that holds the largest `statistic` of a point's groups.
inline std::string make_best_column_name(std::string_view statistic) { return "best_" + std::string{statistic}; }

}  // namespace driversweep::analysis
