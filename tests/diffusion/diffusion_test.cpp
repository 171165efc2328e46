#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "diffusion/block.hpp"
#include "driversweep/core/error.hpp"
#include "driversweep/diffusion/runtime.hpp"
#include "support/catch.hpp"
#include "support/dense_diffusion.hpp"

using namespace driversweep;
using namespace driversweep::diffusion;
using namespace driversweep::testing;

namespace {

using DiffusionMatrix = std::vector<std::vector<double>>;

double get_weight(const DiffusionMatrix& matrix, const Arc& arc) {
  return matrix[to_index(arc.target)][to_index(arc.source)];
}

/// The margin allows for the oracle's rounding error.
std::size_t count_violated_bounds(const DiffusionMatrix& matrix, std::span<const Arc> arcs) {
  return std::ranges::count_if(arcs, [&](const Arc& arc) {
    return !(arc.low <= get_weight(matrix, arc) * (1 + 1e-12) && get_weight(matrix, arc) * (1 - 1e-12) <= arc.high);
  });
}

std::vector<Arc> scan_all_arcs(Diffusion& diffusion, const ScanOptions& options) {
  Genes genes;
  for (std::size_t gene = 0; gene < diffusion.get_gene_count(); ++gene) genes.push_back(to_gene_id(gene));
  std::vector<Arc> arcs;
  diffusion.scan_arcs(genes, options, [&](std::span<const Arc> batch) {
    arcs.insert(arcs.end(), batch.begin(), batch.end());
    return options.min_weight;
  });
  return arcs;
}

/// Counts the gene pairs that are duplicated in `arcs`, or are missing although their target has heat and their weight
/// exceeds `min_weight`.
std::size_t count_listing_errors(const DiffusionCase& test_case, const DiffusionMatrix& matrix,
                                 std::span<const Arc> arcs, double min_weight) {
  const std::size_t gene_count = matrix.size();
  std::vector<int> occurrence_counts(gene_count * gene_count);
  for (const Arc& arc : arcs) ++occurrence_counts[to_index(arc.target) * gene_count + to_index(arc.source)];
  std::size_t error_count = 0;
  for (std::size_t target = 0; target < gene_count; ++target)
    for (std::size_t source = 0; source < gene_count; ++source) {
      const bool is_required = source != target && test_case.heat[target] > 0 && matrix[target][source] > min_weight;
      const int occurrence_count = occurrence_counts[target * gene_count + source];
      if (occurrence_count > 1 || (is_required && occurrence_count == 0)) ++error_count;
    }
  return error_count;
}

}  // namespace

TEST_CASE("screening lists each arc above min_weight once, with valid bounds, on every instruction set") {
  const int seed = GENERATE(range(0, 140));
  const DiffusionCase test_case{static_cast<std::uint64_t>(seed), seed % 10 == 0 ? 60U : 16U};
  const DiffusionMatrix matrix = compute_dense_diffusion(test_case);
  for (const std::string& instruction_set : list_instruction_sets()) {
    cap_instruction_set(instruction_set);
    for (const ScanOptions options : {ScanOptions{1e-2, 0.3}, {1e-4, 0.01}, {1e-9, 1e-4}, {0, 0.01}}) {
      CAPTURE(seed, instruction_set, options.min_weight);
      Diffusion diffusion = test_case.make_diffusion();
      std::vector<Arc> arcs = scan_all_arcs(diffusion, options);
      CHECK(count_listing_errors(test_case, matrix, arcs, options.min_weight) == 0);
      CHECK(count_violated_bounds(matrix, arcs) == 0);
      diffusion.tighten_bounds(arcs, 1e-7);
      CHECK(count_violated_bounds(matrix, arcs) == 0);
      CHECK(diffusion.get_solve_count() == 0);
    }
  }
  cap_instruction_set("");
}

TEST_CASE("block bounds are valid when later batches inherit the error of a coarse boundary") {
  const int seed = GENERATE(range(0, 21));
  const double tolerance = std::array{1e-1, 1e-3, 1e-7}.at(seed % 3);
  CAPTURE(seed, tolerance);
  const DiffusionCase test_case{static_cast<std::uint64_t>(seed), 100};
  const DiffusionMatrix matrix = compute_dense_diffusion(test_case);
  const Walk walk{test_case.network, test_case.weights, test_case.heat, test_case.beta};
  const ReducedSystem system{walk};
  const auto count_violated_reaches = [&](auto solver, std::span<const ReachRequest> requests) {
    std::vector<Arc> arcs;
    while (solver.has_next_batch())
      for (std::size_t lane = 0; const ReachRequest& request : solver.solve_next_batch()) {
        for (const ReachRequest& other : requests) {
          const auto [low, high] = solver.get_reach(lane, other.node);
          const double heat = walk.heat[other.node];
          arcs.push_back({walk.gene[other.node], walk.gene[request.node], heat * low, heat * high});
        }
        ++lane;
      }
    return count_violated_bounds(matrix, arcs);
  };
  for (std::size_t component = 0; component + 1 < walk.component_offsets.size(); ++component) {
    std::vector<ReachRequest> requests;
    for (Node node = walk.component_offsets[component]; node < walk.component_offsets[component + 1]; ++node)
      requests.push_back({node, requests.size() < 32 ? tolerance : 1e-7});
    CHECK(count_violated_reaches(BlockSolver<float>{walk, system, requests}, requests) == 0);
    CHECK(count_violated_reaches(BlockSolver<double>{walk, system, requests}, requests) == 0);
  }
}

TEST_CASE("neighbour arcs have valid bounds, and approximate_weights matches the dense formula") {
  const int seed = GENERATE(range(0, 42));
  CAPTURE(seed);
  const DiffusionCase test_case{static_cast<std::uint64_t>(seed)};
  const DiffusionMatrix matrix = compute_dense_diffusion(test_case);
  Diffusion diffusion = test_case.make_diffusion();
  CHECK(count_violated_bounds(matrix, diffusion.compute_neighbour_arcs()) == 0);

  std::vector<Edge> edges = test_case.network.get_edges();
  edges.push_back({to_gene_id(0), to_gene_id(1)});  // Often in different components, or isolated.
  const std::vector<double> weights = diffusion.approximate_weights(edges);
  for (std::size_t edge_index = 0; edge_index < edges.size(); ++edge_index)
    CHECK(weights[edge_index] ==
          Approx(get_weight(matrix, {edges[edge_index].a, edges[edge_index].b})).epsilon(0.01).margin(1e-7));
}

TEST_CASE("PETSc weights match the dense formula, with and without screening") {
  const int seed = GENERATE(range(0, 42));
  const bool use_screening = GENERATE(true, false);
  CAPTURE(seed, use_screening);
  const DiffusionCase test_case{static_cast<std::uint64_t>(seed)};
  const DiffusionMatrix matrix = compute_dense_diffusion(test_case);
  Diffusion diffusion = test_case.make_diffusion(use_screening);
  std::vector<Arc> arcs = scan_all_arcs(diffusion, {.min_weight = 1e-6});
  diffusion.compute_exact_weights(arcs);
  CHECK(count_listing_errors(test_case, matrix, arcs, 1.001e-6) == 0);
  CHECK(std::ranges::all_of(arcs, [&](const Arc& arc) {
    return arc.is_exact() && arc.low == Approx(get_weight(matrix, arc)).epsilon(1e-10).margin(1e-14);
  }));
}

TEST_CASE("the bounds on a star graph are narrow at beta = 1e-6") {
  constexpr std::size_t leaf_count = 300;
  std::vector<Edge> edges;
  for (std::size_t leaf = 1; leaf <= leaf_count; ++leaf) edges.push_back({to_gene_id(0), to_gene_id(leaf)});
  Diffusion diffusion{make_network(leaf_count + 1, edges), {}, std::vector<double>(leaf_count + 1, 1), {.beta = 1e-6}};
  const std::vector<Arc> arcs = scan_all_arcs(diffusion, {.min_weight = 0.1});
  CHECK(arcs.size() == leaf_count);  // Half of each leaf's heat diffuses to the hub.
  CHECK(std::ranges::all_of(arcs, [](const Arc& arc) { return arc.low > 0.99 * arc.high; }));
}

TEST_CASE("diffuse_heat equals the sum of the columns of F") {
  const int seed = GENERATE(range(0, 14));
  CAPTURE(seed);
  const DiffusionCase test_case{static_cast<std::uint64_t>(seed)};
  const DiffusionMatrix matrix = compute_dense_diffusion(test_case);
  const std::vector<double> diffused_heat = test_case.make_diffusion().diffuse_heat(test_case.heat);
  for (std::size_t gene = 0; gene < matrix.size(); ++gene)
    CHECK(diffused_heat[gene] ==
          Approx(std::accumulate(matrix[gene].begin(), matrix[gene].end(), 0.0)).epsilon(1e-10).margin(1e-14));
}

TEST_CASE("an unknown instruction set is rejected, and the error lists the supported sets") {
  CHECK_THROWS_AS(cap_instruction_set("mmx"), InputError);
  CHECK_THROWS_WITH(cap_instruction_set("mmx"), contains_text(list_instruction_sets().front()));
}
