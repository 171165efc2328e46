#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <utility>

#include "randomize/gene_lists.hpp"
#include "randomize/shuffles.hpp"

namespace driversweep::randomize {
namespace {

constexpr std::size_t huge_page_size = std::size_t{2} << 20U;

/// A zero-initialized array for random access. With small pages, most accesses would miss the TLB.
template <class T>
std::vector<T> allocate_huge_page_array(std::size_t size) {
  std::vector<T> values;
  values.reserve(size);
  void* address = values.data();
  std::size_t byte_count = size * sizeof(T);
  if (std::align(huge_page_size, huge_page_size, address, byte_count) != nullptr)
    (void)madvise(address, byte_count / huge_page_size * huge_page_size, MADV_HUGEPAGE);  // Only a hint.
  values.resize(size);
  return values;
}

/// An adjacency bitset: one bit for each unordered pair of nodes.
class EdgeSet {
 public:
  explicit EdgeSet(std::size_t node_count)
      : words_{allocate_huge_page_array<std::uint64_t>(node_count * (node_count + 1) / 128 + 1)} {}

  [[nodiscard]] static std::size_t get_bit_index(std::uint32_t a, std::uint32_t b) {
    const std::size_t max_node = std::max(a, b);
    return max_node * (max_node - 1) / 2 + (a ^ b ^ max_node);
  }

  [[nodiscard]] bool contains(std::size_t bit_index) const {
    return ((words_[bit_index / 64] >> (bit_index % 64)) & 1U) != 0;
  }
  void flip(std::size_t bit_index) { words_[bit_index / 64] ^= std::uint64_t{1} << (bit_index % 64); }
  void prefetch(std::size_t bit_index) const { __builtin_prefetch(&words_[bit_index / 64]); }

 private:
  std::vector<std::uint64_t> words_;
};

/// A proposal to replace edges a-b and c-d by a-d and c-b.
struct EdgeSwap {
  std::size_t first_index = 0;               ///< The index of b in `endpoints`.
  std::size_t second_index = 0;              ///< The index of d in `endpoints`.
  std::array<std::uint32_t, 4> nodes{};      ///< a, b, c and d at the last load_endpoints().
  std::array<std::size_t, 4> bit_indices{};  ///< Of a-b, c-d, a-d and c-b in the EdgeSet.

  void load_endpoints(std::span<const std::uint32_t> endpoints) {
    const auto [a, b, c, d] = nodes = {endpoints[first_index ^ 1U], endpoints[first_index],
                                       endpoints[second_index ^ 1U], endpoints[second_index]};
    bit_indices = {EdgeSet::get_bit_index(a, b), EdgeSet::get_bit_index(c, d), EdgeSet::get_bit_index(a, d),
                   EdgeSet::get_bit_index(c, b)};
  }

  /// Applies the swap if the graph remains simple.
  void try_swap(std::span<std::uint32_t> endpoints, EdgeSet& edge_set) {
    const auto& [a, b, c, d] = nodes;
    if (a != endpoints[first_index ^ 1U] || b != endpoints[first_index] || c != endpoints[second_index ^ 1U] ||
        d != endpoints[second_index])
      load_endpoints(endpoints);
    if (a == d || c == b || edge_set.contains(bit_indices[2]) || edge_set.contains(bit_indices[3])) return;
    endpoints[first_index] = d;
    endpoints[second_index] = b;
#pragma GCC unroll 4
    for (const std::size_t bit_index : bit_indices) edge_set.flip(bit_index);
  }
};

/// Edge e joins endpoints[2e] and endpoints[2e + 1]. Each edge in turn proposes to swap its second endpoint with a
/// random endpoint. This step is self-inverse, so the stationary distribution is uniform.
[[gnu::flatten]] void swap_endpoints(std::span<std::uint32_t> endpoints, std::size_t node_count,
                                     std::size_t attempt_count, RandomStream& random) {
  EdgeSet edge_set{node_count};
  for (std::size_t endpoint_index = 0; endpoint_index < endpoints.size(); endpoint_index += 2)
    edge_set.flip(EdgeSet::get_bit_index(endpoints[endpoint_index], endpoints[endpoint_index + 1]));
  // Software pipeline: a swap is drawn, loaded and attempted `prefetch_distance` steps apart, to hide cache misses.
  constexpr std::size_t prefetch_distance = 16;
  std::array<EdgeSwap, 2 * prefetch_distance> queue;
  for (std::size_t step = 0, next_index = 1; step < attempt_count + queue.size(); ++step) {
    EdgeSwap& oldest = queue[step % queue.size()];
    if (step >= queue.size()) oldest.try_swap(endpoints, edge_set);
    if (step < attempt_count) {
      oldest.first_index = std::exchange(next_index, next_index + 2 < endpoints.size() ? next_index + 2 : 1);
      oldest.second_index = random.draw_below(endpoints.size());
      __builtin_prefetch(&endpoints[oldest.second_index]);
    }
    EdgeSwap& prefetched_swap = queue[(step + prefetch_distance) % queue.size()];
    prefetched_swap.load_endpoints(endpoints);
#pragma GCC unroll 4
    for (const std::size_t bit_index : prefetched_swap.bit_indices) edge_set.prefetch(bit_index);
  }
}

}  // namespace

Network rewire_edges(const Network& network, std::size_t attempts_per_edge, RandomStream& random) {
  if (network.get_edge_count() == 0) return network;
  // Hubs come first, so that the most frequently accessed pairs are adjacent in memory.
  Genes nodes = filter_genes(network.get_gene_count(), [&](GeneId gene) { return network.contains(gene); });
  sort_by_degree(network, nodes);
  std::vector<std::uint32_t> node_by_gene(network.get_gene_count());
  for (std::uint32_t node = 0; node < nodes.size(); ++node) node_by_gene[to_index(nodes[node])] = node;

  std::vector<Edge> edges = network.get_edges();
  std::vector<std::uint32_t> endpoints = allocate_huge_page_array<std::uint32_t>(2 * edges.size());
  for (std::size_t edge_index = 0; edge_index < edges.size(); ++edge_index) {
    endpoints[2 * edge_index] = node_by_gene[to_index(edges[edge_index].a)];
    endpoints[2 * edge_index + 1] = node_by_gene[to_index(edges[edge_index].b)];
  }
  swap_endpoints(endpoints, nodes.size(), attempts_per_edge * edges.size(), random);
  for (std::size_t edge_index = 0; edge_index < edges.size(); ++edge_index) {
    edges[edge_index].a = nodes[endpoints[2 * edge_index]];
    edges[edge_index].b = nodes[endpoints[2 * edge_index + 1]];
  }
  return make_network(network.get_gene_count(), edges);
}

}  // namespace driversweep::randomize
