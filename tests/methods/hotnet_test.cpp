
#include <algorithm>

#include "core/connectivity.hpp"
#include "methods/hierarchical_hotnet/cluster_growth.hpp"
#include "methods/hierarchical_hotnet/hierarchical_hotnet.hpp"
#include "methods/hierarchical_hotnet/shared_diffusion.hpp"
#include "methods/hotnet2/hotnet2.hpp"
#include "methods/hotnet2/multi_heat_modules.hpp"
#include "randomize/reconnect.hpp"
#include "randomize/shuffles.hpp"
#include "support/catch.hpp"
#include "support/dense_diffusion.hpp"

using namespace driversweep;
using namespace driversweep::methods;
using testing::DiffusionCase;
using Flow = std::vector<std::vector<double>>;

namespace {

/// A connected, unweighted case.
DiffusionCase make_hotnet_case(std::uint64_t seed) {
  DiffusionCase test_case{seed};
  test_case.network = extract_largest_component(test_case.network);
  test_case.weights.clear();
  return test_case;
}

std::int64_t compute_naive_largest_cluster(const Flow& flow, double height) {
  const std::size_t gene_count = flow.size();
  std::vector<std::vector<bool>> is_reachable(gene_count, std::vector<bool>(gene_count));
  for (std::size_t a = 0; a < gene_count; ++a)
    for (std::size_t b = 0; b < gene_count; ++b) is_reachable[a][b] = a == b || flow[b][a] >= height;
  for (std::size_t intermediate = 0; intermediate < gene_count; ++intermediate)
    for (std::size_t a = 0; a < gene_count; ++a)
      for (std::size_t b = 0; b < gene_count; ++b)
        is_reachable[a][b] = is_reachable[a][b] || (is_reachable[a][intermediate] && is_reachable[intermediate][b]);
  std::int64_t max_size = 0;
  for (std::size_t a = 0; a < gene_count; ++a) {
    std::int64_t size = 0;
    for (std::size_t b = 0; b < gene_count; ++b) size += is_reachable[a][b] && is_reachable[b][a] ? 1 : 0;
    max_size = std::max(max_size, size);
  }
  return max_size;
}

Genes make_gene_list(std::initializer_list<std::size_t> ids) {
  Genes result;
  for (const std::size_t id : ids) result.push_back(to_gene_id(id));
  return result;
}

/// A ring with chords whose first 12 genes form a clique with 30 times the heat of the other genes.
Dataset make_hot_clique_dataset() {
  constexpr std::size_t gene_count = 150;
  RandomStream random{1, "hot clique"};
  std::vector<Edge> edges;
  Dataset dataset;
  for (std::size_t gene = 0; gene < gene_count; ++gene) {
    edges.insert(edges.end(), {{to_gene_id(gene), to_gene_id((gene + 1) % gene_count)},
                               {to_gene_id(gene), to_gene_id(random.draw_below(gene_count))}});
    for (std::size_t other = 0; gene < 12 && other < gene; ++other)
      edges.push_back({to_gene_id(gene), to_gene_id(other)});
    dataset.heat.push_back((gene < 12 ? 0.3 : 0.01) * (1 + random.draw_uniform() / 10));
  }
  dataset.network = std::make_shared<Network>(make_network(gene_count, edges));
  return dataset;
}

}  // namespace

TEST_CASE("the largest cluster grows at the heights of the dense diffusion") {
  const auto seed = GENERATE(range(0U, 28U));
  CAPTURE(seed);
  const DiffusionCase test_case = make_hotnet_case(seed);
  const Flow flow = testing::compute_dense_diffusion(test_case);
  const Genes genes = find_connected_components(test_case.network).front();
  const auto [heights, sizes] = hierarchical_hotnet::compute_cluster_growth(
      hierarchical_hotnet::SharedDiffusion{test_case.network, test_case.beta, genes}.compute_merges(test_case.heat));
  for (std::size_t step = 0; step < sizes.size() && heights[step] > 1e-9; ++step) {
    CHECK(compute_naive_largest_cluster(flow, heights[step] * (1 - 2e-5)) >= sizes[step]);
    CHECK(compute_naive_largest_cluster(flow, heights[step] * (1 + 2e-5)) <= (step == 0 ? 1 : sizes[step - 1]));
  }
  CHECK(compute_naive_largest_cluster(flow, 1e-9) <= (sizes.empty() ? 1 : sizes.back()));
}

TEST_CASE("a shared diffusion gives the same modules as one diffusion per heat vector") {
  const auto seed = GENERATE(range(0U, 28U));
  const std::size_t capacity = GENERATE(std::size_t{10}, graph::default_arc_capacity);
  CAPTURE(seed, capacity);
  DiffusionCase test_case = make_hotnet_case(seed);
  RandomStream random{seed, "heats"};
  std::vector<std::vector<double>> heats(5, test_case.heat);
  for (std::vector<double>& heat : heats) random.shuffle(heat);

  // Each δ is the weight of a decisive arc under the first heat vector, so that bounds alone cannot resolve it.
  test_case.heat = heats.front();
  diffusion::Diffusion first_diffusion = test_case.make_diffusion();
  std::vector<graph::CutRule> rules;
  for (const graph::Cut& cut : graph::compute_cuts(
           first_diffusion, std::vector<graph::CutRule>{{.limit = 4, .min_size = 2}, {.limit = 10, .min_size = 2}}))
    rules.push_back({.delta = cut.delta, .min_size = 2 + rules.size(), .keep_ties = true});

  const auto sort_sizes = [](std::vector<hotnet2::ModuleSizes> cuts) {
    for (hotnet2::ModuleSizes& sizes : cuts) std::ranges::sort(sizes);
    return cuts;
  };
  const hotnet2::MultiHeatModules actual =
      hotnet2::compute_multi_heat_modules({test_case.network, {.beta = test_case.beta}, heats}, rules, capacity);
  for (std::size_t heat_index = 0; heat_index < heats.size(); ++heat_index) {
    test_case.heat = heats[heat_index];
    diffusion::Diffusion separate_diffusion = test_case.make_diffusion();
    CHECK(sort_sizes(actual.sizes.at(heat_index)) ==
          sort_sizes(hotnet2::get_module_sizes(graph::compute_cuts(separate_diffusion, rules))));
  }
}

TEST_CASE("the maximum size ratio respects min_size and takes the first step on ties") {
  const std::vector<hierarchical_hotnet::GrowthCurve> permutations{{{0.5, 0.2}, {3, 9}}, {{0.3, 0.1}, {5, 15}}};
  const hierarchical_hotnet::ExpectedSize expected{permutations};
  CHECK(expected.get_mean_size(0.6) == 1);
  CHECK(expected.get_mean_size(0.5) == 2);
  CHECK(expected.get_mean_size(0.25) == 4);
  CHECK(expected.get_mean_size(0.01) == 12);
  const hierarchical_hotnet::GrowthCurve observed{{0.9, 0.4, 0.3, 0.05}, {8, 10, 20, 24}};
  CHECK(hierarchical_hotnet::find_max_size_ratio(observed, expected, 2).size == 8);
  CHECK(hierarchical_hotnet::find_max_size_ratio(observed, expected, 10).size == 10);
  CHECK(hierarchical_hotnet::find_max_size_ratio(observed, expected, 25).ratio == 0);
}

TEST_CASE("the size ratio's p is its rank among exchangeable curves") {
  const std::vector<hierarchical_hotnet::GrowthCurve> curves{
      {{0.5, 0.1}, {4, 20}}, {{0.4, 0.1}, {7, 20}}, {{0.3, 0.1}, {12, 20}}, {{0.2, 0.1}, {19, 20}}};
  std::vector<double> p_values;
  for (std::size_t index = 0; index < curves.size(); ++index) {
    std::vector<hierarchical_hotnet::GrowthCurve> others = curves;
    others.erase(others.begin() + static_cast<std::ptrdiff_t>(index));
    p_values.push_back(hierarchical_hotnet::compute_size_ratio_p(curves[index], others, 2));
  }
  std::ranges::sort(p_values);
  CHECK(p_values == std::vector{0.25, 0.5, 0.75, 1.0});
}

TEST_CASE("reconnecting a rewired network restores connectivity and preserves degrees") {
  const auto seed = GENERATE(range(0U, 40U));
  const Network network = extract_largest_component(DiffusionCase{seed, 60}.network);
  RandomStream random{seed, "reconnect"};
  const Network reconnected = randomize::reconnect_network(randomize::rewire_edges(network, 10, random), random);
  CHECK(find_connected_components(reconnected) == find_connected_components(network));
  CHECK(reconnected.neighbours.offsets == network.neighbours.offsets);
}

TEST_CASE("permutations select a cut that contains a high-heat clique") {
  const Method method = GENERATE(hotnet2::make_method(), hierarchical_hotnet::make_method());
  CAPTURE(method.name);
  Settings point;
  for (const Parameter& parameter : method.parameters)
    if (parameter.default_value) point.values.emplace(parameter.name, *parameter.default_value);
  const Study study;
  const Dataset dataset = make_hot_clique_dataset();
  const auto solver = method.make_solver(study, {});
  std::vector<Tables> starts;
  starts.reserve(method.get_start_count(point));
  for (std::uint32_t start_index = 0; start_index < method.get_start_count(point); ++start_index)
    starts.push_back(solver->run_start(dataset, point, start_index));
  const PointResult point_result = solver->solve_points(dataset, {&point, 1}, starts).point_results.at(0);

  REQUIRE_FALSE(point_result.groups.empty());
  const Genes& top_module = point_result.groups.front().genes;
  CHECK(std::ranges::count_if(top_module, [](GeneId gene) { return to_index(gene) < 12; }) >= 10);
  CHECK(top_module.size() <= 15);
  Table cells;
  cells.add_row(point_result.cells);
  if (method.name == "hotnet2")
    CHECK(std::ranges::min(point_result.tables.at("hotnet2_tests").get_reals("p")) == 1.0 / 101);
  else
    CHECK(cells.get_reals("size_ratio_p")[0] == 1.0 / 101);

  point.values["delta"] = cells.get_reals("delta")[0];
  CHECK(method.get_start_count(point) == 0);
  CHECK(solver->solve_points(dataset, {&point, 1}, {}).point_results.at(0).groups.front().genes == top_module);
}

TEST_CASE("HotNet2's consensus expands cores and reports linkers separately") {
  const Network network = make_network(10, {});
  const std::vector<NetworkModules> results{{&network, {make_gene_list({0, 1, 2, 3, 4, 5}), make_gene_list({8, 9})}},
                                            {&network, {make_gene_list({0, 1, 2, 3, 4, 7})}},
                                            {&network, {make_gene_list({0, 1, 6}), make_gene_list({2, 3, 5})}}};
  const std::vector<GeneGroup> groups = hotnet2::make_method().compute_consensus(results);
  REQUIRE(groups.size() == 2);
  CHECK(groups[0].genes == make_gene_list({0, 1, 6}));
  CHECK(groups[1].genes == make_gene_list({2, 3, 5}));
  CHECK(groups[1].cells == Row{{"core", make_gene_list({2, 3})}, {"linkers", make_gene_list({4})}});
}

TEST_CASE("Hierarchical HotNet's consensus needs an edge in two largest clusters") {
  const Network path = make_network(
      5, std::vector<Edge>{
             {to_gene_id(0), to_gene_id(1)}, {to_gene_id(1), to_gene_id(2)}, {to_gene_id(3), to_gene_id(4)}});
  const Network fork = make_network(
      5, std::vector<Edge>{
             {to_gene_id(0), to_gene_id(1)}, {to_gene_id(0), to_gene_id(2)}, {to_gene_id(3), to_gene_id(4)}});
  const std::vector<Genes> modules{make_gene_list({0, 1, 2}), make_gene_list({3, 4})};
  const auto groups = hierarchical_hotnet::make_method().compute_consensus(
      std::vector<NetworkModules>{{&path, modules}, {&fork, modules}});
  REQUIRE(groups.size() == 1);
  CHECK(groups[0].genes == make_gene_list({0, 1}));
}
