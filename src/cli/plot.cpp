#include "report/plot.hpp"

#include <filesystem>
#include <iostream>
#include <print>

#include "cli/commands.hpp"
#include "cli/report_source.hpp"
#include "store/output_files.hpp"

namespace driversweep::cli {
namespace {

ExitStatus write_plot(const Arguments& arguments) {
  const std::filesystem::path image_path = arguments.get_string("--output");
  const std::string format = report::get_image_format(image_path);
  const auto get_optional = [&](std::string_view name) {
    return arguments.has_value(name) ? std::optional{arguments.get_string(name)} : std::nullopt;
  };
  const store::ResultsFile results = open_report_results(arguments);
  const std::string image =
      report::render_plot(make_report_inputs(results, arguments), {.figure = arguments.get_string("FIGURE"),
                                                                   .format = format,
                                                                   .width = arguments.get_integer("--width"),
                                                                   .module = get_optional("--module"),
                                                                   .score = get_optional("--score"),
                                                                   .null_model = get_optional("--null-model"),
                                                                   .axes = get_optional("--axes")});
  store::write_files_atomically({{image_path, image}});
  std::println(std::cerr, "Wrote {}.", image_path.string());
  return ExitStatus::success;
}

}  // namespace

Command make_plot_command() {
  return {.name = "plot",
          .summary = "Write one of the report's figures as SVG, PDF or PNG",
          .details = "It needs no display. It runs node, and for PDF and PNG also rsvg-convert.",
          .examples = {"driversweep plot results.h5 oncoprint --module 2 -o oncoprint.pdf",
                       "driversweep plot results.h5 heat-map --score dmss --where k_total=100 -o map.png"},
          .options = {{.name = "RESULTS.h5", .help = "The results of a sweep", .is_required = true},
                      {.name = "FIGURE",
                       .help = "The figure",
                       .is_required = true,
                       .choices = {report::figure_names.begin(), report::figure_names.end()}},
                      {.name = "--output",
                       .help = "The image, named .svg, .pdf or .png",
                       .placeholder = "FILE",
                       .short_name = 'o',
                       .is_required = true},
                      {"--where", "Draw the point with this value that is nearest to the baseline",
                       Option::Kind::repeated, "COLUMN=VALUE"},
                      {"--module", "The number of the module or pair; by default the most significant",
                       Option::Kind::text, "N"},
                      {"--score", "The column of points to draw; by default the report's first", Option::Kind::text,
                       "COLUMN"},
                      {"--null-model", "The null model of the figure null", Option::Kind::text, "NAME"},
                      {"--axes", "The swept settings of a heat map", Option::Kind::text, "X,Y"},
                      {.name = "--width",
                       .help = "The width in pixels, at 96 per inch",
                       .kind = Option::Kind::integer,
                       .placeholder = "PIXELS",
                       .default_value = std::to_string(report::PlotRequest{}.width),
                       .minimum = 250,
                       .maximum = 4000}},
          .run = write_plot};
}

}  // namespace driversweep::cli
