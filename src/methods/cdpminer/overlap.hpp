#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "methods/cdpminer/selection.hpp"

namespace driversweep::methods::cdpminer {

/// Genes whose copy-number calls have at least this correlation are linked, as adjacent genes on a chromosome are.
inline constexpr double min_linked_correlation = 0.3;

/// A gene overlaps a pathway that contains it or a gene linked to it. Such a gene in the partner pathway is no evidence
/// of co-alteration: a single event is counted in both pathways.
class Overlap {
 public:
  /// `samples` are the sorted ids of the cohort's samples in `copy_number`.
  Overlap(const Selection& selection, const Alterations& copy_number, std::span<const SampleId> samples);

  [[nodiscard]] bool has_overlap(std::uint32_t gene, std::uint32_t pathway) const {
    return overlap_flags_[gene * pathway_count_ + pathway] != 0;
  }
  /// The number of pathway genes that are linked to another.
  [[nodiscard]] std::size_t get_linked_gene_count() const { return linked_gene_count_; }

 private:
  std::size_t pathway_count_;
  std::vector<std::uint8_t> overlap_flags_;
  std::size_t linked_gene_count_ = 0;
};

}  // namespace driversweep::methods::cdpminer
