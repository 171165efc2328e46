#include "diffusion/reduced_system.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

namespace driversweep::diffusion {
namespace {

/// Eliminating a node connects all its neighbours. Above this degree, the fill-in costs more than it saves.
constexpr std::uint32_t max_eliminated_degree = 6;
/// An elimination round runs only if its ratio of edges to eliminated nodes is below this value.
constexpr std::size_t max_edges_per_elimination = 1000;

/// Eliminates nodes in rounds. The nodes of a round are an independent set, so each row is rebuilt only once.
class Eliminator {
 public:
  explicit Eliminator(const Walk& walk)
      : elimination_round(walk.get_node_count(), not_eliminated),
        leak(walk.get_node_count()),
        sums_(walk.get_node_count()) {
    // The system is divided by 1 − β, so that the couplings equal the walk's weights.
    for (Node node = 0; node < walk.get_node_count(); ++node) {
      leak[node] = walk.beta / (1 - walk.beta) * walk.strength[node];
      const std::uint32_t first = walk.offsets[node];
      edges.push_back({walk.neighbours.data() + first, walk.weights.data() + first, walk.get_degree(node)});
    }
    for (; select_nodes(round_count); ++round_count) rebuild_rows(round_count);
  }

  struct Edges {
    const Node* neighbours;
    const double* couplings;
    std::uint32_t count;

    void for_each_edge(auto visit) const {
      for (std::uint32_t entry_index = 0; entry_index < count; ++entry_index)
        visit(neighbours[entry_index], couplings[entry_index]);
    }
  };

  static constexpr std::uint32_t not_eliminated = ~std::uint32_t{0};

  [[nodiscard]] double compute_diagonal(Node node) const {
    return std::accumulate(edges[node].couplings, edges[node].couplings + edges[node].count, leak[node]);
  }

  std::vector<std::uint32_t> elimination_round;  ///< For each node, its round or `not_eliminated`.
  std::vector<Edges> edges;                      ///< An eliminated node retains its edges at elimination.
  std::vector<double> leak;
  std::uint32_t round_count = 0;

 private:
  struct Sum {
    double coupling = 0;
    bool is_listed = false;
  };

  /// Selects the nodes of round `round_index`. Returns false, selecting none, if there are too few.
  bool select_nodes(std::uint32_t round_index) {
    is_affected_.assign(elimination_round.size(), false);
    std::size_t selected_count = 0;
    std::size_t total_edge_count = 0;
    for (auto node = static_cast<Node>(elimination_round.size()); node-- > 0;) {
      if (elimination_round[node] != not_eliminated) continue;
      total_edge_count += edges[node].count;
      if (is_affected_[node] || edges[node].count == 0 || edges[node].count > max_eliminated_degree) continue;
      elimination_round[node] = round_index;
      ++selected_count;
      edges[node].for_each_edge([&](Node other, double /*coupling*/) { is_affected_[other] = true; });
    }
    if (selected_count * max_edges_per_elimination > total_edge_count) return true;
    std::ranges::replace(elimination_round, round_index, not_eliminated);
    return false;
  }

  void rebuild_rows(std::uint32_t round_index) {
    std::size_t capacity = 1;
    std::vector<double> inverse_diagonal(elimination_round.size());
    for (Node node = 0; node < elimination_round.size(); ++node) {
      if (is_affected_[node]) capacity += edges[node].count;
      if (elimination_round[node] != round_index) continue;
      capacity += std::size_t{edges[node].count} * edges[node].count;
      inverse_diagonal[node] = 1 / compute_diagonal(node);
    }
    Node* neighbours = neighbour_buffers_.emplace_back(capacity).data();
    double* couplings = coupling_buffers_.emplace_back(capacity).data();
    for (Node node = 0; node < elimination_round.size(); ++node) {
      if (!is_affected_[node]) continue;
      std::uint32_t count = 0;
      const auto add_coupling = [&](Node other, double coupling) {
        neighbours[count] = other;
        count += static_cast<std::uint32_t>(!std::exchange(sums_[other].is_listed, true));
        sums_[other].coupling += coupling;
      };
      edges[node].for_each_edge([&](Node other, double coupling) {
        if (elimination_round[other] == not_eliminated) return add_coupling(other, coupling);
        const double inverse = inverse_diagonal[other];
        leak[node] += coupling * inverse * leak[other];
        edges[other].for_each_edge([&](Node second_neighbour, double second_coupling) {
          if (second_neighbour != node) add_coupling(second_neighbour, coupling * second_coupling * inverse);
        });
      });
      for (std::uint32_t entry_index = 0; entry_index < count; ++entry_index)
        couplings[entry_index] = std::exchange(sums_[neighbours[entry_index]], {}).coupling;
      edges[node] = {neighbours, couplings, count};
      neighbours += count;
      couplings += count;
    }
  }

  std::vector<bool> is_affected_;  ///< Whether a node is adjacent to a node eliminated in this round.
  std::vector<Sum> sums_;          ///< For the row that is being rebuilt.
  std::vector<std::vector<Node>> neighbour_buffers_;
  std::vector<std::vector<double>> coupling_buffers_;
};

}  // namespace

ReducedSystem::ReducedSystem(const Walk& walk) : row_by_node(walk.get_node_count()) {
  const Eliminator eliminator{walk};
  round_count = eliminator.round_count;
  std::vector<Node> node_by_row(walk.get_node_count());
  std::iota(node_by_row.begin(), node_by_row.end(), 0);
  for (std::size_t component = 0; component + 1 < walk.component_offsets.size(); ++component) {
    const std::span<Node> nodes{node_by_row.begin() + walk.component_offsets[component],
                                node_by_row.begin() + walk.component_offsets[component + 1]};
    std::ranges::stable_sort(nodes, std::greater{}, [&](Node node) {
      return std::uint64_t{eliminator.elimination_round[node]} << 32U | eliminator.edges[node].count;
    });
    const auto core_size = std::ranges::count(nodes, Eliminator::not_eliminated,
                                              [&](Node node) { return eliminator.elimination_round[node]; });
    core_ends.push_back(walk.component_offsets[component] + static_cast<RowId>(core_size));
  }
  const double damping = 1 - walk.beta;
  for (const Node node : node_by_row) {
    row_by_node[node] = get_row_count();
    offsets.push_back(offsets.back() + eliminator.edges[node].count);
    diagonal.push_back(damping * eliminator.compute_diagonal(node));
    leak.push_back(damping * eliminator.leak[node]);
  }

  // Filling the core's rows as the columns of a symmetric matrix leaves them sorted.
  columns.resize(offsets.back());
  couplings.resize(offsets.back());
  std::vector<std::uint32_t> write_offsets = offsets;
  for (const Node node : node_by_row)
    eliminator.edges[node].for_each_edge([&](Node other, double coupling) {
      const auto [row, column] = eliminator.elimination_round[node] == Eliminator::not_eliminated
                                     ? std::pair{other, node}
                                     : std::pair{node, other};
      const std::uint32_t entry_index = write_offsets[row_by_node[row]]++;
      columns[entry_index] = row_by_node[column];
      couplings[entry_index] = damping * coupling;
    });
}

}  // namespace driversweep::diffusion
