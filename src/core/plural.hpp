#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace driversweep {

/// "gene" for 1, else "genes".
[[nodiscard]] inline std::string pluralize_noun(std::string_view noun, std::size_t count) {
  return std::string{noun} + (count == 1 ? "" : "s");
}

/// "1 gene", "2 genes".
[[nodiscard]] inline std::string format_count(std::size_t count, std::string_view noun) {
  return std::to_string(count) + " " + pluralize_noun(noun, count);
}

}  // namespace driversweep
