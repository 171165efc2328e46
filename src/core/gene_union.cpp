#include "core/gene_union.hpp"

#include <bit>
#include <cstdint>
#include <vector>

namespace driversweep {

Genes compute_union(std::span<const Genes> groups) {
  // A bitset is several times faster than sorting.
  constexpr std::size_t bits_per_word = 64;
  std::vector<std::uint64_t> bitset;
  for (const Genes& group : groups)
    for (const GeneId gene : group) {
      const std::size_t word_index = to_index(gene) / bits_per_word;
      if (word_index >= bitset.size()) bitset.resize(word_index + 1);
      bitset[word_index] |= std::uint64_t{1} << (to_index(gene) % bits_per_word);
    }
  Genes result;
  for (std::size_t word_index = 0; word_index < bitset.size(); ++word_index)
    for (std::uint64_t remaining_bits = bitset[word_index]; remaining_bits != 0; remaining_bits &= remaining_bits - 1)
      result.push_back(to_gene_id(word_index * bits_per_word + std::countr_zero(remaining_bits)));
  return result;
}

}  // namespace driversweep
