#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/table_source.hpp"
#include "driversweep/core/method.hpp"

namespace driversweep::analysis {

/// One dimension of a sweep.
struct Axis {
  std::string name;
  std::size_t level_count = 1;
  std::uint32_t baseline_level = 0;
  std::vector<std::uint32_t> point_levels;  ///< For each of the grid's points.
};

/// The observed points of one method on one cohort. Failed tasks and extended sweeps leave missing points.
struct Grid {
  const Method* method = nullptr;
  std::string cohort;
  std::vector<std::size_t> points;  ///< Rows of the table `points`; parallel to Axis::point_levels.
  std::vector<Axis> axes;           ///< The network, then the swept parameters, then the cut.
  std::size_t baseline_index = 0;   ///< An index into `points`.
  /// The next two are set by ObservedResults::select_baselines().
  bool is_requested = true;
  bool has_stored_baseline = true;  ///< False if the table `stability` refers to another point than `baseline_index`.

  [[nodiscard]] std::size_t get_baseline_point() const { return points[baseline_index]; }
  [[nodiscard]] const Axis& get_network_axis() const { return axes.front(); }
  [[nodiscard]] const Axis& get_cut_axis() const { return axes.back(); }
  [[nodiscard]] std::size_t get_cut_axis_index() const { return axes.size() - 1; }
  [[nodiscard]] bool has_modules() const { return method->result_kind == Method::ResultKind::modules; }
  [[nodiscard]] std::string_view get_group_table_name() const { return has_modules() ? "modules" : "pairs"; }
  /// The column that numbers a point's groups.
  [[nodiscard]] std::string get_number_column_name() const { return has_modules() ? "module" : "rank"; }

  /// Indices into `points`, grouped into series that differ only along `varied_axis`.
  [[nodiscard]] std::vector<std::vector<std::size_t>> group_into_series(std::size_t varied_axis) const;
  /// The series along `varied_axis` that contains the baseline.
  [[nodiscard]] std::vector<std::size_t> get_baseline_series(std::size_t varied_axis) const;
  /// Indices into `points`, grouped by their level of `axis`.
  [[nodiscard]] std::vector<std::vector<std::size_t>> group_by_level(std::size_t axis) const;
};

/// The results for the observed data, which are small enough to keep in memory.
class ObservedResults {
 public:
  /// Throws InputError where the results name a method that is not among `methods`.
  ObservedResults(const TableSource& results, const Study& study, std::span<const Method> methods);

  /// Selects each grid's baseline among the ascending rows `requested_points`, as if they were its only points. An
  /// empty list requests all points.
  void select_baselines(std::span<const std::size_t> requested_points, const Study& study);

  [[nodiscard]] const Table& get_points() const { return points_; }
  [[nodiscard]] std::span<const Grid> get_grids() const { return grids_; }
  [[nodiscard]] const Grid* get_grid(std::size_t point) const { return &grids_[grid_index_by_point_.at(point)]; }

  /// The parameters with a Role that are columns of `points`.
  [[nodiscard]] std::span<const Parameter> get_cut_parameters() const { return cut_parameters_; }
  /// For each point, the value of its method's parameter with `role`; NaN if it has none.
  [[nodiscard]] std::vector<double> get_role_values(Role role) const;

  /// Prepends the coordinates and point numbers to `table`, whose row i belongs to point `rows[i]`.
  [[nodiscard]] Table prepend_coordinates(std::span<const std::size_t> rows, Table table) const;

 private:
  Table points_;
  Table coordinates_;
  std::vector<Parameter> cut_parameters_;
  std::vector<Grid> grids_;
  std::vector<std::size_t> grid_index_by_point_;
};

/// The cohort on which `grid` was run.
[[nodiscard]] Cohort make_grid_cohort(const Grid& grid, const Study& study);

}  // namespace driversweep::analysis
