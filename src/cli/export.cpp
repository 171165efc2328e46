#include <format>
#include <iostream>
#include <print>

#include "analysis/observed.hpp"
#include "cli/commands.hpp"
#include "core/format.hpp"
#include "driversweep/core/error.hpp"
#include "driversweep/core/schema.hpp"
#include "driversweep/randomize/datasets.hpp"
#include "io/export/write_graphml.hpp"
#include "io/export/write_table.hpp"
#include "methods/registry.hpp"
#include "sweep/exported_tables.hpp"
#include "sweep/open_results.hpp"

namespace driversweep::cli {
namespace {

/// The key of the observed dataset of the first row of `point`.
DatasetKey find_point_dataset_key(const Table& point, const Study& study) {
  // A consensus module has no network column, so it uses the first network.
  NetworkIndex network = study.networks.empty() ? no_network : 0;
  if (point.find(schema::network)) network = analysis::find_network_index(point, 0, study).value_or(network);
  return analysis::make_dataset_key(get_method(methods::get_methods(), point.get_cells(schema::method).front()),
                                    point.get_cells(schema::cohort).front(), network, study);
}

/// Returns the number of rows that passed the filter.
std::size_t write_filtered_rows(const store::ResultsFile& results, const sweep::ExportedTables& tables,
                                const std::string& table, const Arguments& arguments) {
  const std::vector<std::string> conditions = arguments.get_strings("--where");
  const Table table_schema = tables.read_schema(table, conditions);
  if (arguments.get_string("--format") == "tsv") {
    io::write_tsv(std::cout, table_schema);
    return tables.for_each_block(
        table, conditions, [&](const Table& block) { io::write_tsv(std::cout, block, results.get_genes(), false); });
  }
  if (arguments.get_string("--format") == "gmt") {
    std::size_t written_row_count = 0;
    return tables.for_each_block(table, conditions, [&](const Table& block) {
      io::write_gmt(std::cout, block, results.get_genes(), written_row_count);
      written_row_count += block.get_row_count();
    });
  }
  const Study& study = results.get_study();
  randomize::DatasetFactory dataset_factory{study, 0};
  io::GraphmlWriter writer{
      std::cout, study, table_schema, analysis::find_cut_parameters(table_schema, methods::get_methods()),
      [&](const Table& point) { return dataset_factory.get_dataset(find_point_dataset_key(point, study)); }};
  const std::size_t row_count =
      tables.for_each_block(table, conditions, [&](const Table& block) { writer.add_rows(block); });
  if (const std::size_t point_count = writer.finish(); point_count != 1 && row_count > 0)
    std::println(std::cerr, "The graph holds {} observed points side by side; --where point=N chooses one.",
                 point_count);
  return row_count;
}

ExitStatus export_table(const Arguments& arguments) {
  const store::ResultsFile results = sweep::open_results(arguments.get_string("RESULTS.h5"));
  if (!results.get_partial_warning().empty()) std::cerr << results.get_partial_warning() << '\n';
  const sweep::ExportedTables tables{results};
  if (!arguments.has_value("TABLE")) {
    io::write_tsv(std::cout, tables.list_tables());
    return ExitStatus::success;
  }

  const std::string table = arguments.get_string("TABLE");
  if (arguments.get_string("--format") != "tsv" && table != "modules" && table != "pairs" &&
      table != "consensus_modules")
    throw InputError{"--format " + arguments.get_string("--format"), 0,
                     "this format requires a table of gene sets; export modules, pairs or consensus_modules"};
  if (write_filtered_rows(results, tables, table, arguments) > 0) return ExitStatus::success;
  if (const std::string explanation = tables.describe_empty_table(table); !explanation.empty())
    std::println(std::cerr, "{}", explanation);
  else
    std::println(std::cerr, "No row of {} has {}.", table, join(arguments.get_strings("--where"), " and "));
  return ExitStatus::success;
}

}  // namespace

Command make_export_command() {
  return {.name = "export",
          .summary = "Print a table of the results",
          .details = "It also reads a sweep that is running or was stopped, and then says that it is partial.",
          .examples = {"driversweep export results.h5 modules --where k_total=100 --where beta=0.4",
                       "driversweep export results.h5 modules --where genes=TP53",
                       "driversweep export results.h5 modules --where point=0 --format graphml > modules.graphml"},
          .options = {{.name = "RESULTS.h5", .help = "The results of a sweep", .is_required = true},
                      {"TABLE", "Such as modules, drivers, patients or points; without one, the tables are listed"},
                      {"--where", "Keep the rows with this value; several for one column are alternatives",
                       Option::Kind::repeated, "COLUMN=VALUE"},
                      {.name = "--format",
                       .help = "For spreadsheets, GSEA or Cytoscape",
                       .default_value = "tsv",
                       .choices = {"tsv", "gmt", "graphml"}}},
          .run = export_table};
}

}  // namespace driversweep::cli
