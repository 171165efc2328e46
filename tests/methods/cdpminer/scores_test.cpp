#include <cmath>
#include <numeric>
#include <set>

#include "cases.hpp"
#include "methods/cdpminer/crosstalk.hpp"
#include "methods/cdpminer/importance.hpp"
#include "methods/cdpminer/pair_choice.hpp"
#include "support/catch.hpp"

using namespace driversweep;
using namespace driversweep::methods::cdpminer;

namespace {

using Vector = std::vector<double>;

bool contains_value(const auto& values, auto value) {
  return std::find(values.begin(), values.end(), value) != values.end();
}
double compute_sum(const Vector& values) { return std::accumulate(values.begin(), values.end(), 0.0); }

/// Returns the indices sorted by descending value, then by ascending index.
std::vector<std::size_t> sort_indices_descending(const Vector& values) {
  std::vector<std::size_t> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](auto a, auto b) { return values[a] > values[b] + 1e-9; });
  return order;
}

double compute_naive_importance(const Pathway& pathway, GeneId gene) {
  if (pathway.edges.empty()) return 1;
  std::set<std::pair<GeneId, GeneId>> reachable_pairs;
  std::set<GeneId> neighbours;
  for (const PathwayEdge& edge : pathway.edges) {
    if (edge.is_directed) reachable_pairs.emplace(edge.source, edge.target);
    if ((edge.source == gene) != (edge.target == gene))
      neighbours.insert(edge.source == gene ? edge.target : edge.source);
  }
  for (const GeneId intermediate : pathway.genes)
    for (const GeneId source : pathway.genes)
      for (const GeneId target : pathway.genes)
        if (reachable_pairs.contains({source, intermediate}) && reachable_pairs.contains({intermediate, target}))
          reachable_pairs.emplace(source, target);
  const auto compute_order = [&](const auto& self, GeneId current_gene) -> int {
    int max_order = 0;
    for (const auto& [source, target] : reachable_pairs)
      if (target == current_gene && !reachable_pairs.contains({target, source}))
        max_order = std::max(max_order, self(self, source));
    return max_order + 1;
  };
  double downstream_count = 0;
  for (const auto& [source, target] : reachable_pairs) downstream_count += source == gene && target != gene ? 1 : 0;
  return (static_cast<double>(neighbours.size()) + downstream_count) / compute_order(compute_order, gene);
}

double compute_naive_z_score(const Genes& x, const Genes& y, const Network& network) {
  double edge_count = 0;
  double degree_sum_x = 0;
  double degree_sum_y = 0;
  for (const Edge& edge : network.get_edges()) {
    for (const auto& [source, target] : {std::pair{edge.a, edge.b}, std::pair{edge.b, edge.a}}) {
      const bool is_only_in_x = contains_value(x, source) && !contains_value(y, source);
      degree_sum_x += is_only_in_x ? 1 : 0;
      degree_sum_y += contains_value(y, source) && !contains_value(x, source) ? 1 : 0;
      edge_count += is_only_in_x && contains_value(y, target) && !contains_value(x, target) ? 1 : 0;
    }
  }
  const double expected = degree_sum_x * degree_sum_y / static_cast<double>(2 * network.get_edge_count());
  return expected > 0 ? (edge_count - expected) / std::sqrt(expected) : 0;
}

double compute_pearson_correlation(const Vector& x, const Vector& y) {
  const auto compute_covariance = [](const Vector& a, const Vector& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0) -
           compute_sum(a) * compute_sum(b) / static_cast<double>(a.size());
  };
  const double variance_product = compute_covariance(x, x) * compute_covariance(y, y);
  return variance_product > 1e-12 ? compute_covariance(x, y) / std::sqrt(variance_product) : 0;
}

Vector scale_min_max(Vector values) {
  const double minimum = *std::min_element(values.begin(), values.end());
  const double maximum = *std::max_element(values.begin(), values.end());
  for (double& value : values) value = (value - minimum) / (maximum - minimum);
  return values;
}

/// Reference implementation of the formulas on dense vectors.
struct ScoreOracle {
  const Study& study;
  const Selection& selection;

  [[nodiscard]] Vector make_indicator(const Alterations& alterations, const Member& member) const {
    Vector values(study.samples.size());
    for (const SampleId sample : alterations[selection.genes[member.gene]]) values[to_index(sample)] = 1;
    return values;
  }

  [[nodiscard]] bool is_shared_or_linked(const Member& member, std::uint32_t partner) const {
    return std::ranges::any_of(selection.pathways[partner].members, [&](const Member& other) {
      return other.gene == member.gene ||
             compute_pearson_correlation(make_indicator(study.copy_number, member),
                                         make_indicator(study.copy_number, other)) >= 0.3 - 1e-9;
    });
  }

  [[nodiscard]] Vector compute_coverage(std::uint32_t pathway, std::optional<std::uint32_t> partner) const {
    Vector values(study.samples.size());
    for (const Member& member : selection.pathways[pathway].members) {
      if (partner && is_shared_or_linked(member, *partner)) continue;
      const Vector altered = make_indicator(study.cohort.altered, member);
      for (std::size_t s = 0; s < values.size(); ++s) values[s] = std::max(values[s], member.importance * altered[s]);
    }
    return values;
  }

  [[nodiscard]] double compute_driver_score(std::uint32_t pathway) const {
    double score = 2 * compute_sum(compute_coverage(pathway, {}));
    for (const Member& member : selection.pathways[pathway].members)
      score -= member.importance * compute_sum(make_indicator(study.cohort.altered, member));
    return score;
  }

  [[nodiscard]] double compute_joint_coverage(Pair pair, bool excludes_overlap) const {
    Vector x = excludes_overlap ? compute_coverage(pair.a, pair.b) : compute_coverage(pair.a, {});
    const Vector y = excludes_overlap ? compute_coverage(pair.b, pair.a) : compute_coverage(pair.b, {});
    for (std::size_t s = 0; s < x.size(); ++s) x[s] = std::min(x[s], y[s]);
    return compute_sum(x);
  }

  [[nodiscard]] double compute_partial_correlation(Pair pair) const {
    Vector burden;
    for (const std::uint32_t altered_gene_count : compute_burdens(study.cohort))
      burden.push_back(std::log(1.0 + altered_gene_count));
    const Vector x = compute_coverage(pair.a, pair.b);
    const Vector y = compute_coverage(pair.b, pair.a);
    const double xb = compute_pearson_correlation(x, burden);
    const double yb = compute_pearson_correlation(y, burden);
    return (compute_pearson_correlation(x, y) - xb * yb) / std::sqrt((1 - xb * xb) * (1 - yb * yb));
  }
};

std::vector<Pair> choose_pairs_naively(const PairTable& links, const DriverScores& scores,
                                       const ChoiceOptions& options) {
  std::vector<Pair> pairs;
  Vector weights;
  for_each_pair(links.get_pathway_count(), [&](Pair pair) {
    pairs.push_back(pair);
    weights.push_back(links[pair] + options.alpha * scores.coverage[pair] + options.beta * scores.driver[pair]);
  });
  std::vector<Pair> chosen_pairs;
  std::set<std::uint32_t> used_pathways;
  for (const std::size_t index : sort_indices_descending(weights)) {
    if (chosen_pairs.size() == options.pair_count || used_pathways.contains(pairs[index].a) ||
        used_pathways.contains(pairs[index].b))
      continue;
    used_pathways.insert({pairs[index].a, pairs[index].b});
    chosen_pairs.push_back(pairs[index]);
  }
  return chosen_pairs;
}

/// Values have four levels, so that many weights tie.
PairTable make_random_pair_table(std::size_t pathway_count, RandomStream& random) {
  PairTable table{pathway_count};
  for (double& value : table.get_values()) value = random.draw_below(4) / 3.0;
  return table;
}

}  // namespace

TEST_CASE("importance follows the formula on graphs with cycles, loops and repeated edges") {
  RandomStream random{1, "test"};
  for (int iteration = 0; iteration < 150; ++iteration) {
    const Pathway pathway = cases::make_random_pathway("P", 30, random);
    Vector expected;
    for (const GeneId gene : pathway.genes) expected.push_back(compute_naive_importance(pathway, gene));
    CHECK(compute_importance(pathway) == expected);
  }
}

TEST_CASE("each gene set is linked to its ten highest-scoring partners") {
  const Study study = cases::make_random_study(GENERATE(1, 2), 40, 36);
  const Network& network = study.networks[0].network;
  std::vector<Genes> gene_sets;
  gene_sets.reserve(study.pathway_inputs.pathways.size());
  for (const Pathway& pathway : study.pathway_inputs.pathways) gene_sets.push_back(pathway.genes);

  Relation expected;
  for (std::size_t x = 0; x < gene_sets.size(); ++x) {
    Vector z(gene_sets.size());
    for (std::size_t y = 0; y < gene_sets.size(); ++y)
      z[y] = compute_naive_z_score(gene_sets[x], gene_sets[y], network);
    std::vector<std::size_t> top_partners = sort_indices_descending(z);
    top_partners.resize(10);
    for (const std::size_t y : top_partners)
      if (z[y] > 0) expected.emplace_back(std::min(x, y), std::max(x, y));
  }
  sort_unique(expected);
  CHECK(infer_crosstalk_links(gene_sets, network) == expected);
}

TEST_CASE("the selected genes are the most frequent, with a total weight of 1 per sample") {
  Study study = cases::make_random_study(3);
  const std::vector<std::uint32_t> burden = compute_burdens(study.cohort);
  Vector frequency(study.genes.size());
  for (std::size_t gene = 0; gene < frequency.size(); ++gene)
    for (const SampleId sample : study.cohort.altered[to_gene_id(gene)])
      frequency[gene] += 1.0 / burden[to_index(sample)];
  Genes expected;
  for (const std::size_t gene : sort_indices_descending(frequency))
    if (expected.size() < 8) expected.push_back(to_gene_id(gene));
  sort_unique(expected);

  PathwayInputs& inputs = study.pathway_inputs;
  for (std::uint32_t pathway = 1; pathway < inputs.pathways.size(); ++pathway)
    inputs.pathway_network.emplace_back(pathway - 1, pathway);
  const Selection selection =
      select_genes_and_pathways(inputs, study.cohort, study.networks[0].network, {.top_gene_count = 8});
  CHECK(selection.genes == expected);
  REQUIRE(selection.pathways.size() < inputs.pathways.size());

  Relation expected_links;
  for (std::uint32_t index = 0; index < selection.pathways.size(); ++index) {
    CHECK(selection.pathways[index].members.front().importance == 1);
    if (index > 0 && selection.pathways[index - 1].input_index + 1 == selection.pathways[index].input_index)
      expected_links.emplace_back(index - 1, index);
  }
  CHECK(selection.links == expected_links);
}

TEST_CASE("driver scores and correlations follow the formulas") {
  const Study study = cases::make_random_study(GENERATE(range(0, 4)));
  const bool excludes_overlap = GENERATE(true, false);
  const Selection selection =
      select_genes_and_pathways(study.pathway_inputs, study.cohort, study.networks[0].network, {.top_gene_count = 50});
  std::vector<SampleId> samples(study.samples.size());
  for (std::size_t index = 0; index < samples.size(); ++index) samples[index] = to_sample_id(index);
  const Overlap overlap{selection, study.copy_number, samples};
  REQUIRE(overlap.get_linked_gene_count() > 0);

  const ScoreOracle oracle{study, selection};
  PairCorrelations correlation{selection, study.cohort, overlap};
  Vector joint_coverages;
  Vector driver_sums;
  for_each_pair(selection.pathways.size(), [&](Pair pair) {
    joint_coverages.push_back(oracle.compute_joint_coverage(pair, excludes_overlap));
    driver_sums.push_back(oracle.compute_driver_score(pair.a) + oracle.compute_driver_score(pair.b));
    if (excludes_overlap) CHECK(std::abs(correlation(pair) - oracle.compute_partial_correlation(pair)) < 1e-9);
  });
  const DriverScores scores = compute_driver_scores(selection, study.cohort, excludes_overlap ? &overlap : nullptr);
  CHECK_THAT(scores.coverage.get_values(), Catch::Matchers::Approx(scale_min_max(joint_coverages)).margin(1e-12));
  CHECK_THAT(scores.driver.get_values(), Catch::Matchers::Approx(scale_min_max(driver_sums)).margin(1e-12));
}

TEST_CASE("disjoint pairs are chosen by descending weight, and ties are broken by name") {
  const std::size_t pathway_count = GENERATE(2U, 3U, 7U, 70U);
  RandomStream random{pathway_count, "test"};
  const PairTable links = make_random_pair_table(pathway_count, random);
  const DriverScores scores{make_random_pair_table(pathway_count, random),
                            make_random_pair_table(pathway_count, random)};
  for (const ChoiceOptions& options : {ChoiceOptions{}, ChoiceOptions{0, 0, 3}, ChoiceOptions{12, 7, 100}})
    CHECK(choose_pairs(links, scores, options) == choose_pairs_naively(links, scores, options));
}

TEST_CASE("stability is the fraction of resampled starts that choose a pair") {
  constexpr std::size_t pathway_count = 20;
  RandomStream random{1, "test"};
  std::vector<numerics::FloatMatrix> start_vectors(3, numerics::FloatMatrix{pathway_count, 2});
  std::vector<Vector> angles(3, Vector(pathway_count));
  for (std::size_t start_index = 0; start_index < 3; ++start_index) {
    for (std::size_t pathway = 0; pathway < pathway_count; ++pathway) {
      const double angle = angles[start_index][pathway] = static_cast<double>(pathway) + random.draw_uniform();
      start_vectors[start_index][pathway][0] = static_cast<float>(std::cos(angle));
      start_vectors[start_index][pathway][1] = static_cast<float>(std::sin(angle));
    }
  }
  Ensemble ensemble{start_vectors, 1};
  for_each_pair(pathway_count, [&](Pair pair) {
    Vector cosines;
    for (const Vector& angle : angles) cosines.push_back(std::cos(angle[pair.a] - angle[pair.b]));
    CHECK(std::abs(ensemble.get_mean()[pair] - compute_sum(cosines) / 3) < 1e-6);
    // Some resampling draws the best start three times.
    CHECK(std::abs(ensemble.get_maximum()[pair] - std::ranges::max(cosines)) < 1e-6);
  });

  const DriverScores scores{make_random_pair_table(pathway_count, random),
                            make_random_pair_table(pathway_count, random)};
  const ChoiceOptions options{0.1, 0.1, 6};
  const std::vector<Pair> pairs = choose_pairs(ensemble.get_mean(), scores, options);
  Vector expected(pairs.size());
  for (std::size_t resampling = 0; resampling < Ensemble::resampling_count; ++resampling) {
    PairTable links{pathway_count};
    for_each_pair(pathway_count, [&](Pair pair) { links[pair] = ensemble.get_resampled_means(pair)[resampling]; });
    const std::vector<Pair> chosen_pairs = choose_pairs_naively(links, scores, options);
    for (std::size_t index = 0; index < pairs.size(); ++index)
      expected[index] += contains_value(chosen_pairs, pairs[index]) ? 1.0 / Ensemble::resampling_count : 0;
  }
  REQUIRE(std::ranges::min(expected) < 0.9);
  CHECK_THAT(compute_stabilities(pairs, ensemble, scores, options), Catch::Matchers::Approx(expected));
}
