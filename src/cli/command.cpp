#include "cli/command.hpp"

#include <format>
#include <stdexcept>

#include "core/format.hpp"
#include "sweep/config/entry.hpp"

namespace driversweep::cli {

std::string Option::format_description() const {
  std::string text = help;
  if (!choices.empty()) text += std::format(":{}{}", choices.size() > 3 ? '\n' : ' ', join(choices, ", "));
  if (!default_value.empty()) text += std::format(" (default {})", default_value);
  if (is_required && !is_positional()) text += " (required)";
  return text;
}

std::string Option::format_value_name() const {
  if (kind == Kind::flag || is_positional()) return "";
  const char* default_placeholder = kind == Kind::integer ? "N" : kind == Kind::real ? "NUMBER" : "NAME";
  return (placeholder.empty() ? default_placeholder : placeholder) + (kind == Kind::list ? " ..." : "");
}

std::vector<std::string> Arguments::get_strings(std::string_view name) const {
  const auto iterator = values.find(name);
  return iterator == values.end() ? std::vector<std::string>{} : iterator->second;
}

std::string Arguments::get_string(std::string_view name) const {
  const std::vector<std::string> option_values = get_strings(name);
  return option_values.empty() ? "" : option_values.back();
}

std::int64_t Arguments::get_integer(std::string_view name) const { return static_cast<std::int64_t>(get_real(name)); }

double Arguments::get_real(std::string_view name) const {
  if (!has_value(name)) throw std::logic_error{std::format("{} has no value", name)};
  return sweep::Entry{.kind = sweep::Entry::Kind::scalar, .value = get_string(name)}.parse_real();
}

}  // namespace driversweep::cli
