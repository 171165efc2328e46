#include "methods/mexcowalk/neighbourhood_coverage.hpp"

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <cstdint>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "methods/mexcowalk/neighbourhood_coverage.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace driversweep::methods::mexcowalk::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Processes one SIMD vector of sample bits at a time, so that the bits of all genes stay in the cache.
std::vector<std::size_t> cover_neighbourhoods(const Cohort& cohort, const Network& network, const Genes& genes) {
  const hn::ScalableTag<std::uint64_t> tag;
  const std::size_t word_count = hn::Lanes(tag);
  const auto altered_bits = hwy::AllocateAligned<std::uint64_t>((network.get_gene_count() + 1) * word_count);
  const auto get_gene_bits = [&](GeneId gene) { return altered_bits.get() + to_index(gene) * word_count; };
  std::uint64_t* const union_bits = altered_bits.get() + network.get_gene_count() * word_count;
  const auto& [offsets, samples] = cohort.altered;
  std::vector<std::uint32_t> next_indices = offsets;
  std::vector<std::size_t> covered_counts(network.get_gene_count());
  for (std::size_t first_sample = 0; first_sample < cohort.get_sample_count(); first_sample += 64 * word_count) {
    for (const GeneId gene : genes) {
      hn::Store(hn::Zero(tag), tag, get_gene_bits(gene));
      std::uint32_t entry_index = next_indices[to_index(gene)];
      for (;
           entry_index < offsets[to_index(gene) + 1] && to_index(samples[entry_index]) < first_sample + 64 * word_count;
           ++entry_index)
        get_gene_bits(gene)[(to_index(samples[entry_index]) - first_sample) / 64] |=
            std::uint64_t{1} << (to_index(samples[entry_index]) % 64);
      next_indices[to_index(gene)] = entry_index;
    }
    for (const GeneId gene : genes) {
      auto union_vector = hn::Load(tag, get_gene_bits(gene));
      for (const GeneId neighbour : network.neighbours[gene])
        union_vector = hn::Or(union_vector, hn::Load(tag, get_gene_bits(neighbour)));
      hn::Store(union_vector, tag, union_bits);
      std::size_t bit_count = 0;
      for (std::size_t word_index = 0; word_index < word_count; ++word_index)
        bit_count += hwy::PopCount(union_bits[word_index]);
      covered_counts[to_index(gene)] += bit_count;
    }
  }
  return covered_counts;
}

}  // namespace driversweep::methods::mexcowalk::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace driversweep::methods::mexcowalk {

HWY_EXPORT(cover_neighbourhoods);

std::vector<std::size_t> compute_neighbourhood_coverage(const Cohort& cohort, const Network& network) {
  Genes genes;
  for (std::size_t gene = 0; gene < network.get_gene_count(); ++gene)
    if (network.contains(to_gene_id(gene))) genes.push_back(to_gene_id(gene));
  return HWY_DYNAMIC_DISPATCH(cover_neighbourhoods)(cohort, network, genes);
}

}  // namespace driversweep::methods::mexcowalk
#endif
