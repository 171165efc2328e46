#pragma once

#include <span>

#include "driversweep/core/ids.hpp"

namespace driversweep {

/// The sorted union of `groups`, without duplicates.
[[nodiscard]] Genes compute_union(std::span<const Genes> groups);

}  // namespace driversweep
