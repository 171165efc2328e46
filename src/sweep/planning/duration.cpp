#include "sweep/planning/duration.hpp"

#include <format>

namespace driversweep::sweep {

std::string format_duration(double seconds) {
  if (seconds < 10) return std::format("{:.2f} s", seconds);
  if (seconds < 120) return std::format("{:.0f} s", seconds);
  if (seconds < 7200) return std::format("{:.0f} min", seconds / 60);
  return std::format("{:.1f} h", seconds / 3600);
}

}  // namespace driversweep::sweep
