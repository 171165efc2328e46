#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "driversweep/core/cohort.hpp"
#include "driversweep/core/network.hpp"
#include "driversweep/core/table.hpp"

// An edge's overlap is the number of samples in which both its genes are altered. With fixed margins, a lower overlap
// means a higher coverage.
namespace driversweep::methods::memcover {

/// Counts the overlaps of a network's edges, in cohorts that all have the same margins.
class OverlapCounter {
 public:
  OverlapCounter(const Cohort& margins, const Network& network);

  /// Returns the overlaps in an internal edge order. Valid until the next call.
  [[nodiscard]] std::span<const std::uint32_t> count_overlaps(const Cohort& cohort);
  /// Maps each index of the network's edge list to its index in the internal order.
  [[nodiscard]] std::span<const std::uint32_t> get_edge_indices() const { return edge_indices_; }

 private:
  SparseRows<GeneId, GeneId> rarer_neighbours_;  ///< Each row is sorted by ascending alteration count.
  std::vector<std::uint32_t> edge_indices_;
  std::vector<std::uint8_t> marked_;
  std::vector<std::uint32_t> overlaps_;
};

/// For each edge, the number of cohorts with each overlap value.
class OverlapHistograms {
 public:
  explicit OverlapHistograms(std::size_t edge_count) : dense_counts_(edge_count * dense_bin_count) {}

  void add_overlaps(std::span<const std::uint32_t> overlaps);
  /// Serializes the histograms at `edge_indices` as the tables of a start.
  [[nodiscard]] Tables to_tables(std::span<const std::uint32_t> edge_indices) const;

 private:
  static constexpr std::uint32_t dense_bin_count = 8;

  std::vector<std::uint32_t> dense_counts_;  ///< Row-major: edge × overlap.
  std::unordered_map<std::size_t, std::vector<std::uint32_t>>
      overflow_counts_;  ///< Overlaps ≥ dense_bin_count; sparse.
};

/// The numbers of permuted cohorts in which an edge's coverage is greater than, or equal to, the observed one.
struct ExceedanceCounts {
  std::uint32_t greater_count = 0;
  std::uint32_t tied_count = 0;
};

/// Returns the counts of each edge, from `overlaps` and the stored histograms of all `batches`.
[[nodiscard]] std::vector<ExceedanceCounts> count_exceedances(std::span<const Tables> batches,
                                                              std::span<const std::uint32_t> overlaps);

}  // namespace driversweep::methods::memcover
