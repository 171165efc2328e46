#pragma once

#include <Eigen/Core>
#include <memory>
#include <span>
#include <vector>

#include "driversweep/core/cohort.hpp"
#include "driversweep/core/network.hpp"

namespace driversweep::methods::driverwalk {

/// Affinities are scaled by their mean among this many top-ranked genes, so they do not depend on the cut.
inline constexpr std::size_t affinity_reference_count = 100;

/// Clusters merge while their mean affinity is at least this multiple of that mean.
inline constexpr double min_module_affinity = 5;

/// The closeness of each pair of `genes`, which are in rank order: the mean over `networks` of the weight of their
/// walks of one and two steps, each network scaled to a mean of 1. The diagonal is 0.
[[nodiscard]] Eigen::MatrixXf compute_closeness(std::span<const GeneId> genes,
                                                std::span<const std::shared_ptr<const Network>> networks);

/// Multiplies the closeness of each pair by √((expected + 3) / (observed + 3)), at most 1.5, for the number of samples
/// in which both genes are altered: exclusive genes attract each other, and co-occurring genes repel.
[[nodiscard]] Eigen::MatrixXf compute_affinities(Eigen::MatrixXf closeness, std::span<const GeneId> genes,
                                                 const Cohort& cohort);

/// Average linkage: merges the two clusters of highest mean affinity while that is at least `min_affinity`. Returns
/// the clusters as sorted indices into `affinities`, ordered by their first index.
[[nodiscard]] std::vector<std::vector<std::size_t>> cluster_by_average_linkage(Eigen::MatrixXf affinities,
                                                                               double min_affinity);

}  // namespace driversweep::methods::driverwalk
