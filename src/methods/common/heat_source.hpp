#pragma once

#include <cstdint>

namespace driversweep::methods {

/// The heat of a diffusion method.
enum class HeatSource : std::uint8_t {
  frequency,  ///< Dataset::heat: the alteration frequency, or the user's gene scores.
  selection   ///< DriverWalk's posterior probability without a network.
};

}  // namespace driversweep::methods
