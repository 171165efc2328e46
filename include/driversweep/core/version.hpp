#pragma once

#include <string_view>

namespace driversweep {

/// The program's version, such as "1.2.0".
[[nodiscard]] std::string_view get_version();

}  // namespace driversweep
