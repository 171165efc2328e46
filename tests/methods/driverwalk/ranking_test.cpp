#include "methods/driverwalk/ranking.hpp"

#include <numeric>
#include <ranges>

#include "support/catch.hpp"
#include "support/dense_diffusion.hpp"

using namespace driversweep;
using namespace driversweep::methods::driverwalk;

namespace {

Evidence make_evidence(const std::vector<double>& log_bayes_factors) {
  Evidence evidence;
  for (const double value : log_bayes_factors)
    evidence.genes.push_back({.missense_count = 1, .log_bayes_factor = value});
  return evidence;
}

/// Gene g is altered in the samples first ... end − 1 of ranges[g].
Alterations make_calls(const std::vector<std::pair<std::size_t, std::size_t>>& ranges) {
  Alterations calls;
  for (const auto& [first, end] : ranges)
    calls.push_row(std::views::iota(first, end) | std::views::transform(to_sample_id) | std::ranges::to<std::vector>());
  return calls;
}

}  // namespace

TEST_CASE("the network features match the dense diffusion") {
  testing::DiffusionCase test_case{GENERATE(range(0U, 14U))};
  const Network& network = test_case.network;
  const std::size_t gene_count = network.get_gene_count();
  const auto get_degree = [&](std::size_t gene) { return static_cast<double>(network.get_degree(to_gene_id(gene))); };
  std::vector<double> log_bayes_factors;
  for (std::size_t gene = 0; gene < gene_count; ++gene) {
    log_bayes_factors.push_back(10 * test_case.heat[gene]);
    test_case.heat[gene] = get_degree(gene) / (1 + std::exp(5 - log_bayes_factors.back()));
  }
  test_case.weights.clear();
  const auto matrix = testing::compute_dense_diffusion(test_case);
  std::vector<double> heats(gene_count);
  double member_count = 0;
  for (std::size_t gene = 0; gene < gene_count; ++gene) {
    double return_probability = 0;
    for (const GeneId neighbour : network.neighbours[to_gene_id(gene)])
      return_probability += std::pow(1 - test_case.beta, 2) / get_degree(gene) / get_degree(to_index(neighbour));
    heats[gene] = std::reduce(matrix[gene].begin(), matrix[gene].end()) -
                  test_case.beta * test_case.heat[gene] / (1 - return_probability);
    member_count += get_degree(gene) > 0 ? 1 : 0;
  }
  const double mean_heat = std::reduce(heats.begin(), heats.end()) / member_count;

  const NetworkFeatures features = compute_network_features(make_evidence(log_bayes_factors), network, test_case.beta);
  for (std::size_t gene = 0; gene < gene_count; ++gene) {
    CHECK(features.log_degrees[gene] == Approx(std::log1p(get_degree(gene))));
    CHECK(features.log_heats[gene] == Approx(std::log1p(heats[gene] / mean_heat)).margin(1e-6));
  }
}

TEST_CASE("q is the running mean of 1 - posterior, and ties go by gene") {
  Evidence evidence = make_evidence({0, 9, 4, 9, -2, 0});
  evidence.genes.back() = {.silent_count = 3};
  const std::vector<RankedGene> ranking = rank_genes(evidence, {});
  CHECK(std::ranges::equal(ranking, std::vector{1, 3, 2, 0, 4}, std::equal_to{},
                           [](const RankedGene& gene) { return static_cast<int>(gene.gene); }));
  double false_count = 0;
  for (const auto& [index, gene] : std::views::enumerate(ranking)) {
    false_count += 1 - gene.posterior;
    CHECK(gene.q == Approx(false_count / static_cast<double>(index + 1)));
    CHECK(gene.network_log_odds == 0);
  }
}

TEST_CASE("the fitted prior recovers the fraction of drivers") {
  std::vector<double> log_bayes_factors(4000, -30);
  std::fill_n(log_bayes_factors.begin(), 400, 30);
  log_bayes_factors.back() = 0;
  CHECK(rank_genes(make_evidence(log_bayes_factors), {})[400].posterior == Approx(0.1).margin(0.003));
}

TEST_CASE("of two genes with equal evidence and degree, the neighbour of drivers ranks first") {
  std::vector<double> log_bayes_factors(40, -1);
  log_bayes_factors[0] = log_bayes_factors[1] = 20;
  log_bayes_factors[10] = log_bayes_factors[39] = 4;
  std::vector<Edge> edges;
  edges.reserve(40);
  for (std::size_t gene = 0; gene < 40; ++gene) edges.push_back({to_gene_id(gene), to_gene_id((gene + 1) % 40)});
  const Evidence evidence = make_evidence(log_bayes_factors);
  const NetworkFeatures features = compute_network_features(evidence, make_network(40, edges), 0.4);
  const std::vector<RankedGene> ranking = rank_genes(evidence, std::vector{&features});
  CHECK(ranking[2].gene == GeneId{39});
  CHECK(ranking[2].network_log_odds > ranking[3].network_log_odds + 1);
}

TEST_CASE("a hub among drivers is not called without evidence of its own") {
  std::vector<double> log_bayes_factors(400, -3);
  std::fill_n(log_bayes_factors.begin(), 40, 20);
  log_bayes_factors.back() = 0;
  std::vector<Edge> edges;
  edges.reserve(399);
  for (std::size_t gene = 0; gene < 399; ++gene)
    edges.push_back({to_gene_id(gene), to_gene_id(gene < 40 ? 399 : gene - 1)});
  const Evidence evidence = make_evidence(log_bayes_factors);
  const NetworkFeatures features = compute_network_features(evidence, make_network(400, edges), 0.4);
  const RankedGene hub = rank_genes(evidence, std::vector{&features})[40];
  CHECK(hub.gene == GeneId{399});
  CHECK(hub.posterior == Approx(0.1824).margin(1e-3));
}

TEST_CASE("an amplicon is one peak, whose target is the gene with other evidence") {
  std::vector<std::pair<std::size_t, std::size_t>> ranges{{0, 61}, {0, 60}, {0, 60}, {0, 25}, {300, 350}};
  for (std::size_t gene = 0; gene < 30; ++gene) ranges.emplace_back(100 + 3 * gene, 103 + 3 * gene);
  const Alterations calls = make_calls(ranges);
  REQUIRE(compute_median_count(calls) == 3);
  Evidence evidence{std::vector<GeneEvidence>(ranges.size()), find_peaks(calls, 500, 3)};
  REQUIRE(evidence.peaks.size() == 2);
  CHECK(evidence.peaks[0].genes.size() == 3);
  CHECK(list_candidates(evidence) == Genes{GeneId{0}, GeneId{1}, GeneId{2}, GeneId{4}});

  const std::vector<RankedGene> ambiguous = rank_genes(evidence, {});
  CHECK(ambiguous[0].gene == GeneId{4});
  CHECK(ambiguous[1].posterior + ambiguous[2].posterior + ambiguous[3].posterior == Approx(1));

  evidence.genes[2] = {.missense_count = 3, .log_bayes_factor = 4};
  const std::vector<RankedGene> resolved = rank_genes(evidence, {});
  CHECK(resolved[1].gene == GeneId{2});
  CHECK(resolved[1].posterior > 0.85);
}

TEST_CASE("events at the median rate form no peak") {
  CHECK(find_peaks(make_calls({{0, 10}, {10, 22}, {30, 39}}), 100, 10).empty());
}
