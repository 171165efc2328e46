#include "methods/hierarchical_hotnet/shared_diffusion.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "core/connectivity.hpp"
#include "driversweep/core/error.hpp"
#include "driversweep/diffusion/runtime.hpp"
#include "methods/hierarchical_hotnet/hierarchical_hotnet.hpp"
#include "methods/hierarchical_hotnet/hotnet_beta.hpp"
#include "support/catch.hpp"
#include "support/dense_diffusion.hpp"

using namespace driversweep;
using namespace driversweep::methods::hierarchical_hotnet;
using Columns = std::vector<std::vector<double>>;

namespace {

testing::DiffusionCase make_connected_case(std::uint64_t seed, std::size_t max_gene_count) {
  testing::DiffusionCase test_case{seed, max_gene_count};
  test_case.network = extract_largest_component(test_case.network);
  test_case.weights.clear();
  return test_case;
}

/// Returns all columns of G, solved in calls of `batch_size` columns.
Columns solve_all_columns(const RankedGraph& graph, double beta, Node hub_count, std::ptrdiff_t batch_size = 1000) {
  const auto nodes = std::views::iota(Node{0}, graph.get_node_count()) | std::ranges::to<std::vector>();
  const auto solver = make_column_solver(graph, beta, nodes, hub_count);
  Columns columns(nodes.size(), std::vector<double>(nodes.size()));
  for (const auto batch : nodes | std::views::chunk(batch_size))
    solver->solve_columns(batch, negligible_entry, [&](Node column, std::span<ColumnEntry> entries) {
      for (const auto& [row, value] : entries) columns[column][row] = value;
    });
  return columns;
}

std::vector<double> get_heights(const std::vector<graph::Merge>& merges) {
  return merges | std::views::transform(&graph::Merge::height) | std::ranges::to<std::vector>();
}

double compute_naive_balance(const RankedGraph& graph, double beta) {
  const Columns columns = solve_all_columns(graph, beta, 0);
  double sum = 0;
  for (Node a = 0; a < graph.get_node_count(); ++a)
    for (Node b = 0; b < graph.get_node_count(); ++b)
      if (a != b)
        sum += (std::ranges::binary_search(graph.neighbours[a], b) ? 1 : -1) * graph.get_degree(b) * columns[a][b];
  return sum;
}

}  // namespace

TEST_CASE("columns match the dense inverse, and do not depend on the batch or the instruction set") {
  const auto seed = GENERATE(range(0U, 42U));
  testing::DiffusionCase test_case = make_connected_case(seed, 40);
  if (seed >= 35) test_case.beta = 1e-8;
  std::ranges::fill(test_case.heat, 1);
  const RankedGraph graph{test_case.network};
  const Node hub_count = seed % 3 * graph.get_node_count() / 4;
  CAPTURE(seed, hub_count);
  const Columns columns = solve_all_columns(graph, test_case.beta, hub_count);
  const auto flow = testing::compute_dense_diffusion(test_case);
  double max_error = 0;
  for (Node column = 0; column < graph.get_node_count(); ++column) {
    for (Node row = 0; row < graph.get_node_count(); ++row) {
      const double expected = flow[to_index(graph.genes[row])][to_index(graph.genes[column])] / graph.get_degree(row);
      max_error = std::max(max_error, std::abs(columns[column][row] - expected) / (expected + 1e-9));
    }
  }
  CHECK(max_error < 2e-5);
  for (const std::string& instruction_set : diffusion::list_instruction_sets()) {
    diffusion::cap_instruction_set(instruction_set);
    CHECK(solve_all_columns(graph, test_case.beta, hub_count, 3) == columns);
  }
  diffusion::cap_instruction_set("");
}

TEST_CASE("cached entries give the hierarchy of all arcs, whatever was computed before") {
  const auto seed = GENERATE(range(0U, 28U));
  CAPTURE(seed);
  testing::DiffusionCase test_case = make_connected_case(seed, 350);
  const RankedGraph graph{test_case.network};
  const Columns columns = solve_all_columns(graph, test_case.beta, 0);
  SharedDiffusion shared_diffusion{test_case.network, test_case.beta, graph.genes};
  RandomStream random{seed, "heat"};
  for (const double zero_fraction : {0.8, 0.0}) {
    std::vector<double> heat = test_case.heat;
    for (double& value : heat) value = random.draw_uniform() < zero_fraction ? 0 : value * value;
    std::vector<diffusion::Arc> arcs;
    for (Node source = 0; source < graph.get_node_count(); ++source) {
      for (Node target = 0; target < graph.get_node_count(); ++target) {
        const double weight = heat[to_index(graph.genes[source])] * graph.get_degree(target) * columns[source][target];
        if (source != target && heat[to_index(graph.genes[target])] > 0)
          arcs.push_back({to_gene_id(source), to_gene_id(target), weight, weight});
      }
    }
    const auto expected = get_heights(graph::build_hierarchy(graph.get_node_count(), arcs, &diffusion::Arc::low));
    auto actual = get_heights(shared_diffusion.compute_merges(heat));
    CHECK(actual == get_heights(SharedDiffusion{test_case.network, test_case.beta, graph.genes}.compute_merges(heat)));
    actual.resize(expected.size());
    CHECK(std::ranges::equal(actual, expected, [](double a, double b) { return std::abs(a - b) < 2e-5 * b + 1e-12; }));
  }
}

TEST_CASE("the chosen beta balances the heat sent to neighbours and non-neighbours") {
  const auto seed = GENERATE(range(0U, 60U));
  CAPTURE(seed);
  const Network network = make_connected_case(seed, seed < 28 ? 16 : 120).network;
  const RankedGraph graph{network};
  const double beta = find_balanced_beta(network);
  if (compute_naive_balance(graph, 0.01) > 0) {
    CHECK(beta == 0.5);
  } else {
    CHECK(compute_naive_balance(graph, beta - 0.005) <= 1e-5);
    CHECK(compute_naive_balance(graph, beta + 0.005) >= -1e-5);
  }
}

TEST_CASE("a network of more than 100,000 genes is rejected") {
  const auto validate_star = [](std::size_t gene_count) {
    std::vector<Edge> edges;
    for (std::size_t gene = 1; gene < gene_count; ++gene) edges.push_back({to_gene_id(0), to_gene_id(gene)});
    Study study;
    study.networks.push_back({"star", {}, make_network(gene_count, edges)});
    make_method().validate_study(study);
  };
  CHECK_NOTHROW(validate_star(100'000));
  CHECK_THROWS_AS(validate_star(100'001), InputError);
}
