#include "driversweep/diffusion/runtime.hpp"
#include "graph/hierarchy.hpp"
#include "graph/lower_bound_estimator.hpp"
#include "graph/naive_cuts.hpp"
#include "graph/thresholds.hpp"
#include "support/catch.hpp"
#include "support/dense_diffusion.hpp"

using namespace driversweep;
using namespace driversweep::graph;
using namespace driversweep::testing;

namespace {

std::vector<CutRule> make_random_rules(std::uint64_t seed, std::size_t gene_count) {
  RandomStream random{seed, "rules"};
  std::vector<CutRule> rules{{.delta = 0.0, .should_split = true}, {.limit = gene_count, .should_split = true}};
  for (int rule_index = 0; rule_index < 8; ++rule_index) {
    CutRule rule{.limit = 1 + random.draw_below(gene_count),
                 .min_size = 2 + random.draw_below(3),
                 .should_split = random.draw_below(4) > 0};
    if (rule_index % 4 == 0) rule.delta = std::pow(10, -1 - 5 * random.draw_uniform());
    if (rule_index == 1) rule.measure = CutRule::Measure::largest_module;
    rule.keep_ties = !rule.should_split && random.draw_below(2) == 0;
    rules.push_back(rule);
  }
  return rules;
}

std::vector<Cut> compute_case_cuts(const DiffusionCase& test_case, std::span<const CutRule> rules,
                                   bool use_screen = true, const CutOptions& options = {}) {
  diffusion::Diffusion diffusion = test_case.make_diffusion(use_screen);
  return compute_cuts(diffusion, rules, options);
}

void check_identical_cuts(std::span<const Cut> actual, std::span<const Cut> expected) {
  REQUIRE(actual.size() == expected.size());
  for (std::size_t index = 0; index < actual.size(); ++index) {
    CAPTURE(index);
    CHECK(actual[index].delta == expected[index].delta);
    CHECK(actual[index].modules == expected[index].modules);
  }
}

}  // namespace

TEST_CASE("cuts and splits agree with the dense oracle") {
  const int seed = GENERATE(range(0, 210));
  const DiffusionCase test_case{static_cast<std::uint64_t>(seed), seed % 10 == 0 ? 40U : 16U};
  const std::vector<CutRule> rules = make_random_rules(seed, test_case.heat.size());
  const std::vector<Cut> actual = compute_case_cuts(test_case, rules);
  NaiveCuts oracle{compute_dense_diffusion(test_case)};
  for (std::size_t index = 0; index < rules.size(); ++index) {
    CAPTURE(seed, index, test_case.beta);
    const Cut expected = oracle.compute_cut(rules[index]);
    CHECK(actual[index].delta == Approx(expected.delta).epsilon(1e-9));
    CHECK(actual[index].modules == expected.modules);
  }
}

TEST_CASE("cuts are bitwise identical across computation options") {
  const int seed = GENERATE(range(1000, 1140));
  CAPTURE(seed);
  const DiffusionCase test_case{static_cast<std::uint64_t>(seed), seed % 4 == 0 ? 80U : 20U};
  const std::vector<CutRule> rules = make_random_rules(seed, test_case.heat.size());
  const std::vector<Cut> expected = compute_case_cuts(test_case, rules, false);

  SECTION("on every instruction set") {
    for (const std::string& instruction_set : diffusion::list_instruction_sets()) {
      CAPTURE(instruction_set);
      diffusion::cap_instruction_set(instruction_set);
      check_identical_cuts(compute_case_cuts(test_case, rules), expected);
    }
    diffusion::cap_instruction_set("");
  }
  SECTION("with a small arc capacity") {
    check_identical_cuts(compute_case_cuts(test_case, rules, true, {.capacity = 40}), expected);
    check_identical_cuts(compute_case_cuts(test_case, rules, false, {.capacity = 40}), expected);
  }
  SECTION("with any estimated_lower_bound") {
    for (const Cut& reference_cut : std::span{expected}.last(2))
      for (const double factor : {0.99, 1.0, 1.01})
        check_identical_cuts(
            compute_case_cuts(test_case, rules, true, {.estimated_lower_bound = factor * reference_cut.delta}),
            expected);
  }
  SECTION("with rounded deltas") {
    std::vector<Cut> rounded = expected;
    for (std::size_t index = 0; index < rules.size(); ++index)
      if (!rules[index].delta) rounded[index].delta = round_delta(expected[index].delta);
    for (const bool use_screen : {true, false})
      check_identical_cuts(compute_case_cuts(test_case, rules, use_screen, {.should_round_delta = true}), rounded);
  }
  SECTION("one rule at a time") {
    for (std::size_t index = 0; index < rules.size(); ++index)
      check_identical_cuts(compute_case_cuts(test_case, std::span{rules}.subspan(index, 1)),
                           std::span{expected}.subspan(index, 1));
  }
}

TEST_CASE("round_delta rounds up to 6 significant digits") {
  CHECK(round_delta(1.2345678e-5) == 1.23457e-5);
  CHECK(round_delta(1.2345612e-5) == 1.23457e-5);
  CHECK(round_delta(0.9999991) == 1);
  CHECK(round_delta(0) == 0);
}

TEST_CASE("pruning the arc list preserves every height of the hierarchy") {
  const int seed = GENERATE(range(0, 21));
  CAPTURE(seed);
  const DiffusionCase test_case{static_cast<std::uint64_t>(seed), 50};
  const auto compute_heights = [&](std::size_t capacity) {
    diffusion::Diffusion diffusion = test_case.make_diffusion(false);
    std::vector<double> result;
    for (const Merge& merge : build_hierarchy(diffusion.get_gene_count(),
                                              collect_heavy_arcs(diffusion, {}, capacity).arcs, &diffusion::Arc::low))
      result.push_back(merge.height);
    return result;
  };
  CHECK(compute_heights(64) == compute_heights(default_arc_capacity));
}

TEST_CASE("the equal arcs between the leaves of a large star are not all listed") {
  constexpr std::size_t leaf_count = 400;
  std::vector<Edge> edges;
  for (std::size_t leaf = 1; leaf <= leaf_count; ++leaf) edges.push_back({to_gene_id(0), to_gene_id(leaf)});
  diffusion::Diffusion diffusion{make_network(leaf_count + 1, edges), {}, std::vector<double>(leaf_count + 1, 1)};
  CHECK(collect_heavy_arcs(diffusion, {.min_weight = 1e-9}, 4000).arcs.size() <= 4000);
}

TEST_CASE("the estimated lower bound is slightly below similar deltas, and 0 for dissimilar ones") {
  LowerBoundEstimator estimator;
  const auto record_delta = [&](double delta) {
    estimator.record_cuts(std::vector<Cut>{{0, {}}, {delta, {}}, {10 * delta, {}}});
  };
  record_delta(1.0);
  CHECK(estimator.get_lower_bound() == 0);
  record_delta(1.1);
  CHECK(estimator.get_lower_bound() == Approx(0.9).margin(0.09));
  record_delta(3.0);
  CHECK(estimator.get_lower_bound() == 0);
}
