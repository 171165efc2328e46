#include "sweep/config/entry.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <format>

#include "driversweep/core/error.hpp"
#include "io/text/suggestion.hpp"

namespace driversweep::sweep {
namespace {

bool try_parse_number(const std::string& text, auto& number) {
  const char* end = text.data() + text.size();
  const auto [parse_end, error] = std::from_chars(text.data(), end, number);
  return error == std::errc{} && parse_end == end;
}

}  // namespace

void Entry::throw_error(const std::string& message) const { throw InputError{source, line, message}; }

const std::string& Entry::get_text() const {
  if (kind != Kind::scalar)
    throw_error(std::format("{} holds a {}; give one value", key, is_table() ? "table" : "list"));
  return value;
}

double Entry::parse_real() const {
  double number = 0;
  if (!try_parse_number(get_text(), number) || std::isnan(number))
    throw_error(std::format("{} is \"{}\"; give a number, written like 0.5 or 100", key, value));
  return number;
}

std::int64_t Entry::parse_integer(std::int64_t minimum, std::int64_t maximum) const {
  std::int64_t number = 0;
  bool is_integer = try_parse_number(get_text(), number);
  if (!is_integer) {
    constexpr double max_exact_integer = 0x1p53;
    const double real_value = parse_real();  // Such as 1e3.
    is_integer = std::abs(real_value) <= max_exact_integer && real_value == std::floor(real_value);
    if (is_integer) number = static_cast<std::int64_t>(real_value);
  }
  if (!is_integer || number < minimum || number > maximum)
    throw_error(std::format("{} is {}; give an integer from {} to {}", key, value, minimum, maximum));
  return number;
}

bool Entry::parse_boolean() const {
  if (get_text() != "true" && value != "false")
    throw_error(std::format("{} is \"{}\"; give true or false", key, value));
  return value == "true";
}

std::span<const Entry> Entry::get_items() const { return kind == Kind::list ? children : std::span{this, 1}; }

std::span<const Entry> Entry::get_members() const {
  if (!is_table()) throw_error(std::format("{0} is a section; write [{0}] with its keys below it", key));
  return children;
}

const Entry* Entry::find(std::string_view member_name) const {
  for (const Entry& entry : get_members())
    if (entry.name == member_name) return &entry;
  return nullptr;
}

void Entry::validate_keys(std::span<const std::string> allowed_keys) const {
  for (const Entry& entry : get_members())
    if (std::ranges::find(allowed_keys, entry.name) == allowed_keys.end())
      entry.throw_error(std::format("unknown key {}; {}", entry.key, io::format_suggestion(entry.name, allowed_keys)));
}

Entry& Entry::get_or_add_member(const std::string& member_name, const std::string& flag) {
  if (kind == Kind::scalar) {
    children = {Entry{*this}};
    children.front().name = "file";
    kind = Kind::inline_table;
  }
  if (const Entry* existing_entry = find(member_name))
    return children[static_cast<std::size_t>(existing_entry - children.data())];
  children.push_back({.name = member_name,
                      .key = key.empty() ? member_name : key + "." + member_name,
                      .source = flag,
                      .is_from_flag = true});
  return children.back();
}

void Entry::assign(std::span<const std::string> arguments, const std::string& flag) {
  Entry list{.kind = Kind::list, .name = name, .key = key, .source = flag, .is_from_flag = true};
  for (const std::string& argument : arguments)
    list.children.push_back(
        {.kind = Kind::scalar, .name = name, .key = key, .value = argument, .source = flag, .is_from_flag = true});
  *this = std::move(arguments.size() == 1 ? list.children.front() : list);
}

void Entry::merge_overrides(const Entry& other) {
  for (const Entry& entry : other.get_members()) {
    Entry& target = get_or_add_member(entry.name, entry.source);
    if (entry.kind == Kind::section)
      target.merge_overrides(entry);
    else
      target = entry;
  }
}

}  // namespace driversweep::sweep
