#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "report/report.hpp"

namespace driversweep::report {

inline constexpr std::array<std::string_view, 10> figure_names{"oncoprint", "gene-oncoprint", "evidence", "network",
                                                               "modules",   "interactions",   "null",     "scores",
                                                               "heat-map",  "variance"};

/// Returns "svg", "pdf" or "png". Throws InputError if `path` has another extension, or if this build has no report.
[[nodiscard]] std::string get_image_format(const std::filesystem::path& path);

/// An unset member selects what the page displays first.
struct PlotRequest {
  std::string figure;        ///< One of `figure_names`.
  std::string format;        ///< From get_image_format().
  std::int64_t width = 720;  ///< In pixels, at 96 per inch.
  std::optional<std::string> module{};
  std::optional<std::string> score{};
  std::optional<std::string> null_model{};
  std::optional<std::string> axes{};
};

/// Returns the image file of one figure of the page, at the point that the page would open with. Runs the page's script
/// in `node`, and `rsvg-convert` for a format other than SVG. Throws InputError if the results lack the figure.
[[nodiscard]] std::string render_plot(const ReportInputs& inputs, const PlotRequest& request);

/// As render_plot(), for the figure `interactions` of the first cohort in the table `interactions`.
[[nodiscard]] std::string render_interaction_plot(const Table& interactions, const std::string& format);

}  // namespace driversweep::report
