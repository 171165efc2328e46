#pragma once

#include "driversweep/core/network.hpp"

namespace driversweep::methods::hierarchical_hotnet {

/// Returns the β, to two decimals, at which a connected network diffuses equal heat to neighbours and to
/// non-neighbours; 0.5 if there is no such β in [0.01, 0.99].
[[nodiscard]] double find_balanced_beta(const Network& network);

}  // namespace driversweep::methods::hierarchical_hotnet
