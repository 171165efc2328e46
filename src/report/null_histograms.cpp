#include "report/null_histograms.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

#include "analysis/observed.hpp"
#include "driversweep/core/schema.hpp"

namespace driversweep::report {
namespace {

/// The bin width derives from the test's null standard deviation, so no value needs to be stored.
struct Histogram {
  std::string null_model;
  std::size_t column_index = 0;  ///< Index into the names of the columns that are tested.
  double bin_width = 1;
  double origin = 0;
  std::map<double, std::int64_t> counts{};  ///< By bin; bin b starts at origin + b * width.
};

Histogram make_histogram(const Table& tests, std::size_t row, bool is_integer) {
  constexpr double bins_per_deviation = 2.5;
  const double mean = tests.get_reals("null_mean")[row];
  const double scale = std::max(std::abs(mean), std::abs(tests.get_reals("observed")[row]));
  double bin_width = std::fmax(tests.get_reals("null_sd")[row] / bins_per_deviation, scale / 200);
  if (!(bin_width > 0)) bin_width = 1;
  if (!is_integer) return {.null_model = tests.get_texts("null_model")[row], .bin_width = bin_width};
  return {.null_model = tests.get_texts("null_model")[row],
          .bin_width = std::max(1.0, std::round(bin_width)),
          .origin = -0.5};
}

/// A module or pair is compared with the best value of each replicate.
std::string get_tested_column(const Table& tests, std::size_t row) {
  const bool is_group_test = std::ranges::any_of(
      std::initializer_list<const char*>{"module", "rank"},
      [&](const char* key) { return tests.find(key) != nullptr && tests.get_integers(key)[row] != missing_integer; });
  const std::string& statistic = tests.get_texts("statistic")[row];
  return is_group_test ? analysis::make_best_column_name(statistic) : statistic;
}

/// Returns one histogram for each null model and column in `tests`. Appends new column names to `columns`.
std::vector<Histogram> make_empty_histograms(const Table& tests, const Table& layout,
                                             std::vector<std::string>& columns) {
  std::vector<Histogram> histograms;
  for (std::size_t row = 0; row < tests.get_row_count(); ++row) {
    const Column* column = layout.find(get_tested_column(tests, row));
    if (column == nullptr) continue;
    Histogram histogram = make_histogram(tests, row, std::holds_alternative<std::vector<std::int64_t>>(column->values));
    histogram.column_index = static_cast<std::size_t>(std::ranges::find(columns, column->name) - columns.begin());
    if (histogram.column_index == columns.size()) columns.push_back(column->name);
    const auto is_same = [&](const Histogram& other) {
      return other.column_index == histogram.column_index && other.null_model == histogram.null_model;
    };
    if (std::ranges::none_of(histograms, is_same)) histograms.push_back(std::move(histogram));
  }
  return histograms;
}

void add_to_histogram(Histogram& histogram, double value) {
  if (std::isfinite(value)) ++histogram.counts[std::floor((value - histogram.origin) / histogram.bin_width)];
}

void append_histogram_rows(const Histogram& histogram, const std::string& column, Table& table) {
  for (const auto& [bin, replicate_count] : histogram.counts)
    table.add_row({{"null_model", histogram.null_model},
                   {"column", column},
                   {"from", histogram.origin + bin * histogram.bin_width},
                   {"width", histogram.bin_width},
                   {"replicates", replicate_count}});
}

}  // namespace

Table add_null_histograms(const TableSource& results, std::span<const Point> points, std::span<PointDetail> details) {
  const Table layout = results.read_rows("points", 0, 1, {});
  std::vector<std::string> tested_columns;
  std::vector<std::vector<Histogram>> histograms(points.size());  // Indexed by point id, as is method_by_point.
  std::vector<const Method*> method_by_point(points.size());
  for (const Point& point : points) method_by_point[point.id] = point.method;
  for (const auto& [point, detail] : std::views::zip(points, details))
    if (const auto tests = detail.tables.find("significance"); tests != detail.tables.end())
      histograms[point.id] = make_empty_histograms(tests->second, layout, tested_columns);

  std::vector<std::string> columns = tested_columns;
  columns.insert(columns.end(), {"observed_point", "randomization", "replicate"});
  std::map<const Method*, std::map<std::string, std::int64_t>> replicate_counts;
  results.for_each_block("points", columns, [&](const Table& block) {
    std::vector<std::vector<double>> values;
    values.reserve(tested_columns.size());
    for (const std::string& name : tested_columns) values.push_back(analysis::get_numeric_column(block, name));
    const auto observed = block.get_cells(schema::observed_point);
    const auto randomization = block.get_cells(schema::randomization);
    const auto replicate = block.get_cells(schema::replicate);
    for (std::size_t row = 0; row < observed.size(); ++row) {
      if (replicate[row] == 0 || observed[row] == missing_integer) continue;
      std::int64_t& max_replicate = replicate_counts[method_by_point.at(observed[row])][randomization[row]];
      max_replicate = std::max(max_replicate, replicate[row]);
      for (Histogram& histogram : histograms[observed[row]])
        if (histogram.null_model == randomization[row])
          add_to_histogram(histogram, values[histogram.column_index][row]);
    }
  });

  for (const auto& [point, detail] : std::views::zip(points, details))
    for (const Histogram& histogram : histograms[point.id])
      append_histogram_rows(histogram, tested_columns[histogram.column_index], detail.tables["null_histograms"]);
  Table table;
  for (const auto& [method, counts] : replicate_counts)
    for (const auto& [name, max_replicate] : counts)
      table.add_row(
          {{schema::method, std::string{method->name}}, {schema::randomization, name}, {"replicates", max_replicate}});
  return table;
}

}  // namespace driversweep::report
