#pragma once

#include <array>
#include <charconv>
#include <cmath>
#include <format>
#include <ranges>
#include <string>
#include <string_view>

namespace driversweep {

/// Appends the shortest digits that parse back to `value`: in fixed notation for magnitudes in [1e-4, 1e16), and in
/// scientific notation otherwise. Results files store this text, so it must not change between releases.
inline void append_real(std::string& text, double value) {
  const double magnitude = std::abs(value);
  const bool is_fixed = value == 0 || (magnitude >= 1e-4 && magnitude < 1e16);
  std::array<char, 32> digits{};
  const auto notation = is_fixed ? std::chars_format::fixed : std::chars_format::scientific;
  text.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value, notation).ptr);
}

/// The text that append_real() writes for `value`.
[[nodiscard]] inline std::string format_real(double value) {
  std::string text;
  append_real(text, value);
  return text;
}

/// The formatted `items`, with `separator` between them.
[[nodiscard]] std::string join(std::ranges::input_range auto&& items, std::string_view separator) {
  return items | std::views::transform([](const auto& item) { return std::format("{}", item); }) |
         std::views::join_with(separator) | std::ranges::to<std::string>();
}

}  // namespace driversweep
