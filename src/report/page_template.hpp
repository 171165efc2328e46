#pragma once

#include <string_view>

namespace driversweep::report {

/// Returns the bundled page, without data. Empty if the build excludes the report.
[[nodiscard]] std::string_view get_page_template();

}  // namespace driversweep::report
