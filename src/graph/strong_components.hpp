#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "graph/digraph.hpp"

namespace driversweep::graph {

/// Tarjan's strongly connected components, iterative and with one integer per vertex (Pearce 2016). Memory is reused
/// between searches.
template <class Graph>
class StrongComponents {
 public:
  /// Searches the entire graph.
  void find(const Graph& graph) {
    rank_.assign(graph.get_vertex_count(), unvisited);
    component_count_ = 0;
    for (Vertex vertex = 0; vertex < graph.get_vertex_count(); ++vertex)
      if (rank_[vertex] == unvisited) search_from_root(graph, vertex);
  }

  /// Searches the subgraph of `vertices`.
  void find(const Graph& graph, std::span<const Vertex> vertices) {
    rank_.resize(graph.get_vertex_count(), finished_rank);
    for (const Vertex vertex : vertices) rank_[vertex] = unvisited;
    component_count_ = 0;
    for (const Vertex vertex : vertices)
      if (rank_[vertex] == unvisited) search_from_root(graph, vertex);
  }

  [[nodiscard]] std::uint32_t get_component_count() const { return component_count_; }
  /// Returns the component index, in [0, get_component_count()), of a vertex of the last search.
  [[nodiscard]] std::uint32_t operator[](Vertex vertex) const { return rank_[vertex] - finished_rank; }

 private:
  static constexpr std::uint32_t unvisited = 0;
  /// A finished vertex has rank `finished_rank` + component index, which exceeds all other ranks and so never lowers
  /// `low_link`.
  static constexpr std::uint32_t finished_rank = std::numeric_limits<std::uint32_t>::max() / 2;

  struct Frame {
    Vertex vertex;
    std::uint32_t discovery_rank;
    Graph::Iterator next;
  };

  void search_from_root(const Graph& graph, Vertex root) {
    std::uint32_t rank_counter = 1;
    Frame frame{root, rank_[root] = rank_counter, graph.begin(root)};
    while (true) {
      std::uint32_t low_link = rank_[frame.vertex];
      const auto last = graph.end(frame.vertex);
      for (; frame.next != last && rank_[*frame.next] != unvisited; ++frame.next)
        low_link = std::min(low_link, rank_[*frame.next]);
      rank_[frame.vertex] = low_link;
      if (frame.next != last) {
        const Vertex child = *frame.next;
        path_.push_back(frame);
        frame = {child, rank_[child] = ++rank_counter, graph.begin(child)};
        continue;
      }
      finish_vertex(frame);
      if (path_.empty()) return;
      frame = path_.back();
      path_.pop_back();
    }
  }

  void finish_vertex(const Frame& frame) {
    if (rank_[frame.vertex] < frame.discovery_rank) return pending_vertices_.push_back(frame.vertex);
    for (; !pending_vertices_.empty() && rank_[pending_vertices_.back()] >= frame.discovery_rank;
         pending_vertices_.pop_back())
      rank_[pending_vertices_.back()] = finished_rank + component_count_;
    rank_[frame.vertex] = finished_rank + component_count_++;
  }

  std::vector<std::uint32_t> rank_;
  std::vector<Frame> path_;
  std::vector<Vertex> pending_vertices_;
  std::uint32_t component_count_ = 0;
};

}  // namespace driversweep::graph
