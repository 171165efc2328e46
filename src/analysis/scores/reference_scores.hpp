#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "analysis/scores/hypothesis_tests.hpp"
#include "driversweep/core/study.hpp"
#include "driversweep/core/table.hpp"

namespace driversweep::analysis {

/// Returns a mask of length `gene_count` that is 1 for each of `genes`.
[[nodiscard]] std::vector<std::uint8_t> make_membership_mask(std::span<const GeneId> genes, std::size_t gene_count);

/// Counts the `genes` that are set in `membership_mask`.
[[nodiscard]] std::size_t count_members(std::span<const GeneId> genes, std::span<const std::uint8_t> membership_mask);

/// Compares a result's genes, and equally many of the most frequently altered genes, with each reference list.
class ReferenceScores {
 public:
  ReferenceScores(std::span<const Reference> references, const Cohort& cohort, const Genes& universe,
                  const Hypergeometric& hypergeometric);

  /// Adds the columns of `points` for `genes`, which are distinct and lie in the universe.
  void write(std::span<const GeneId> genes, Row& cells) const;

 private:
  struct ReferenceIndex {
    const Reference* reference;
    std::vector<std::uint8_t> membership_mask;
    std::vector<std::uint32_t> hits_by_frequency;  ///< Among the 0, 1, 2, ... most frequent genes of the universe.
  };

  std::size_t universe_size_;
  const Hypergeometric& hypergeometric_;
  std::vector<ReferenceIndex> reference_indices_;
};

}  // namespace driversweep::analysis
