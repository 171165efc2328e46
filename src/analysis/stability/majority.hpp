#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "driversweep/core/ids.hpp"

namespace driversweep::analysis {

/// Joins the genes that share a module in more than half of `results`. Modules are sorted by descending size, then by
/// their genes, and have at least two genes. `gene_count` is the number of genes in the study.
[[nodiscard]] std::vector<Genes> find_majority_modules(std::span<const std::span<const Genes>> results,
                                                       std::size_t gene_count);

}  // namespace driversweep::analysis
