#include "methods/memcover/memcover.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <tuple>

#include "core/quantile.hpp"
#include "driversweep/core/error.hpp"
#include "methods/memcover/cover.hpp"
#include "methods/memcover/overlaps.hpp"
#include "methods/memcover/weights.hpp"
#include "support/catch.hpp"
#include "support/scored_study.hpp"

namespace driversweep::methods {
namespace {

using namespace testing;

constexpr double cost_tolerance = 1e-7;

/// Reference MEMCover from its definitions, recomputing all values at every step.
struct NaiveMemcover {
  const Cohort& cohort;
  std::vector<Edge> edges;
  double f;

  [[nodiscard]] std::optional<double> sum_edge_weights(const Genes& sources, const Genes& targets) const {
    std::optional<double> sum;
    for (const Edge& edge : edges)
      for (const auto& [a, b] : {std::pair{edge.a, edge.b}, std::pair{edge.b, edge.a}})
        if (std::find(sources.begin(), sources.end(), a) != sources.end() &&
            std::find(targets.begin(), targets.end(), b) != targets.end())
          sum = sum.value_or(0) + edge.confidence;
    return sum;
  }

  [[nodiscard]] double compute_cost(const Genes& module) const {
    const auto m = double(module.size());
    return m == 1 ? 1 : m * (1 + f) - sum_edge_weights(module, module).value_or(0) / (m - 1);
  }

  static Genes unite_genes(Genes module, const Genes& additional_genes) {
    module.insert(module.end(), additional_genes.begin(), additional_genes.end());
    sort_unique(module);
    return module;
  }

  /// Returns the added cost of `gene` and the index of the module that it joins.
  [[nodiscard]] std::pair<double, std::size_t> find_best_module(GeneId gene, const std::vector<Genes>& modules) const {
    std::pair<double, std::size_t> best{1, modules.size()};
    for (std::size_t index = 0; index < modules.size(); ++index) {
      const auto link_weight = sum_edge_weights({gene}, modules[index]);
      if (!link_weight || *link_weight / double(modules[index].size()) < f - cost_tolerance) continue;
      const double added_cost = compute_cost(unite_genes(modules[index], {gene})) - compute_cost(modules[index]);
      if (added_cost < best.first - cost_tolerance) best = {added_cost, index};
    }
    return best;
  }

  [[nodiscard]] std::vector<memcover::Pick> compute_cover(Genes available_genes, int k) const {
    std::vector<int> remaining_coverage(cohort.get_sample_count(), k);
    std::vector<Genes> modules;
    std::vector<memcover::Pick> picks;
    while (true) {
      std::optional<memcover::Pick> best;
      double best_ratio = -1;
      std::ptrdiff_t best_benefit = 0;
      for (const GeneId gene : available_genes) {
        const auto [added_cost, module] = find_best_module(gene, modules);
        const auto benefit =
            std::ranges::count_if(cohort.altered[gene], [&](auto s) { return remaining_coverage[to_index(s)] > 0; });
        const double ratio = double(benefit) / added_cost;
        if (added_cost < cost_tolerance || ratio < best_ratio - cost_tolerance) continue;
        if (ratio < best_ratio + cost_tolerance && cohort.get_frequency(gene) <= cohort.get_frequency(best->gene))
          continue;
        std::tie(best, best_ratio, best_benefit) =
            std::tuple{memcover::Pick{gene, std::uint32_t(module)}, ratio, benefit};
      }
      if (best_benefit == 0 || (best_benefit == 1 && best->module == modules.size())) return picks;
      picks.push_back(*best);
      modules.resize(std::max<std::size_t>(modules.size(), best->module + 1));
      modules[best->module].push_back(best->gene);
      std::erase(available_genes, best->gene);
      for (const SampleId sample : cohort.altered[best->gene]) --remaining_coverage[to_index(sample)];
    }
  }

  [[nodiscard]] std::vector<Genes> compute_merged_modules(std::vector<Genes> modules) const {
    while (true) {
      double best = -f;
      std::optional<std::pair<std::size_t, std::size_t>> pair;
      for (std::size_t a = 0; a < modules.size(); ++a) {
        for (std::size_t b = a + 1; b < modules.size(); ++b) {
          if (!sum_edge_weights(modules[a], modules[b])) continue;
          const double saving =
              compute_cost(modules[a]) + compute_cost(modules[b]) - compute_cost(unite_genes(modules[a], modules[b]));
          if (saving > best + cost_tolerance) std::tie(best, pair) = std::tuple{saving, std::pair{a, b}};
        }
      }
      if (!pair) return modules;
      modules[pair->first] = unite_genes(modules[pair->first], modules[pair->second]);
      modules.erase(modules.begin() + to_integer(pair->second));
    }
  }

  [[nodiscard]] std::vector<Genes> compute_overlapping_modules(std::vector<Genes> modules) const {
    Genes selected_genes;
    for (const Genes& module : modules) selected_genes = unite_genes(selected_genes, module);
    for (Genes& module : modules) {
      const double cost_limit = compute_cost(module) + 1;
      Genes candidates = selected_genes;
      std::erase_if(candidates, [&](GeneId gene) {
        return unite_genes(module, {gene}) == module || !sum_edge_weights({gene}, module);
      });
      while (true) {
        double best = cost_limit;
        std::optional<GeneId> best_gene;
        for (const GeneId gene : candidates)
          if (const double total_cost = compute_cost(unite_genes(module, {gene})); total_cost < best - cost_tolerance)
            std::tie(best, best_gene) = std::tuple{total_cost, gene};
        if (!best_gene) break;
        module = unite_genes(module, {*best_gene});
        std::erase(candidates, *best_gene);
      }
    }
    return modules;
  }
};

TEST_CASE("the cover, the merging and the overlaps agree with a naive MEMCover") {
  const unsigned seed = GENERATE(range(0U, 40U));
  CAPTURE(seed);
  RandomStream random{seed, "memcover"};
  const Study study =
      make_study_from_predicate(24, 40, [&](std::size_t gene, auto) { return random.draw_below(3 + gene / 2) == 0; });
  std::vector<Edge> edges = make_network(24, draw_random_edges(24, 15 + seed * 2, random)).get_edges();
  // Few distinct weights produce many ties.
  for (Edge& edge : edges) edge.confidence = seed % 2 == 0 ? random.draw_uniform() : 0.25 * (1 + random.draw_below(4));
  const double f = std::array{0.03, 0.25, 0.5, 0.548, 0.75}[seed % 5];
  const int k = 1 + int(random.draw_below(6));
  const Genes candidates = draw_random_genes(24, 21, random);

  const NaiveMemcover naive{study.cohort, edges, f};
  const memcover::CostModel costs{24, edges, f};
  const std::vector<memcover::Pick> picks = memcover::compute_greedy_cover(study.cohort, costs, candidates, k);
  REQUIRE_FALSE(picks.empty());
  REQUIRE((picks == naive.compute_cover(candidates, k)));
  const std::vector<Genes> merged = memcover::merge_modules(memcover::group_into_modules(picks), costs);
  REQUIRE(merged == naive.compute_merged_modules(memcover::group_into_modules(picks)));
  CHECK(memcover::overlap_modules(merged, costs) == naive.compute_overlapping_modules(merged));
}

/// Genes 0 and 1 are mutually exclusive, each altered in half of the samples; the other genes are random. The network
/// is a path.
Study make_exclusive_study() {
  RandomStream random{1, "exclusive"};
  Study study = make_study_from_predicate(30, 80, [&](std::size_t gene, std::size_t sample) {
    return gene < 2 ? sample / 40 == gene : gene < 29 && random.draw_below(6) == 0;
  });
  std::vector<Edge> path;
  for (std::size_t gene = 1; gene < 30; ++gene) path.push_back({to_gene_id(gene - 1), to_gene_id(gene), 0.8});
  study.networks.push_back({"path", {}, make_network(30, path)});
  return study;
}

std::vector<Edge> compute_test_edges(const Study& study, std::size_t permutation_count) {
  const Dataset dataset = randomize::DatasetFactory{study, 1}.get_dataset({});
  const std::vector<Tables> batches{memcover::sample_permuted_overlaps(study, dataset, 1, 0, permutation_count / 2),
                                    memcover::sample_permuted_overlaps(study, dataset, 1, 1, permutation_count / 2)};
  return memcover::compute_weighted_edges(study, dataset, batches, permutation_count);
}

TEST_CASE("edge weight increases with exclusivity within cancer types") {
  Study study = make_exclusive_study();
  CHECK(compute_test_edges(study, 200).front().confidence == Approx((0.8 + std::log10(201) / 4) / 2));
  CHECK(compute_test_edges(study, 200).back().confidence == 0.4);
  set_cancer_types(study, 2, [](std::size_t sample) { return int(sample / 40); });
  CHECK(compute_test_edges(study, 200).front().confidence == 0.4);
}

TEST_CASE("an edge's p-value is the fraction of independent replicates with at least its coverage") {
  const Study study = make_exclusive_study();
  const std::vector<Edge> edges = compute_test_edges(study, 2000);
  const auto count_covered_samples = [](const Cohort& cohort, const Edge& edge) {
    std::vector<SampleId> covered;
    std::ranges::set_union(cohort.altered[edge.a], cohort.altered[edge.b], std::back_inserter(covered));
    return covered.size();
  };
  randomize::DatasetFactory dataset_factory{study, 2};
  std::vector<double> exceedance_counts(edges.size());
  for (std::uint32_t replicate = 1; replicate <= 1000; ++replicate) {
    const Dataset dataset = dataset_factory.get_dataset({{}, 0, Randomization::fixed_margins, replicate});
    for (std::size_t edge = 0; edge < edges.size(); ++edge)
      exceedance_counts[edge] +=
          count_covered_samples(*dataset.cohort, edges[edge]) >= count_covered_samples(study.cohort, edges[edge]) ? 1
                                                                                                                  : 0;
  }
  for (std::size_t edge = 0; edge < edges.size(); ++edge)
    CHECK(std::pow(10, -4 * (2 * edges[edge].confidence - 0.8)) ==
          Approx(exceedance_counts[edge] / 1000).margin(0.065));
}

TEST_CASE("stored histograms count the exceedances of small and large overlaps") {
  memcover::OverlapHistograms histograms{2};
  for (std::uint32_t cohort = 0; cohort < 3000; ++cohort) histograms.add_overlaps(std::array{cohort % 30, cohort % 2});
  const std::vector<Tables> batches(2, histograms.to_tables(std::array{1U, 0U}));
  const std::vector<memcover::ExceedanceCounts> exceedances = memcover::count_exceedances(batches, std::array{1U, 20U});
  CHECK((exceedances[0].greater_count == 2 * 1500 && exceedances[0].tied_count == 2 * 1500));
  CHECK((exceedances[1].greater_count == 2 * 2000 && exceedances[1].tied_count == 2 * 100));
  CHECK_THROWS_WITH(memcover::count_exceedances(std::vector<Tables>(1), std::array{1U, 20U}),
                    contains_text("--overwrite"));
}

TEST_CASE("random tie-breaking gives uniform p-values for uninformative edges") {
  RandomStream random{1, "ties"};
  Study study = make_study_from_predicate(200, 4, [](auto...) { return false; });
  study.networks.push_back({"net", {}, make_network(200, draw_random_edges(200, 2000, random))});
  const Dataset dataset = randomize::DatasetFactory{study, 1}.get_dataset({});
  const std::vector<Tables> batches{memcover::sample_permuted_overlaps(study, dataset, 1, 0, 199)};
  std::vector<double> p;
  for (const Edge& edge : memcover::compute_weighted_edges(study, dataset, batches, 199, random))
    p.push_back(std::pow(10, 4 - 8 * edge.confidence));
  for (const double level : {0.1, 0.5, 0.9}) CHECK(compute_quantile(p, level) == Approx(level).margin(0.04));
}

TEST_CASE("k_total takes the fewest picks that fill the modules, and theta sets f") {
  Study study = make_exclusive_study();
  RandomStream random{1, "dense"};
  std::vector<Edge> edges = draw_random_edges(30, 200, random);
  edges.push_back({to_gene_id(0), to_gene_id(1)});
  study.networks[0].network = make_network(30, edges);
  const Method method = memcover::make_method();
  const auto solver = method.make_solver(study, {});
  const Dataset dataset = randomize::DatasetFactory{study, 1}.get_dataset({});
  const auto make_point = [](const char* threshold, double value, std::int64_t k_total, std::int64_t min_size) {
    return Settings{{{"permutations", std::int64_t{301}},
                     {"k", std::int64_t{15}},
                     {"ties", "count"},
                     {threshold, value},
                     {"k_total", k_total},
                     {"min_module_size", min_size}}};
  };
  std::vector<Tables> starts(method.get_start_count(make_point("f", 0, 1, 1)));
  REQUIRE(starts.size() == 3);
  for (std::uint32_t index = 0; index < 3; ++index)
    starts[index] = solver->run_start(dataset, make_point("f", 0, 1, 1), index);
  const auto solve_point = [&](const Settings& settings) {
    return solver->solve_points(dataset, {&settings, 1}, starts).point_results[0];
  };
  const auto count_module_genes = [](const PointResult& point_result) {
    std::int64_t gene_count = 0;
    for (const GeneGroup& group : point_result.groups) gene_count += std::ssize(group.genes);
    return gene_count;
  };

  for (std::int64_t k_total = 1; k_total <= 12; ++k_total) {
    CHECK(count_module_genes(solve_point(make_point("theta", 40, k_total, 1))) == k_total);
    const PointResult large_module_result = solve_point(make_point("f", 0.03, k_total, 3));
    CHECK(
        (count_module_genes(large_module_result) >= k_total && count_module_genes(large_module_result) <= k_total + 2));
    CHECK(large_module_result.groups.back().genes.size() >= 3);
  }
  CHECK(std::get<double>(solve_point(make_point("theta", 0, 5, 1)).cells[0].second) ==
        Approx((1 + std::log10(302) / 4) / 2));
  CHECK(std::get<double>(solve_point(make_point("theta", 100, 5, 1)).cells[0].second) == 0.5);
}

TEST_CASE("MEMCover rejects confidences above 1") {
  Study study = make_exclusive_study();
  CHECK_NOTHROW(memcover::make_method().validate_study(study));
  study.networks[0].network.confidence[0] = 700;
  CHECK_THROWS_AS(memcover::make_method().validate_study(study), InputError);
}

}  // namespace
}  // namespace driversweep::methods
