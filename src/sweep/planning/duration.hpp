#pragma once

#include <string>

namespace driversweep::sweep {

/// Such as "0.42 s", "35 s", "12 min" or "3.5 h".
[[nodiscard]] std::string format_duration(double seconds);

}  // namespace driversweep::sweep
