#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "analysis/scores/point_scores.hpp"
#include "driversweep/core/cohort.hpp"
#include "driversweep/core/network.hpp"

namespace driversweep::analysis {

/// Finds U(M), the samples in which any gene of a group is altered.
class CoveredSampleFinder {
 public:
  explicit CoveredSampleFinder(const Cohort& cohort);

  /// The samples are unordered, and the span is valid until the next call.
  [[nodiscard]] std::span<const SampleId> find_samples(std::span<const GeneId> genes);
  /// The number of samples covered in the last find_samples() call, excluding its most frequently altered gene.
  [[nodiscard]] std::size_t get_count_without_top_gene() const { return count_without_top_gene_; }

 private:
  /// Appends the uncovered samples of `gene` after the first `count` samples, and returns the new count.
  [[nodiscard]] std::size_t append_samples(GeneId gene, std::size_t count);

  const Cohort& cohort_;
  std::vector<std::uint32_t> last_call_by_sample_;  ///< The last call that visited each sample.
  std::vector<SampleId> covered_samples_;
  std::uint32_t call_count_ = 0;
  std::size_t count_without_top_gene_ = 0;
};

/// Size, coverage and exclusivity of a task's distinct groups, and the DMSS of a point.
class GroupMeasures {
 public:
  explicit GroupMeasures(const Cohort& cohort) : cohort_{cohort} {}

  void add(std::span<const GeneId> genes, std::size_t covered_count);

  /// (sum of RS_q MEX_q) (sum of (1 - RS_q) CO_q) / (sum of (1 - RS_q)), where RS_q is module q's fraction of the
  /// genes. For a single module the second factor is its CO. Returns 0 if `groups` is empty.
  [[nodiscard]] double compute_dmss(std::span<const std::uint32_t> groups) const;

  void write_columns(PointScores& point) const;

 private:
  struct Measures {
    std::size_t size;
    double coverage;
    double exclusivity;
    std::size_t single_sample_gene_count;
  };

  const Cohort& cohort_;
  std::vector<Measures> measures_;
};

/// For each group, 1 if the network's edges among its genes connect them all, else 0.
[[nodiscard]] std::vector<std::int64_t> compute_connectivity_flags(const Network& network,
                                                                   std::span<const Genes* const> groups);

}  // namespace driversweep::analysis
