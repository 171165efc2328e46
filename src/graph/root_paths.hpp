#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "graph/digraph.hpp"

namespace driversweep::graph {

/// A spanning tree of paths from a root in each component of a graph, maintained under vertex removal. With a second
/// tree on the reversed graph, it identifies the vertices that leave the root's strongly connected component, at the
/// cost of a few path traversals per vertex whose path was invalidated.
template <class Graph>
class RootPaths {
 public:
  /// `backward` is `forward` reversed. All three arguments must outlive this object.
  RootPaths(const Graph& forward, const Graph& backward, const std::vector<std::uint32_t>& component_of)
      : forward_{forward}, backward_{backward}, component_of_{component_of}, parent_(component_of.size()) {}

  /// Builds a tree over `vertices`, which form one component, and appends those not reached to `unreachable`.
  void build_tree(Vertex root, std::span<const Vertex> vertices, std::vector<Vertex>& unreachable) {
    for (const Vertex vertex : vertices) parent_[vertex] = no_parent;
    parent_[root] = root;
    queue_.assign(1, root);
    expand_tree(component_of_[root], vertices, unreachable);
  }

  /// Repairs the tree of `component` after the deletion of `removed`, and appends the vertices not reached to
  /// `unreachable`.
  void repair_tree(std::uint32_t component, std::span<const Vertex> removed, std::vector<Vertex>& unreachable) {
    orphans_.assign(removed.begin(), removed.end());
    for (std::size_t index = 0; index < orphans_.size(); ++index) {
      const Vertex orphan = orphans_[index];
      for_each_target(forward_, orphan, [&](Vertex child) {
        if (parent_[child] != orphan || component_of_[child] != component) return;
        parent_[child] = no_parent;
        if (!reattach_vertex(child, component)) orphans_.push_back(child);
      });
    }
    const auto detached = std::span{orphans_}.subspan(removed.size());
    queue_.clear();
    for (const Vertex orphan : detached)
      if (reattach_vertex(orphan, component)) queue_.push_back(orphan);
    expand_tree(component, detached, unreachable);
  }

 private:
  static constexpr Vertex no_parent = std::numeric_limits<Vertex>::max();

  /// Assigns `child` a parent that has a valid path to the root; returns false if there is none.
  bool reattach_vertex(Vertex child, std::uint32_t component) {
    for (auto predecessor = backward_.begin(child), last = backward_.end(child); predecessor != last; ++predecessor)
      if (has_path_to_root(*predecessor, component)) {
        parent_[child] = *predecessor;
        return true;
      }
    return false;
  }

  [[nodiscard]] bool has_path_to_root(Vertex vertex, std::uint32_t component) const {
    for (; vertex != no_parent && component_of_[vertex] == component; vertex = parent_[vertex])
      if (parent_[vertex] == vertex) return true;
    return false;
  }

  void expand_tree(std::uint32_t component, std::span<const Vertex> targets, std::vector<Vertex>& unreachable) {
    for (std::size_t index = 0; index < queue_.size(); ++index) {
      const Vertex parent = queue_[index];
      for_each_target(forward_, parent, [&](Vertex child) {
        if (parent_[child] != no_parent || component_of_[child] != component) return;
        parent_[child] = parent;
        queue_.push_back(child);
      });
    }
    for (const Vertex vertex : targets)
      if (parent_[vertex] == no_parent) unreachable.push_back(vertex);
  }

  const Graph& forward_;
  const Graph& backward_;
  const std::vector<std::uint32_t>& component_of_;
  std::vector<Vertex> parent_;  ///< The root is its own parent.
  std::vector<Vertex> orphans_;
  std::vector<Vertex> queue_;
};

}  // namespace driversweep::graph
