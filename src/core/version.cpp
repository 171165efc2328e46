#include "driversweep/core/version.hpp"

namespace driversweep {

std::string_view get_version() { return DRIVERSWEEP_VERSION; }

}  // namespace driversweep
