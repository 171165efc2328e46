#pragma once

#include <span>
#include <string>
#include <string_view>

#include "methods/driverwalk/driverwalk.hpp"

namespace driversweep::methods::driverwalk {

inline constexpr std::string_view drivers_table_name = "drivers";

[[nodiscard]] Table make_drivers_table(std::span<const Driver> drivers);

/// Formats one point's rows of the table `drivers` for the terminal summary.
[[nodiscard]] std::string format_drivers(const Tables& tables, const Study& study);

}  // namespace driversweep::methods::driverwalk
