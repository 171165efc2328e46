#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "diffusion/diffusion.hpp"

namespace driversweep::graph {

/// The arcs of a diffusion with weight ≥ `lower_bound`. If they exceed the capacity, arcs made redundant by heavier
/// paths are omitted, which preserves the strongly connected components of the full diffusion at every threshold ≥
/// `lower_bound`.
struct HeavyArcs {
  std::vector<diffusion::Arc> arcs;
  double lower_bound = 0;
  double complete_lower_bound = 0;  ///< Every arc whose weight may reach this value is included.
};

/// Arc count above which redundant arcs are pruned: 24 MB.
inline constexpr std::size_t default_arc_capacity = std::size_t{1} << 20U;

/// Takes the collected arcs and the current lower bound, and returns a new lower bound that is not smaller. It may
/// reorder the arcs.
using LowerBoundUpdater = std::function<double(std::span<diffusion::Arc>, double)>;

/// `update_lower_bound`, if set, is called periodically as the arc list grows.
[[nodiscard]] HeavyArcs collect_heavy_arcs(diffusion::Diffusion& diffusion, const diffusion::ScanOptions& options,
                                           std::size_t capacity = default_arc_capacity,
                                           const LowerBoundUpdater& update_lower_bound = {});

}  // namespace driversweep::graph
