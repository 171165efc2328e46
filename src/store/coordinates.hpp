#pragma once

#include <span>
#include <string>
#include <vector>

#include "driversweep/core/method.hpp"
#include "store/catalog.hpp"

namespace driversweep::store {

/// The leading (coordinate) columns of the tables in a results file, and their row order.
class Coordinates {
 public:
  /// A parameter gets a column if it is a standard column or if `catalog` sweeps it. `methods` and `study` must outlive
  /// this object.
  Coordinates(const Catalog& catalog, std::span<const Method> methods, const Study& study);

  /// Orders by method, cohort, network and parameters; an unset parameter sorts last.
  [[nodiscard]] bool is_ordered_before(const TaskConfiguration& a, const TaskConfiguration& b) const;
  [[nodiscard]] bool is_ordered_before(const std::string& method, const Settings& a, const Settings& b) const;

  /// One row per element of `points`. An unset parameter is read from the same row of `selected_values`, which holds
  /// the values that the method selected.
  [[nodiscard]] std::vector<Column> make_columns(const TaskConfiguration& configuration, Replicate replicate,
                                                 std::span<const Settings> points, const Table& selected_values) const;

 private:
  [[nodiscard]] NetworkIndex find_network_index(const TaskConfiguration& configuration) const;

  std::span<const Method> methods_;
  const Study* study_;
  std::vector<Column> parameter_columns_;  ///< Names and types only, with zero rows.
};

}  // namespace driversweep::store
