#pragma once

#include <cstddef>
#include <vector>

#include "randomize/block_matrix.hpp"

namespace driversweep::analysis {

/// A gene's events in one block.
struct GeneAlteration {
  randomize::BlockId block{};
  bool is_copy_number = false;
  bool lacks_chromosome = false;     ///< True for copy number without a known chromosome.
  std::vector<SampleId> patients{};  ///< Sorted.

  /// True if one physical event can cause both: they share a block, or may lie on one chromosome.
  [[nodiscard]] bool is_linked(const GeneAlteration& other) const {
    return block == other.block ||
           (is_copy_number && other.is_copy_number && (lacks_chromosome || other.lacks_chromosome));
  }
};

struct AlteredGene {
  GeneId gene{};
  std::vector<GeneAlteration> alterations{};
  std::vector<SampleId> patients{};  ///< The sorted union of the alterations' patients.
};

struct GeneSelection {
  std::vector<AlteredGene> genes;  ///< Sorted by id.
  Genes redundant_genes;           ///< Those that the limit per event skipped, in descending order of frequency.
};

/// So that one amplicon does not fill the selection, a gene is skipped if this many selected genes each share a
/// copy-number call of one block with it in at least half of its patients.
inline constexpr std::size_t max_genes_per_event = 3;

/// Selects the `max_count` genes of Study::heat_genes that are altered in the most patients of `dataset`. Ties go to
/// the smaller id. If at most `max_count` are altered, all of them are selected.
[[nodiscard]] GeneSelection select_frequent_genes(const Study& study, const Dataset& dataset,
                                                  const randomize::BlockMatrix& matrix, std::size_t max_count);

}  // namespace driversweep::analysis
