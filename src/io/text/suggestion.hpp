#pragma once

#include <span>
#include <string>
#include <string_view>

namespace driversweep::io {

/// Returns a hint for `unknown_name`: "did you mean beta?" if one of `known_names` is within a small edit distance,
/// otherwise the list of `known_names`.
[[nodiscard]] std::string format_suggestion(std::string_view unknown_name, std::span<const std::string> known_names);

}  // namespace driversweep::io
