#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "driversweep/core/ids.hpp"

namespace driversweep::analysis {

/// Returns true if a cut has not separated the network into modules: its `threshold` is 0, so that the modules are
/// connected components, and one has more than 10 genes; or one module has more than 50 genes and more than all others
/// together. `threshold` is the point's parameter with Role::threshold, or NaN.
[[nodiscard]] inline bool is_degenerate_cut(double threshold, std::span<const Genes> modules) {
  std::size_t max_size = 0;
  std::size_t gene_count = 0;
  for (const Genes& module : modules) {
    max_size = std::max(max_size, module.size());
    gene_count += module.size();
  }
  return (threshold == 0 && max_size > 10) || (max_size > 50 && 2 * max_size > gene_count);
}

}  // namespace driversweep::analysis
