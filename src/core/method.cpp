#include "driversweep/core/method.hpp"

#include <algorithm>

#include "driversweep/core/error.hpp"

namespace driversweep {

std::string_view Method::find_parameter_name(Role role) const {
  const auto iterator = std::ranges::find(parameters, role, &Parameter::role);
  return iterator == parameters.end() ? std::string_view{} : iterator->name;
}

const Method& get_method(std::span<const Method> methods, std::string_view name) {
  const auto iterator = std::ranges::find(methods, name, &Method::name);
  if (iterator == methods.end())
    throw InputError{"this version does not support the method of the results file: " + std::string{name} +
                     "; use a newer driversweep"};
  return *iterator;
}

}  // namespace driversweep
