#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "driversweep/core/method.hpp"
#include "sweep/config/entry.hpp"
#include "sweep/config/sweep.hpp"

namespace driversweep::sweep {

/// The maximum number of values per parameter, of task combinations per method, and of points per task.
inline constexpr std::size_t max_grid_values = 100'000;

/// Describes the domain of `parameter`, such as "a number in (0, 1)".
[[nodiscard]] std::string describe_allowed_values(const Parameter& parameter);

/// Formats `value` in input syntax.
[[nodiscard]] std::string format_parameter_value(const Value& value);

/// The distinct values of a scalar, list or range, in source order. Throws InputError.
[[nodiscard]] std::vector<Value> read_values(const Entry& entry, const Parameter& parameter);

/// The Cartesian product of the values in a method's section, each parameter ascending. Throws InputError.
[[nodiscard]] MethodGrid read_grid(const Entry& section, const Method& method);

}  // namespace driversweep::sweep
