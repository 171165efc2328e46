#include "cli/report_source.hpp"

#include <format>
#include <iostream>
#include <print>

#include "analysis/observed.hpp"
#include "core/format.hpp"
#include "driversweep/core/error.hpp"
#include "driversweep/core/schema.hpp"
#include "io/export/row_filter.hpp"
#include "methods/registry.hpp"
#include "sweep/config/sweep_file.hpp"
#include "sweep/open_results.hpp"

namespace driversweep::cli {
namespace {

std::vector<std::size_t> find_requested_points(const store::ResultsFile& results,
                                               const std::vector<std::string>& conditions) {
  if (conditions.empty()) return {};
  const MemorySource observed{{{"points", analysis::read_observed_rows(results, "points")}}};
  std::vector<std::size_t> requested_points;
  const io::RowFilter filter{conditions, results.read_rows("points", 0, 1, {}), results.get_genes()};
  filter.for_each_block(observed, "points", [&](const Table& block) {
    for (const std::int64_t point : block.get_cells(schema::point))
      requested_points.push_back(static_cast<std::size_t>(point));
  });
  if (requested_points.empty())
    throw InputError{std::format("no observed point has {}; `driversweep export RESULTS.h5 points` lists them",
                                 join(conditions, " and "))};
  return requested_points;
}

/// Returns the settings of each method's first point; the report uses only the values common to all points.
std::map<std::string, Settings, std::less<>> get_first_point_settings(const sweep::Sweep& sweep) {
  std::map<std::string, Settings, std::less<>> settings;
  for (const sweep::MethodGrid& grid : sweep.grids) {
    auto& values = settings[grid.method].values;
    values = grid.tasks.front().values;
    values.insert(grid.points.front().values.begin(), grid.points.front().values.end());
  }
  return settings;
}

}  // namespace

store::ResultsFile open_report_results(const Arguments& arguments) {
  report::require_report_support();
  store::ResultsFile results = sweep::open_results(arguments.get_string("RESULTS.h5"));
  if (!results.get_partial_warning().empty()) std::println(std::cerr, "{}", results.get_partial_warning());
  return results;
}

report::ReportInputs make_report_inputs(const store::ResultsFile& results, const Arguments& arguments) {
  const store::RunAttributes& attributes = results.get_attributes();
  return {.results = results,
          .study = results.get_study(),
          .methods = methods::get_methods(),
          .program_version = attributes.program_version,
          .seed = attributes.seed,
          .partial_notice = results.get_partial_warning(),
          .fixed_settings = get_first_point_settings(sweep::parse_sweep(attributes.sweep)),
          .requested_points = find_requested_points(results, arguments.get_strings("--where"))};
}

}  // namespace driversweep::cli
