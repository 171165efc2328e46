#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "graph/cuts.hpp"
#include "graph/hierarchy.hpp"

namespace driversweep::graph {

/// Returns `rule.measure` for components of the given `sizes`.
[[nodiscard]] std::size_t compute_measure(const CutRule& rule, std::span<const std::uint32_t> sizes);

/// Returns the minimum arc weight that a cut at `delta` retains.
[[nodiscard]] double get_min_retained_weight(const CutRule& rule, double delta);

/// Rounds `delta` up to 6 significant digits, so a replicate that ties with the observed δ still counts against it.
[[nodiscard]] double round_delta(double delta);

/// Each rule's δ, and arcs whose bounds are tight enough to determine its cut.
struct Thresholds {
  std::vector<double> deltas;  ///< With `should_round_delta`, lower bounds that give the same cut and round_delta().
  /// For a cut at or above `complete_lower_bound`, an arc inside a module is retained if and only if its lower bound
  /// passes the threshold.
  HeavyArcs heavy_arcs;
  std::vector<Merge> merges;  ///< Exact for the modules of every cut.
};

/// Each of `rules` must have a positive `delta`, or a `limit` that the full diffusion exceeds.
[[nodiscard]] Thresholds find_thresholds(diffusion::Diffusion& diffusion, std::span<const CutRule> rules,
                                         const CutOptions& options);

}  // namespace driversweep::graph
