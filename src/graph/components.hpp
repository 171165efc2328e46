#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "diffusion/diffusion.hpp"

namespace driversweep::graph {

/// The strongly connected components of the arcs whose lower bound is ≥ `threshold`.
struct ProvenComponents {
  ProvenComponents(std::size_t gene_count, std::span<const diffusion::Arc> arcs, double threshold);

  std::vector<std::uint32_t> component_of_gene;
  std::vector<std::uint32_t> sizes;
};

}  // namespace driversweep::graph
