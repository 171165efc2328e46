#include "driversweep/core/dataset.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace driversweep {

Randomization parse_randomization(std::string_view name) {
  const auto* iterator = std::ranges::find(randomization_names, name);
  if (iterator == randomization_names.end()) throw std::runtime_error{"unknown randomization " + std::string{name}};
  return static_cast<Randomization>(iterator - randomization_names.begin());
}

}  // namespace driversweep
