#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace driversweep::analysis {

/// Per-sample arrays are padded with infinity to a multiple of this length.
inline constexpr std::size_t sample_alignment = 32;

/// Sets `distances` to each sample's squared Euclidean distance from `query_sample` over `gene_values`.
void compute_distances(std::span<const std::vector<double>> gene_values, std::size_t query_sample,
                       std::span<double> distances);

/// The index of the first minimum of `distances`.
[[nodiscard]] std::size_t find_nearest_sample(std::span<const double> distances);

}  // namespace driversweep::analysis
