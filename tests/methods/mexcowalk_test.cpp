#include "methods/mexcowalk/mexcowalk.hpp"

#include <set>

#include "core/random.hpp"
#include "driversweep/randomize/datasets.hpp"
#include "methods/mexcowalk/mexcowalk_weights.hpp"
#include "support/catch.hpp"

using namespace driversweep;
using namespace driversweep::methods;

namespace {

/// Gene g is altered in the samples first ... last - 1 of ranges[g].
Study make_range_study(std::vector<std::string> names, const std::vector<std::pair<std::size_t, std::size_t>>& ranges,
                       const std::vector<std::pair<std::size_t, std::size_t>>& pairs) {
  Study study;
  study.genes = GeneNames{std::move(names)};
  study.cohort.cancer_type.assign(100, Cohort::no_type);
  for (const auto& [first, last] : ranges) {
    std::vector<SampleId> samples;
    for (std::size_t sample = first; sample < last; ++sample) samples.push_back(to_sample_id(sample));
    study.cohort.altered.push_row(samples);
  }
  std::vector<Edge> edges;
  edges.reserve(pairs.size());
  for (const auto& [a, b] : pairs) edges.push_back({to_gene_id(a), to_gene_id(b)});
  study.networks.push_back({"test", {}, make_network(ranges.size(), edges)});
  return study;
}

Settings make_point(double theta) {
  return {{{"beta", 0.4}, {"theta", theta}, {"k_total", std::int64_t{100}}, {"min_module_size", std::int64_t{3}}}};
}

PointResult solve_at_theta(const Study& study, double theta) {
  const std::vector points{make_point(theta)};
  return mexcowalk::make_method()
      .make_solver(study, {})
      ->solve_points(randomize::DatasetFactory{study, 1}.get_dataset({}), points, {})
      .point_results.at(0);
}

/// A, B and C overlap slightly, so their neighbourhood MEX is 28 / 30. TP53's samples include all of D's: 60 / 110.
Study make_two_component_study() {
  return make_range_study({"A", "B", "C", "D", "TP53"}, {{0, 10}, {9, 19}, {18, 28}, {0, 50}, {0, 60}},
                          {{0, 1}, {1, 2}, {0, 2}, {3, 4}});
}

}  // namespace

TEST_CASE("the exclusivity of neighbourhoods agrees with sets of samples") {
  constexpr std::size_t gene_count = 30;
  const std::size_t sample_count = GENERATE(7, 512, 1300);
  RandomStream random{sample_count, "cohort"};
  Cohort cohort{.altered = {}, .cancer_type = std::vector(sample_count, Cohort::no_type)};
  std::vector<Edge> edges;
  for (std::size_t gene = 0; gene < gene_count; ++gene) {
    std::vector<SampleId> altered;
    for (std::size_t sample = 0; sample < sample_count; ++sample)
      if (random.draw_below(gene_count) < gene / 2) altered.push_back(to_sample_id(sample));
    cohort.altered.push_row(altered);
    edges.push_back({to_gene_id(gene), to_gene_id((gene + 1 + random.draw_below(gene_count - 1)) % gene_count)});
  }
  const Network network = make_network(gene_count, edges);

  const std::vector<double> exclusivity = mexcowalk::compute_neighbourhood_exclusivity(cohort, network);
  for (std::size_t gene = 0; gene < gene_count; ++gene) {
    std::vector<SampleId> altered_samples(cohort.altered[to_gene_id(gene)].begin(),
                                          cohort.altered[to_gene_id(gene)].end());
    for (const GeneId neighbour : network.neighbours[to_gene_id(gene)])
      altered_samples.insert(altered_samples.end(), cohort.altered[neighbour].begin(), cohort.altered[neighbour].end());
    const auto covered_count = static_cast<double>(std::set(altered_samples.begin(), altered_samples.end()).size());
    CHECK(exclusivity[gene] ==
          (altered_samples.empty() ? 0 : covered_count / static_cast<double>(altered_samples.size())));
  }
}

TEST_CASE("edge weight is exclusivity times both coverages if exclusivity is at least theta") {
  const Study study = make_two_component_study();
  const Network& network = study.networks[0].network;
  const std::vector<double> exclusivity = mexcowalk::compute_neighbourhood_exclusivity(study.cohort, network);
  const std::vector<double> weights =
      mexcowalk::compute_mexcowalk_weights(study.cohort, network, exclusivity, 28.0 / 30 + 1e-12);
  CHECK(weights.front() == Approx(28.0 / 30 * 0.1 * 0.1));
  CHECK(weights.back() == 0);
}

TEST_CASE("a note lists the frequent genes that theta isolates, and a theta that retains them") {
  const PointResult strict_result = solve_at_theta(make_two_component_study(), 0.7);
  REQUIRE(strict_result.groups.size() == 1);
  CHECK(strict_result.groups[0].genes == Genes{to_gene_id(0), to_gene_id(1), to_gene_id(2)});
  REQUIRE(strict_result.notes.size() == 1);
  CHECK_THAT(strict_result.notes[0], contains_text("TP53 (60%), D (50%)") && contains_text("--theta 0.5,0.7"));
  CHECK(solve_at_theta(make_two_component_study(), 0.5).notes.empty());
}

TEST_CASE("a theta that leaves no edge gives no modules and an explanatory note") {
  const PointResult point_result = solve_at_theta(make_two_component_study(), 0.95);
  CHECK(point_result.groups.empty());
  REQUIRE(point_result.notes.size() == 1);
  CHECK_THAT(point_result.notes[0], contains_text("theta 0.95 leaves no edge") && contains_text("0.933"));
}

TEST_CASE("the edge weights for drawing are those of the diffusion") {
  const Study study = make_two_component_study();
  const std::vector<Edge> edges{{to_gene_id(0), to_gene_id(1)}, {to_gene_id(3), to_gene_id(4)}};
  const std::vector<double> weights = mexcowalk::make_method().make_solver(study, {})->compute_edge_weights(
      randomize::DatasetFactory{study, 1}.get_dataset({}), make_point(0.7), edges);
  // In an even triangle, each other gene gets (1 − β) / (3 − β) of the heat.
  CHECK(weights.at(0) == Approx(0.1 * 0.6 / 2.6).epsilon(0.01));
  CHECK(weights.at(1) == 0);
}
