#include "graph/split.hpp"

#include <algorithm>
#include <deque>
#include <ranges>
#include <utility>

#include "driversweep/core/sorted.hpp"
#include "graph/root_paths.hpp"
#include "graph/strong_components.hpp"

namespace driversweep::graph {
namespace {

template <class Graph>
class Splitter {
 public:
  Splitter(const Graph& graph, std::size_t min_size)
      : forward_graph_{graph},
        reverse_graph_{graph.make_reversed_graph()},
        min_size_{min_size},
        component_of_(graph.get_vertex_count()),
        degree_(graph.get_vertex_count()),
        adjacent_hub_(graph.get_vertex_count(), no_index),
        seed_of_(graph.get_vertex_count(), no_index) {
    for (Vertex vertex = 0; vertex < graph.get_vertex_count(); ++vertex) {
      for_each_target(forward_graph_, vertex, [&](Vertex /*target*/) { ++degree_[vertex]; });
      split_size_ = std::max<std::size_t>(split_size_, degree_[vertex]);
    }
  }

  std::vector<Vertices> compute_modules(Vertices candidate) {
    if (candidate.size() > split_size_) split_candidate(candidate);
    if (seeds_.empty())
      seeds_.push_back(std::move(candidate));
    else
      extend_seeds();
    leaves_.clear();
    return std::exchange(seeds_, {});
  }

 private:
  static constexpr std::uint32_t no_index = ~std::uint32_t{0};

  void for_each_neighbour(Vertex vertex, auto visit) const {
    for_each_target(forward_graph_, vertex, visit);
    for_each_target(reverse_graph_, vertex, visit);
  }

  /// A strongly connected subgraph of a candidate.
  struct SplitComponent {
    /// Sorted. During splitting, removed vertices are erased lazily.
    Vertices vertices;
    std::size_t removed_count = 0;  ///< Number of removed entries in `vertices`.
    std::size_t first_index = 0;    ///< Index of the first entry that is not removed.
    Vertex root = no_index;         ///< Root of the trees that prove strong connectivity, once built.
    /// A max-heap of make_hub_key() values; entries may be stale.
    std::vector<std::uint64_t> hub_heap{};

    [[nodiscard]] std::size_t size() const { return vertices.size() - removed_count; }
    [[nodiscard]] Vertex front() const { return vertices[first_index]; }
  };

  void split_candidate(const Vertices& candidate) {
    std::deque<SplitComponent> queue{{candidate}};
    for (; !queue.empty(); queue.pop_front()) {
      Vertices star = find_star(find_next_hub(queue.front()));
      std::vector<SplitComponent> subcomponents = remove_star(std::move(queue.front()), star);
      add_seed_or_leaf(std::move(star));
      for (SplitComponent& subcomponent : subcomponents) {
        if (subcomponent.size() >= min_size_ && subcomponent.size() > split_size_)
          queue.push_back(std::move(subcomponent));
        else
          add_seed_or_leaf(std::move(compact_vertices(subcomponent)));
      }
    }
  }

  Vertices& compact_vertices(SplitComponent& component) const {
    const std::uint32_t label = component_of_[component.front()];
    std::erase_if(component.vertices, [&](Vertex vertex) { return component_of_[vertex] != label; });
    component.removed_count = component.first_index = 0;
    return component.vertices;
  }

  /// Keys order by out-degree; on ties, the lowest vertex has the highest key.
  [[nodiscard]] std::uint64_t make_hub_key(Vertex vertex) const {
    return std::uint64_t{degree_[vertex]} << 32U | ~vertex;
  }

  /// Degrees only decrease, so a top key that is not stale is the maximum.
  Vertex find_next_hub(SplitComponent& component) const {
    std::vector<std::uint64_t>& hub_heap = component.hub_heap;
    if (hub_heap.empty()) {
      for (const Vertex vertex : component.vertices) hub_heap.push_back(make_hub_key(vertex));
      std::ranges::make_heap(hub_heap);
    }
    while (true) {
      const Vertex top = ~static_cast<Vertex>(hub_heap.front());
      const bool is_member = component_of_[top] == component_of_[component.front()];
      if (is_member && hub_heap.front() == make_hub_key(top)) return top;
      std::ranges::pop_heap(hub_heap);
      if (is_member) {
        hub_heap.back() = make_hub_key(top);
        std::ranges::push_heap(hub_heap);
      } else {
        hub_heap.pop_back();
      }
    }
  }

  void add_seed_or_leaf(Vertices vertices) {
    if (vertices.size() >= min_size_)
      seeds_.push_back(std::move(vertices));
    else
      leaves_.push_back(std::move(vertices));
  }

  /// Returns `hub` and those of its neighbours whose neighbours in the component are all `hub` or adjacent to it.
  Vertices find_star(Vertex hub) {
    const std::uint32_t label = component_of_[hub];
    adjacent_hub_[hub] = hub;
    for_each_neighbour(hub, [&](Vertex other) { adjacent_hub_[other] = hub; });
    const auto has_only_hub_neighbours = [&](const Graph& graph, Vertex vertex) {
      for (auto other = graph.begin(vertex), last = graph.end(vertex); other != last; ++other)
        if (component_of_[*other] == label && adjacent_hub_[*other] != hub) return false;
      return true;
    };
    Vertices star{hub};
    for_each_neighbour(hub, [&](Vertex other) {
      if (component_of_[other] == label && has_only_hub_neighbours(forward_graph_, other) &&
          has_only_hub_neighbours(reverse_graph_, other))
        star.push_back(other);
    });
    sort_unique(star);
    return star;
  }

  /// Returns the strongly connected components of `component` without `star`, ordered by first gene. Usually only a few
  /// vertices become disconnected, so only those are searched.
  std::vector<SplitComponent> remove_star(SplitComponent component, const Vertices& star) {
    const std::uint32_t label = component_of_[star.front()];
    const auto is_removed = [&](Vertex vertex) { return component_of_[vertex] != label; };
    detach_component(star);
    const auto record_removal = [&](const Vertices& removed) {
      component.removed_count += removed.size();
      while (component.size() > 0 && is_removed(component.front())) ++component.first_index;
    };
    record_removal(star);
    if (component.size() == 0) return {};
    Vertices disconnected;
    if (component.root == no_index || is_removed(component.root)) {
      component.root = select_root(compact_vertices(component));
      for (RootPaths<Graph>* paths : {&from_root_, &to_root_})
        paths->build_tree(component.root, component.vertices, disconnected);
    } else {
      for (RootPaths<Graph>* paths : {&from_root_, &to_root_}) paths->repair_tree(label, star, disconnected);
    }
    sort_unique(disconnected);
    std::vector<SplitComponent> subcomponents = find_subcomponents(disconnected);
    for (const SplitComponent& subcomponent : subcomponents) detach_component(subcomponent.vertices);
    record_removal(disconnected);
    const auto insert_position = std::ranges::lower_bound(subcomponents, component.front(), {}, &SplitComponent::front);
    subcomponents.insert(insert_position, std::move(component));
    return subcomponents;
  }

  /// Any root is correct. One with a high degree, but well below the next hub's, is removed late. On ties the lowest
  /// vertices become hubs, so the highest is selected.
  [[nodiscard]] Vertex select_root(const Vertices& vertices) const {
    const auto get_degree = [&](Vertex vertex) { return degree_[vertex]; };
    const std::uint32_t max_root_degree = 2 + get_degree(std::ranges::max(vertices, {}, get_degree)) / 8;
    return std::ranges::max(vertices, {}, [&](Vertex vertex) {
      return std::pair{get_degree(vertex) <= max_root_degree ? get_degree(vertex) : 0, vertex};
    });
  }

  std::vector<SplitComponent> find_subcomponents(const Vertices& vertices) {
    components_.find(forward_graph_, vertices);
    std::vector<std::uint32_t> subcomponent_indices(components_.get_component_count(), no_index);
    std::vector<SplitComponent> subcomponents;
    subcomponents.reserve(components_.get_component_count() + 1);
    for (const Vertex vertex : vertices) {
      std::uint32_t& subcomponent_index = subcomponent_indices[components_[vertex]];
      if (subcomponent_index == no_index) {
        subcomponent_index = static_cast<std::uint32_t>(subcomponents.size());
        subcomponents.emplace_back();
      }
      subcomponents[subcomponent_index].vertices.push_back(vertex);
    }
    return subcomponents;
  }

  /// Labels `vertices` as a new component, and updates the out-degrees within components.
  void detach_component(const Vertices& vertices) {
    const std::uint32_t previous_label = component_of_[vertices.front()];
    ++last_component_id_;
    for (const Vertex vertex : vertices) component_of_[vertex] = last_component_id_;
    for (const Vertex vertex : vertices) {
      for_each_target(reverse_graph_, vertex,
                      [&](Vertex other) { degree_[other] -= component_of_[other] == previous_label ? 1 : 0; });
      if (vertices.size() > split_size_)
        for_each_target(forward_graph_, vertex,
                        [&](Vertex other) { degree_[vertex] -= component_of_[other] == previous_label ? 1 : 0; });
    }
  }

  /// The candidate is connected, so every leaf eventually becomes adjacent to a seed.
  void extend_seeds() {
    for (const auto& [seed, vertices] : std::views::enumerate(seeds_))
      for (const Vertex vertex : vertices) seed_of_[vertex] = static_cast<std::uint32_t>(seed);
    std::vector<std::uint32_t> link_counts(seeds_.size());
    for (; !leaves_.empty(); leaves_.pop_front()) {
      Vertices& leaf = leaves_.front();
      const std::uint32_t seed = find_best_seed(leaf, link_counts);
      if (seed == no_index) {
        leaves_.push_back(std::move(leaf));
        continue;
      }
      for (const Vertex vertex : leaf) seed_of_[vertex] = seed;
      seeds_[seed].insert(seeds_[seed].end(), leaf.begin(), leaf.end());
    }
    for (Vertices& seed : seeds_) std::ranges::sort(seed);
  }

  /// `link_counts` is all 0 on entry and on return.
  std::uint32_t find_best_seed(const Vertices& leaf, std::vector<std::uint32_t>& link_counts) const {
    const auto for_each_link = [&](auto visit) {
      for (const Vertex vertex : leaf)
        for_each_neighbour(vertex, [&](Vertex other) {
          if (seed_of_[other] != no_index) visit(seed_of_[other]);
        });
    };
    std::uint32_t best_seed = no_index;
    for_each_link([&](std::uint32_t seed) {
      ++link_counts[seed];
      if (best_seed == no_index || link_counts[seed] > link_counts[best_seed] ||
          (link_counts[seed] == link_counts[best_seed] && seed < best_seed))
        best_seed = seed;
    });
    for_each_link([&](std::uint32_t seed) { link_counts[seed] = 0; });
    return best_seed;
  }

  const Graph& forward_graph_;
  Graph reverse_graph_;
  std::size_t min_size_;
  std::size_t split_size_ = 0;
  std::uint32_t last_component_id_ = 0;
  std::vector<std::uint32_t> component_of_;
  std::vector<std::uint32_t> degree_;  ///< Out-degree within the component, for components still to be split.
  std::vector<Vertex> adjacent_hub_;   ///< The last hub adjacent to each vertex.
  std::vector<std::uint32_t> seed_of_;
  std::vector<Vertices> seeds_;
  std::deque<Vertices> leaves_;
  StrongComponents<Graph> components_;
  RootPaths<Graph> from_root_{forward_graph_, reverse_graph_, component_of_};
  RootPaths<Graph> to_root_{reverse_graph_, forward_graph_, component_of_};
};

}  // namespace

template <class Graph>
std::vector<Vertices> split_and_extend(const Graph& graph, std::vector<Vertices> candidates, std::size_t min_size) {
  Splitter<Graph> splitter{graph, min_size};
  std::vector<Vertices> modules;
  for (Vertices& candidate : candidates)
    for (Vertices& module : splitter.compute_modules(std::move(candidate))) modules.push_back(std::move(module));
  return modules;
}

template std::vector<Vertices> split_and_extend(const ListGraph&, std::vector<Vertices>, std::size_t);
template std::vector<Vertices> split_and_extend(const BitGraph&, std::vector<Vertices>, std::size_t);

}  // namespace driversweep::graph
