#pragma once

#include <cstdint>

#include "driversweep/core/ids.hpp"

namespace driversweep {

/// The consequence of a mutation for its gene's protein.
enum class VariantClass : std::uint8_t {
  unknown,  ///< The input has no classification, or a counted one that is none of the following.
  silent,
  missense,
  in_frame,
  nonsense,
  frameshift,
  splice_site,
  nonstop,
  start_loss
};

/// A single-nucleotide allele. `other` is an insertion, a deletion, several bases or an absent allele.
enum class Base : std::uint8_t { other, a, c, g, t };

/// 1 to 22 for the autosomes, 23 for X, 24 for Y, and 0 if absent or any other contig.
using Chromosome = std::uint8_t;

/// One somatic coding mutation. `position` and `codon` start at 1, and are 0 if the input lacks them.
struct Mutation {
  SampleId sample{};
  GeneId gene{};
  std::uint32_t position = 0;
  std::uint32_t codon = 0;
  VariantClass variant_class = VariantClass::unknown;
  Chromosome chromosome = 0;
  Base reference_allele = Base::other;
  Base alternate_allele = Base::other;

  auto operator<=>(const Mutation&) const = default;
  void serialize(auto& archive) {
    archive(sample, gene, position, codon, variant_class, chromosome, reference_allele, alternate_allele);
  }
};

}  // namespace driversweep
