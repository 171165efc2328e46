#pragma once

#include <cstdint>
#include <string_view>

#include "driversweep/core/mutation.hpp"

// Parsers of genomic coordinates. Each returns 0, or Base::other, for text that it does not recognise.
namespace driversweep::io {

/// Accepts "17", "chr17", "chrX", a locus such as "17:7675088", and a cytoband such as "17p13.1".
[[nodiscard]] Chromosome parse_chromosome(std::string_view text);

/// Retains the lowest non-zero chromosome, so that the result is independent of row order.
inline void merge_chromosome(Chromosome& stored, Chromosome chromosome) {
  if (chromosome != 0 && (stored == 0 || chromosome < stored)) stored = chromosome;
}

/// Accepts "7675088", R's "7e+06", and the start of a locus such as "17:7675088-7675090".
[[nodiscard]] std::uint32_t parse_position(std::string_view text);

/// Returns the first amino-acid position of "p.R175H", "R175H", "ENSP00000269305.4:p.Arg175His" or "175/393".
[[nodiscard]] std::uint32_t parse_codon(std::string_view text);

[[nodiscard]] Base parse_base(std::string_view allele);

}  // namespace driversweep::io
