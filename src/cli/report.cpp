#include "report/report.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <format>
#include <fstream>
#include <iostream>

#include "cli/commands.hpp"
#include "cli/report_source.hpp"
#include "core/format.hpp"
#include "driversweep/core/error.hpp"
#include "io/text/text.hpp"
#include "store/output_files.hpp"

namespace driversweep::cli {
namespace {

namespace fs = std::filesystem;

/// An existing report is reproducible, so it may be overwritten; any other non-empty file at `path` is an InputError.
void validate_report_path(const fs::path& path) {
  constexpr std::array image_extensions{".pdf", ".svg", ".png", ".jpg", ".jpeg", ".eps", ".tif", ".tiff"};
  const std::string extension = io::to_lower_case(path.extension().string());
  if (std::ranges::contains(image_extensions, extension))
    throw InputError{path.string(), 0,
                     "a report is a web page; name an .html file, or use driversweep plot for a figure"};
  std::error_code ignored_error;
  if (fs::is_directory(path, ignored_error))
    throw InputError{path.string(), 0, "the output path is a directory; name a file, such as report.html"};
  if (!fs::is_regular_file(path, ignored_error) || fs::is_empty(path)) return;
  std::string file_prefix(1024, '\0');
  std::ifstream{path, std::ios::binary}.read(file_prefix.data(), static_cast<std::streamsize>(file_prefix.size()));
  if (file_prefix.find(R"(<meta name="generator" content="driversweep")") == std::string::npos)
    throw InputError{path.string(), 0, "it exists and is not a report; choose another name, or remove it"};
}

ExitStatus write_report(const Arguments& arguments) {
  const fs::path results_path = arguments.get_string("RESULTS.h5");
  const fs::path report_path = arguments.has_value("--output") ? fs::path{arguments.get_string("--output")}
                                                               : fs::path{results_path}.replace_extension(".html");
  validate_report_path(report_path);

  const store::ResultsFile results = open_report_results(arguments);
  const std::string page =
      report::render_report_page(make_report_inputs(results, arguments),
                                 {.max_page_bytes = static_cast<std::size_t>(arguments.get_real("--megabytes") * 1e6)});
  store::write_files_atomically({{report_path, page}});
  std::println(std::cerr, "Wrote {} ({:.1f} MB). Open it in a web browser.", report_path.string(),
               static_cast<double>(page.size()) / 1e6);
  return ExitStatus::success;
}

}  // namespace

Command make_report_command() {
  return {.name = "report",
          .summary = "Write the results as one web page",
          .details = "The page opens offline and names no patient. It replaces an earlier report, but no other file.",
          .examples = {"driversweep report results.h5 -o report.html",
                       "driversweep report results.h5 -o report.html --where network=hint --where k_total=500"},
          .options = {{.name = "RESULTS.h5", .help = "The results of a sweep", .is_required = true},
                      {.name = "--output",
                       .help = "The page; by default the results' name with .html",
                       .placeholder = "PAGE.html",
                       .short_name = 'o'},
                      {"--where", "Open the page at a point with this value, and leave such points out last",
                       Option::Kind::repeated, "COLUMN=VALUE"},
                      {.name = "--megabytes",
                       .help = "The largest size of the page; a sweep that needs more is summarized",
                       .kind = Option::Kind::real,
                       .placeholder = "MB",
                       .default_value = format_real(static_cast<double>(report::ReportLimits{}.max_page_bytes) / 1e6),
                       .minimum = 0.1,
                       .maximum = 400}},
          .run = write_report};
}

}  // namespace driversweep::cli
