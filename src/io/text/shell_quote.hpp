#pragma once

#include <string>
#include <string_view>

namespace driversweep::io {

/// Returns `text` as a single shell argument, quoted if necessary.
[[nodiscard]] inline std::string quote_shell_argument(std::string_view text) {
  constexpr std::string_view safe_characters =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-+=./:,@";
  if (!text.empty() && text.find_first_not_of(safe_characters) == std::string_view::npos) return std::string{text};
  std::string quoted_text = "'";
  for (const char character : text) quoted_text += character == '\'' ? std::string{"'\\''"} : std::string{character};
  return quoted_text + "'";
}

}  // namespace driversweep::io
