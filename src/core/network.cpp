#include "driversweep/core/network.hpp"

#include <algorithm>
#include <numeric>

namespace driversweep {
namespace {

/// A stable counting sort of `arcs` by `endpoint`, into `sorted`, which has the same size.
void sort_by_endpoint(GeneId Edge::* endpoint, std::size_t gene_count, std::span<const Edge> arcs,
                      std::span<Edge> sorted) {
  std::vector<std::size_t> write_offsets(gene_count + 1);
  for (const Edge& arc : arcs) ++write_offsets[to_index(arc.*endpoint) + 1];
  std::partial_sum(write_offsets.begin(), write_offsets.end(), write_offsets.begin());

  for (const Edge& arc : arcs) sorted[write_offsets[to_index(arc.*endpoint)]++] = arc;
}

/// Each edge once, with a < b, sorted by (a, b).
std::vector<Edge> deduplicate_edges(std::size_t gene_count, std::span<const Edge> edges) {
  std::vector<Edge> result;
  result.reserve(edges.size());
  for (const auto& [a, b, confidence] : edges)
    if (a != b) result.push_back({std::min(a, b), std::max(a, b), confidence});
  std::vector<Edge> buffer(result.size());
  sort_by_endpoint(&Edge::b, gene_count, result, buffer);
  sort_by_endpoint(&Edge::a, gene_count, buffer, result);
  std::size_t unique_count = 0;
  for (const Edge& edge : result) {
    if (unique_count > 0 && result[unique_count - 1].a == edge.a && result[unique_count - 1].b == edge.b)
      result[unique_count - 1].confidence = std::max(result[unique_count - 1].confidence, edge.confidence);
    else
      result[unique_count++] = edge;
  }
  result.resize(unique_count);
  return result;
}

}  // namespace

std::vector<Edge> Network::get_edges() const {
  std::vector<Edge> result;
  result.reserve(get_edge_count());
  for (std::size_t gene = 0; gene < get_gene_count(); ++gene)
    for (std::size_t entry_index = neighbours.offsets[gene]; entry_index < neighbours.offsets[gene + 1]; ++entry_index)
      if (to_gene_id(gene) < neighbours.entries[entry_index])
        result.push_back(
            {to_gene_id(gene), neighbours.entries[entry_index], confidence.empty() ? 1 : confidence[entry_index]});
  return result;
}

Network make_network(std::size_t gene_count, std::span<const Edge> edges) {
  const std::vector<Edge> sorted = deduplicate_edges(gene_count, edges);
  const bool has_confidence = std::ranges::any_of(sorted, [](const Edge& edge) { return edge.confidence != 1; });
  Network network;
  auto& [offsets, entries] = network.neighbours;
  offsets.assign(gene_count + 1, 0);
  for (const Edge& edge : sorted) {
    ++offsets[to_index(edge.a) + 1];
    ++offsets[to_index(edge.b) + 1];
  }
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  entries.resize(offsets.back());
  network.confidence.resize(has_confidence ? entries.size() : 0);
  std::vector<std::uint32_t> write_offsets = offsets;
  for (const auto& [a, b, confidence] : sorted) {
    const std::uint32_t forward_index = write_offsets[to_index(a)]++;
    const std::uint32_t reverse_index = write_offsets[to_index(b)]++;
    entries[forward_index] = b;
    entries[reverse_index] = a;
    if (has_confidence) network.confidence[forward_index] = network.confidence[reverse_index] = confidence;
  }
  return network;
}

}  // namespace driversweep
