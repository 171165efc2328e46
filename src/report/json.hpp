#pragma once

#include <string>

#include "driversweep/core/table.hpp"

namespace driversweep::report {

/// Returns `{"table": {"column": [cells]}}`, with reals rounded to `digit_count` significant digits and null for a
/// missing number. A column without any value is omitted. The text contains no `<`, so it can be embedded in a script
/// element.
[[nodiscard]] std::string to_json(const Tables& tables, int digit_count);

}  // namespace driversweep::report
