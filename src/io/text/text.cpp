#include "io/text/text.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <boost/locale/utf.hpp>
#include <cmath>
#include <memory>

namespace driversweep::io {
namespace {

// The C library's versions depend on the locale.
char to_upper(char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c; }
char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
bool is_ascii_character(char c) { return static_cast<unsigned char>(c) < 0x80; }
bool is_ascii(std::string_view text) { return std::ranges::all_of(text, is_ascii_character); }
bool is_blank(char c) { return static_cast<unsigned char>(c) <= ' '; }

/// Returns NaN unless all of `text` is a number with `decimal_mark`.
double parse_decimal(std::string_view text, char decimal_mark) {
  double value = 0;
  const char* begin = std::to_address(text.begin());
  const char* end = std::to_address(text.end());
  const fast_float::parse_options options{fast_float::chars_format::general, decimal_mark};
  const auto result = fast_float::from_chars_advanced(begin, end, value, options);
  return result.ec == std::errc{} && result.ptr == end ? value : std::nan("");
}

}  // namespace

std::string fold_to_ascii(std::string_view text) {
  namespace utf = boost::locale::utf;
  constexpr utf::code_point full_width_offset = U'\uFF01' - U'!';
  if (is_ascii(text)) return std::string{text};
  std::string result;
  for (auto iterator = text.begin(); iterator != text.end();) {
    const auto start = iterator;
    const utf::code_point code = utf::utf_traits<char>::decode(iterator, text.end());
    if (code == U'\u00A0' || code == U'\u3000')
      result += ' ';
    else if (code >= U'\uFF01' && code <= U'\uFF5E')
      result += static_cast<char>(code - full_width_offset);
    else
      result.append(start, iterator);
  }
  return result;
}

std::string_view trim_whitespace(std::string_view text) {
  for (std::size_t previous_size = text.size() + 1; text.size() < previous_size;) {
    previous_size = text.size();
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    if (text.empty() || (is_ascii_character(text.front()) && is_ascii_character(text.back()))) break;
    for (const std::string_view invisible_character : {"\u00A0", "\u200B", "\u3000", "\uFEFF"}) {
      if (text.starts_with(invisible_character)) text.remove_prefix(invisible_character.size());
      if (text.ends_with(invisible_character)) text.remove_suffix(invisible_character.size());
    }
  }
  return text;
}

std::string to_upper_case(std::string_view text) {
  std::string result{text};
  for (char& c : result) c = to_upper(c);
  return result;
}

std::string to_lower_case(std::string_view text) {
  std::string result{text};
  for (char& c : result) c = to_lower(c);
  return result;
}

bool equals_ignore_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, [](char x, char y) { return to_lower(x) == to_lower(y); });
}

std::string to_column_key(std::string_view text) {
  std::string key;
  for (const char c : fold_to_ascii(text)) {
    const char lower = to_lower(c);
    if ((lower >= 'a' && lower <= 'z') || is_digit(c)) key += lower;
  }
  return key;
}

bool is_in_token_list(std::string_view token, std::string_view token_list) {
  while (!token_list.empty()) {
    const std::size_t end = std::min(token_list.find(' '), token_list.size());
    if (token_list.substr(0, end) == token) return true;
    token_list.remove_prefix(std::min(end + 1, token_list.size()));
  }
  return false;
}

std::vector<std::string_view> split_tokens(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> tokens;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of(separators), text.size());
    if (const std::string_view token = trim_whitespace(text.substr(0, end)); !token.empty()) tokens.push_back(token);
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return tokens;
}

double parse_number(std::string_view text, bool is_comma_decimal) {
  if (text.starts_with('+')) text.remove_prefix(1);
  const double point_value = parse_decimal(text, '.');
  if (!std::isnan(point_value)) return point_value;
  if (constexpr std::string_view minus = "\u2212"; text.starts_with(minus))
    return -parse_decimal(text.substr(minus.size()), '.');
  if (!is_ascii(text)) {
    const std::string folded_text = fold_to_ascii(text);
    return is_ascii(folded_text) ? parse_number(folded_text, is_comma_decimal) : point_value;
  }
  const std::size_t comma_position = text.find(',');
  if (comma_position == std::string_view::npos) return point_value;
  const double value = parse_decimal(text, ',');
  const bool may_be_thousands = text.size() - comma_position == 4 && std::abs(value) >= 1;
  return may_be_thousands && !is_comma_decimal ? point_value : value;
}

bool is_number(std::string_view text) { return !std::isnan(parse_number(text, true)); }

bool is_missing(std::string_view text) {
  const bool is_bracketed = text.starts_with('[') && text.ends_with(']');
  constexpr std::size_t max_marker_length = 7;
  if (text.empty() || is_bracketed) return true;
  // Nearly every name is tested, and few start like a marker.
  const char first = to_lower(text.front());
  if (text.size() > max_marker_length || is_digit(first) || (first >= 'a' && first != 'n' && first != 'u'))
    return false;
  return is_in_token_list(to_lower_case(text), "na n/a #n/a <na> nan null none unknown . - -- '-- ?");
}

bool is_prose(std::string_view text) {
  constexpr std::string_view common_tokens =
      "of in the for from by with and our my list table note notes source data export exported generated created "
      "downloaded version cohort cancer driver drivers gene genes mutations samples network interactions edges";
  const auto tokens = split_tokens(text);
  return tokens.size() > 1 && std::ranges::any_of(tokens, [&](std::string_view token) {
           return is_in_token_list(to_column_key(token), common_tokens) && token != to_upper_case(token);
         });
}

bool is_plain_text(std::string_view text) {
  namespace utf = boost::locale::utf;
  for (auto iterator = text.begin(); iterator != text.end();) {
    const utf::code_point code = utf::utf_traits<char>::decode(iterator, text.end());
    if (code == utf::illegal || code == utf::incomplete || code < ' ' || (code >= 0x7F && code < 0xA0)) return false;
  }
  return true;
}

std::string sanitize_text(std::string_view text) {
  constexpr std::size_t max_length = 60;
  std::string result{text.substr(0, max_length)};
  if (!is_plain_text(result)) std::ranges::replace_if(result, [](unsigned char c) { return c < ' ' || c > '~'; }, '?');
  return text.size() > max_length ? result + "..." : result;
}

std::string format_with_commas(std::size_t count) {
  std::string digits = std::to_string(count);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  return digits;
}

}  // namespace driversweep::io
