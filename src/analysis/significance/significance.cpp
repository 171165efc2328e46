#include "analysis/significance/significance.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <map>
#include <ranges>
#include <tuple>

#include "analysis/observed.hpp"
#include "analysis/significance/degenerate_cut.hpp"
#include "analysis/significance/null_statistics.hpp"
#include "analysis/significance/replicate_rows.hpp"
#include "core/permutation_p.hpp"
#include "driversweep/core/schema.hpp"
#include "driversweep/randomize/datasets.hpp"

namespace driversweep::analysis {
namespace {

constexpr double minus_infinity = -std::numeric_limits<double>::infinity();

/// Welford's running mean and sum of squares, of the values that are not missing.
struct RunningMoments {
  double count = 0;
  double mean = 0;
  double sum_of_squares = 0;

  void add(double value) {
    if (std::isnan(value)) return;
    const double delta = value - mean;
    mean += delta / ++count;
    sum_of_squares += delta * (value - mean);
  }

  [[nodiscard]] double get_standard_deviation() const {
    return count > 1 ? std::sqrt(sum_of_squares / (count - 1)) : missing_real;
  }
};

/// Converts values to z-scores.
struct Standardizer {
  double mean = 0;
  double standard_deviation = missing_real;

  [[nodiscard]] double operator()(double value) const {
    if (standard_deviation > 1e-9 * std::abs(mean))
      return std::isnan(value) ? minus_infinity : (value - mean) / standard_deviation;
    return is_at_least(value, mean) ? 0 : minus_infinity;
  }
};

/// The points over which one p_grid is corrected: those of one method, statistic and null model.
class TestFamily {
 public:
  void add_point() { ++point_count_; }

  /// Call after all add_point() calls, with the values grouped by `replicate`.
  void add(std::int64_t replicate, double z_score) {
    if (replicate != current_replicate_.number) end_replicate();
    current_replicate_.number = replicate;
    current_replicate_.maximum = std::max(current_replicate_.maximum, z_score);
    ++current_replicate_.value_count;
  }

  void finalize() {
    end_replicate();
    std::ranges::sort(maxima_, std::greater{});
  }

  [[nodiscard]] double compute_p_value(double z_score) const {
    const auto end = std::ranges::partition_point(maxima_, [&](double maximum) { return maximum >= z_score - 1e-9; });
    return compute_permutation_p(static_cast<std::size_t>(end - maxima_.begin()), maxima_.size());
  }

 private:
  struct ReplicateAccumulator {
    std::int64_t number = 0;
    std::size_t value_count = 0;
    double maximum = minus_infinity;
  };

  /// Excludes a replicate with `value_count < point_count_`: its maximum is biased low.
  void end_replicate() {
    if (current_replicate_.value_count == point_count_) maxima_.push_back(current_replicate_.maximum);
    current_replicate_ = {};
  }

  std::size_t point_count_ = 0;
  ReplicateAccumulator current_replicate_;
  std::vector<double> maxima_;
};

/// One statistic of one observed point, against one null model.
struct Comparison {
  std::string statistic;
  std::string number_column_name;  ///< `module` or `rank`; empty for a point-level test.
  std::size_t column_index = 0;    ///< Index into SignificanceTester::columns_.
  std::vector<double> observed;    ///< The point's value, or each of its groups'.
  TestFamily* family = nullptr;
  bool is_degenerate = false;
  std::vector<std::size_t> exceedance_counts{};  ///< Parallel to `observed`.
  std::size_t replicate_count = 0;
  RunningMoments null_moments{};
  Standardizer standardizer{};

  void add(double value) {
    ++replicate_count;
    null_moments.add(value);
    for (std::size_t index = 0; index < observed.size(); ++index)
      exceedance_counts[index] += is_at_least(value, observed[index]) ? 1 : 0;
  }

  [[nodiscard]] Row make_row(std::size_t index, Randomization null_model) const {
    const auto get_group_number = [&](std::string_view name) {
      return number_column_name == name ? to_integer(index + 1) : missing_integer;
    };
    const double p = compute_permutation_p(exceedance_counts[index], replicate_count);
    return {{"null_model", std::string{get_name(null_model)}},
            {"module", get_group_number("module")},
            {"rank", get_group_number("rank")},
            {"statistic", statistic},
            {"observed", observed[index]},
            {"null_mean", null_moments.count > 0 ? null_moments.mean : missing_real},
            {"null_sd", null_moments.get_standard_deviation()},
            {"replicates", to_integer(replicate_count)},
            {"p", p},
            {"p_grid", std::max(p, family->compute_p_value(standardizer(observed[index])))},
            {"p_min", compute_permutation_p(0, replicate_count)},
            {"degenerate", to_integer(is_degenerate ? 1 : 0)}};
  }

  void add_rows(Randomization null_model, Table& tests) const {
    for (std::size_t index = 0; index < observed.size(); ++index)
      if (!std::isnan(observed[index])) tests.add_row(make_row(index, null_model));
  }
};

class SignificanceTester {
 public:
  SignificanceTester(const Study& study, const ObservedResults& observed, const ObservedGroups& groups)
      : study_{study},
        observed_{observed},
        groups_{groups},
        size_limits_{observed.get_role_values(Role::size_limit)},
        thresholds_{observed.get_role_values(Role::threshold)} {
    for (const Grid& grid : observed.get_grids())
      if (const auto name = grid.method->find_parameter_name(Role::threshold); !name.empty())
        columns_.emplace_back(name);
    for (const Reference& reference : study.references) hit_columns_.push_back(reference.name + "_hits");
    columns_.insert(columns_.end(), hit_columns_.begin(), hit_columns_.end());
    for (const std::string& column : columns_)
      observed_values_.push_back(get_numeric_column(observed.get_points(), column));
  }

  Table run(const TableSource& results) {
    for (const ReplicateRows& rows : find_replicate_rows(results, "points"))
      if (is_null_model(rows.randomization)) compare_replicates(results, rows);
    if (comparisons_.empty()) return {};
    for (auto& [key, family] : families_) family.finalize();

    Table tests;
    std::vector<std::size_t> points;
    for (std::size_t point = 0; point < observed_.get_points().get_row_count(); ++point) {
      for (const auto& [null_model, comparisons_by_point] : comparisons_)
        for (const Comparison& comparison : comparisons_by_point[point]) comparison.add_rows(null_model, tests);
      points.resize(tests.get_row_count(), point);
    }
    return observed_.prepend_coordinates(points, std::move(tests));
  }

 private:
  void compare_replicates(const TableSource& results, const ReplicateRows& rows) {
    std::vector<std::vector<Comparison>>& comparisons_by_point = comparisons_[rows.randomization];
    comparisons_by_point.resize(observed_.get_points().get_row_count());
    for_each_value(results, rows, [](Comparison& comparison, std::int64_t, double value) { comparison.add(value); });
    for (std::size_t point = 0; point < comparisons_by_point.size(); ++point)
      for (Comparison& comparison : comparisons_by_point[point]) {
        // Pooling the observed value with the replicates standardizes all identically, which makes p_grid exact.
        RunningMoments pooled_moments = comparison.null_moments;
        pooled_moments.add(observed_values_[comparison.column_index][point]);
        comparison.standardizer = {pooled_moments.mean, pooled_moments.get_standard_deviation()};
      }
    for_each_value(results, rows, [](Comparison& comparison, std::int64_t replicate, double value) {
      comparison.family->add(replicate, comparison.standardizer(value));
    });
  }

  /// All other MPI ranks wait for this function, so columns are read lazily.
  void for_each_value(const TableSource& results, const ReplicateRows& rows, auto visit) {
    std::vector<std::vector<Comparison>>& comparisons_by_point = comparisons_.at(rows.randomization);
    rows.for_each_block([&](std::size_t first_row, std::size_t row_count) {
      const Table block =
          results.read_rows("points", first_row, row_count, std::vector<std::string>{"replicate", "observed_point"});
      const auto replicate = block.get_cells(schema::replicate);
      const auto observed_point = block.get_cells(schema::observed_point);
      std::vector<std::vector<double>> values(columns_.size());
      for (std::size_t row = 0; row < row_count; ++row) {
        if (observed_point[row] == missing_integer) continue;
        const auto point = static_cast<std::size_t>(observed_point[row]);
        if (comparisons_by_point.at(point).empty())
          comparisons_by_point[point] = make_comparisons(point, rows.randomization);
        for (Comparison& comparison : comparisons_by_point[point]) {
          std::vector<double>& cells = values[comparison.column_index];
          if (cells.empty()) cells = read_values(results, columns_[comparison.column_index], first_row, row_count);
          visit(comparison, replicate[row], cells[row]);
        }
      }
    });
  }

  static std::vector<double> read_values(const TableSource& results, const std::string& column, std::size_t first_row,
                                         std::size_t row_count) {
    std::vector<double> values =
        get_numeric_column(read_column(results, "points", column, first_row, row_count), column);
    values.resize(row_count, missing_real);
    return values;
  }

  std::vector<Comparison> make_comparisons(std::size_t point, Randomization null_model) {
    std::vector<Comparison> comparisons;
    const Grid* grid = observed_.get_grid(point);
    const std::string statistic{get_group_statistic(grid->method->result_kind, null_model)};
    std::vector<std::string> point_statistics{make_best_column_name(statistic)};
    if (grid->has_modules()) {
      point_statistics = {"dmss"};
      const std::string_view cut_statistic =
          std::isnan(size_limits_[point]) ? "genes" : grid->method->find_parameter_name(Role::threshold);
      if (!cut_statistic.empty()) point_statistics.emplace_back(cut_statistic);
    }
    point_statistics.emplace_back("objective");
    point_statistics.insert(point_statistics.end(), hit_columns_.begin(), hit_columns_.end());
    for (const std::string& name : point_statistics) {
      const double value = observed_values_[find_column_index(name)][point];
      // A missing maximum denotes a point without groups; any other missing statistic does not apply to the point.
      if (!std::isnan(value) || name == make_best_column_name(statistic))
        comparisons.push_back({name, "", find_column_index(name), {value}});
    }
    // A point without groups is also compared: its replicates' maxima contribute to p_grid.
    const std::size_t column_index = find_column_index(make_best_column_name(statistic));
    std::vector<double> values = get_numeric_column(groups_.read_group_column(point, statistic), statistic);
    if (double& maximum = observed_values_[column_index][point];
        std::isnan(maximum) && statistic == "stratified_exclusivity" && !groups_.get_groups(point).empty()) {
      values = compute_stratified_exclusivities(point);
      maximum = std::ranges::max(values);
    }
    comparisons.push_back({statistic, grid->get_number_column_name(), column_index, std::move(values)});

    for (Comparison& comparison : comparisons) {
      comparison.family = &families_[{grid->method->name, null_model, comparison.statistic}];
      comparison.family->add_point();
      comparison.is_degenerate =
          grid->has_modules() && is_degenerate_cut(thresholds_[point], groups_.get_groups(point));
      comparison.exceedance_counts.resize(comparison.observed.size());
    }
    return comparisons;
  }

  /// For a point that was stored by release 0.2.0, and so lacks this statistic.
  std::vector<double> compute_stratified_exclusivities(std::size_t point) {
    const Grid& grid = *observed_.get_grid(point);
    const Dataset dataset = datasets_.get_dataset(make_dataset_key(*grid.method, grid.cohort, no_network, study_));
    StratifiedOverlaps overlaps{datasets_.get_stratified_model(dataset), *dataset.event_samples};
    return groups_.get_groups(point) | std::views::transform([&](const Genes& genes) {
             return overlaps.compute_exclusivity(genes).log_bayes_factor;
           }) |
           std::ranges::to<std::vector>();
  }

  [[nodiscard]] std::size_t find_column_index(const std::string& name) const {
    return static_cast<std::size_t>(std::ranges::find(columns_, name) - columns_.begin());
  }

  const Study& study_;
  randomize::DatasetFactory datasets_{study_, 0};
  const ObservedResults& observed_;
  const ObservedGroups& groups_;
  std::vector<double> size_limits_;
  std::vector<double> thresholds_;
  std::vector<std::string> hit_columns_;
  std::vector<std::string> columns_{"dmss",
                                    "genes",
                                    "objective",
                                    make_best_column_name("stratified_exclusivity"),
                                    make_best_column_name("exclusivity"),
                                    make_best_column_name("coverage_without_top"),
                                    make_best_column_name("correlation")};
  std::vector<std::vector<double>> observed_values_;  ///< By column, then by point.
  std::map<Randomization, std::vector<std::vector<Comparison>>>
      comparisons_;  ///< By randomization, then by observed point.
  std::map<std::tuple<std::string_view, Randomization, std::string>, TestFamily> families_;
};

}  // namespace

Table build_significance_table(const TableSource& results, const Study& study, const ObservedResults& observed,
                               const ObservedGroups& groups) {
  return SignificanceTester{study, observed, groups}.run(results);
}

}  // namespace driversweep::analysis
