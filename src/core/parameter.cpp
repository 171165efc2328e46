#include "driversweep/core/parameter.hpp"

#include <stdexcept>

namespace driversweep {
namespace {

const Value& get_setting_value(const Settings& settings, std::string_view name) {
  const auto iterator = settings.values.find(name);
  if (iterator == settings.values.end()) throw std::logic_error{"parameter " + std::string{name} + " is not set"};
  return iterator->second;
}

}  // namespace

std::int64_t Settings::get_integer(std::string_view name) const {
  return std::get<std::int64_t>(get_setting_value(*this, name));
}
double Settings::get_real(std::string_view name) const { return std::get<double>(get_setting_value(*this, name)); }
const std::string& Settings::get_choice(std::string_view name) const {
  return std::get<std::string>(get_setting_value(*this, name));
}

}  // namespace driversweep
