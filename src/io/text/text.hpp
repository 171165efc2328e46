#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace driversweep::io {

[[nodiscard]] inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Replaces no-break and ideographic spaces, and the full-width forms of East Asian keyboards, with ASCII.
[[nodiscard]] std::string fold_to_ascii(std::string_view text);
/// Removes leading and trailing spaces, no-break and ideographic spaces, control characters and byte-order marks.
[[nodiscard]] std::string_view trim_whitespace(std::string_view text);
[[nodiscard]] std::string to_upper_case(std::string_view text);
[[nodiscard]] std::string to_lower_case(std::string_view text);
[[nodiscard]] bool equals_ignore_case(std::string_view a, std::string_view b);

/// The letters and digits of `text` in lower case, so that "Hugo Symbol" and "#HUGO_SYMBOL" match.
[[nodiscard]] std::string to_column_key(std::string_view text);
/// Removes trailing digits: "WP254" -> "WP".
[[nodiscard]] inline std::string_view strip_trailing_digits(std::string_view text) {
  return text.substr(0, text.find_last_not_of("0123456789") + 1);
}
/// Whether the space-separated `token_list` contains `token`.
[[nodiscard]] bool is_in_token_list(std::string_view token, std::string_view token_list);
/// Splits `text` at any character in `separators`; returns the trimmed, non-empty tokens.
[[nodiscard]] std::vector<std::string_view> split_tokens(std::string_view text, std::string_view separators = " ");

/// Returns NaN if `text` is not numeric. Accepts a decimal comma, except where it may be a thousands separator
/// ("1,234") and `is_comma_decimal` is false.
[[nodiscard]] double parse_number(std::string_view text, bool is_comma_decimal = false);
[[nodiscard]] bool is_number(std::string_view text);
/// Whether `text` is empty or a missing-value marker such as "NA", "#N/A" or "[Not Available]".
[[nodiscard]] bool is_missing(std::string_view text);
/// Whether `text` is a spreadsheet formula error, such as "#REF!".
[[nodiscard]] inline bool is_spreadsheet_error(std::string_view text) {
  return text.starts_with('#') && is_in_token_list(text, "#N/A #NAME? #REF! #VALUE! #DIV/0! #NUM! #NULL!");
}
/// Whether `text` has several tokens, at least one of which is common in titles and notes and is not in upper case.
[[nodiscard]] bool is_prose(std::string_view text);

/// Whether `text` is UTF-8 without control characters.
[[nodiscard]] bool is_plain_text(std::string_view text);
/// Truncates user-supplied `text` and replaces unprintable bytes, for use in a message.
[[nodiscard]] std::string sanitize_text(std::string_view text);
/// Formats `count` with thousands separators: "1,234,567".
[[nodiscard]] std::string format_with_commas(std::size_t count);

}  // namespace driversweep::io
