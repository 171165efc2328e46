#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "graph/cuts.hpp"

namespace driversweep::methods::hotnet2 {

/// One unweighted network with multiple heat vectors.
struct MultiHeatInput {
  const Network& network;
  diffusion::DiffusionOptions options;
  std::span<const std::vector<double>> heats;
};

/// The module sizes of one cut, unordered.
using ModuleSizes = std::vector<std::uint32_t>;

[[nodiscard]] std::vector<ModuleSizes> get_module_sizes(std::span<const graph::Cut> cuts);

struct MultiHeatModules {
  std::vector<std::vector<ModuleSizes>> sizes;  ///< Indexed by heat vector, then by rule.
  std::size_t solve_count = 0;
};

/// Returns the module sizes that compute_cuts() gives for each heat vector. Each rule must set `delta` and not
/// `should_split`. An arc's weight is proportional to the heat of its source, so one diffusion of the element-wise
/// maximum heat is reused, unless it has more than `capacity` arcs above the minimum δ.
[[nodiscard]] MultiHeatModules compute_multi_heat_modules(const MultiHeatInput& input,
                                                          std::span<const graph::CutRule> rules,
                                                          std::size_t capacity = 4 * graph::default_arc_capacity);

}  // namespace driversweep::methods::hotnet2
