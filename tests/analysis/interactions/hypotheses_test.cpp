#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <limits>
#include <numeric>
#include <ranges>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "analysis/interactions/burden_odds_ratios.hpp"
#include "analysis/interactions/interactions.hpp"
#include "analysis/interactions/overlap_test.hpp"
#include "analysis/significance/gene_set_tests.hpp"
#include "analysis/significance/stratified_overlaps.hpp"
#include "core/random.hpp"
#include "driversweep/core/error.hpp"
#include "randomize/simulate.hpp"
#include "support/catch.hpp"
#include "support/event_study.hpp"

using namespace driversweep;
using namespace driversweep::analysis;

namespace {

constexpr DatasetKey observed_key{.subcohort = {}, .network = no_network};

/// The probability of each total overlap, from binomial coefficients and a full convolution.
std::vector<long double> compute_naive_distribution(std::span<const StratumMargins> strata) {
  const auto compute_log_binomial = [](long double n, long double k) {
    return std::lgamma(n + 1) - std::lgamma(k + 1) - std::lgamma(n - k + 1);
  };
  std::vector<long double> total{1};
  for (const auto& [size, first, second, odds_ratio] : strata) {
    std::vector<long double> weights(std::min(first, second) + 1);
    for (std::uint32_t both = 0; both < weights.size(); ++both)
      if (first + second - both <= size)
        weights[both] = std::exp(compute_log_binomial(first, both) + compute_log_binomial(size - first, second - both) +
                                 both * std::log(static_cast<long double>(odds_ratio)));
    const long double sum = std::accumulate(weights.begin(), weights.end(), 0.0L);
    std::vector<long double> next(total.size() + weights.size() - 1);
    for (std::size_t a = 0; a < total.size(); ++a)
      for (std::size_t b = 0; b < weights.size(); ++b) next[a + b] += total[a] * weights[b] / sum;
    total = next;
  }
  return total;
}

void check_against_naive_test(std::span<const StratumMargins> strata, std::uint32_t step) {
  const std::vector<long double> distribution = compute_naive_distribution(strata);
  long double mean = 0;
  long double variance = 0;
  for (const auto [overlap, probability] : std::views::enumerate(distribution)) mean += overlap * probability;
  for (const auto [overlap, probability] : std::views::enumerate(distribution))
    variance += (overlap - mean) * (overlap - mean) * probability;
  ExactOverlapTest test;
  for (std::uint32_t observed = 0; observed < distribution.size(); observed += step) {
    if (distribution[observed] == 0) continue;
    const long double tail = std::min(std::accumulate(distribution.begin(), distribution.begin() + observed + 1, 0.0L),
                                      std::accumulate(distribution.begin() + observed, distribution.end(), 0.0L));
    const OverlapTestResult result = test.test_overlap(strata, observed);
    CHECK(result.p ==
          Approx(std::clamp(static_cast<double>(2 * tail), std::numeric_limits<double>::min(), 1.0)).epsilon(1e-7));
    CHECK(result.expected == Approx(static_cast<double>(mean)).margin(1e-9));
    CHECK(result.z * std::sqrt(variance) == Approx(static_cast<double>(observed - mean)).margin(1e-6));
  }
}

randomize::Simulation simulate_cohort(std::size_t module_count, std::uint64_t seed = 1) {
  randomize::SimulationOptions options{.sample_count = 400,
                                       .gene_count = 200,
                                       .cancer_type_count = 2,
                                       .module_count = module_count,
                                       .pair_count = 0,
                                       .coverage = 0.9,
                                       .has_clinical_data = false};
  options.seed = seed;
  return randomize::simulate_study(options);
}

testing::EventCalls make_calls(Event event, std::size_t first_sample, std::size_t end_sample) {
  return {std::move(event), std::views::iota(first_sample, end_sample) | std::ranges::to<std::vector>()};
}

std::set<std::string> list_tested_genes(const Table& table) {
  std::set<std::string> genes{std::from_range, table.get_texts("gene_a")};
  genes.insert_range(table.get_texts("gene_b"));
  return genes;
}

}  // namespace

TEST_CASE("the exact overlap test matches a naive convolution at every attainable overlap") {
  RandomStream random{1, "margins"};
  for (int trial = 0; trial < 40; ++trial) {
    std::vector<StratumMargins> strata(random.draw_below(6));
    for (StratumMargins& margins : strata) {
      const std::uint32_t size = random.draw_below(trial % 2 == 0 ? 6 : 80);
      margins = {size, random.draw_below(size + 1), random.draw_below(size + 1), 0.05 + 2 * random.draw_uniform()};
    }
    check_against_naive_test(strata, 1);
  }
}

TEST_CASE("the exact overlap test does not overflow in a large stratum") {
  check_against_naive_test(std::vector<StratumMargins>{{4000, 1800, 1500, 1}, {300, 40, 100, 0.8}}, 97);
}

TEST_CASE("the burden odds ratio is the Mantel-Haenszel estimate over the pairs of background blocks") {
  const randomize::Simulation simulation =
      randomize::simulate_study({.sample_count = 60, .gene_count = 60, .module_count = 0, .pair_count = 0});
  const Study study = testing::make_event_study(
      60, 60, std::views::iota(0UZ, 60UZ) | std::views::transform([&](std::size_t gene) {
                const auto samples = simulation.study.cohort.altered[to_gene_id(gene)];
                return testing::EventCalls{
                    {EventKind::mutation, {to_gene_id(gene)}},
                    samples | std::views::transform(to_index<SampleId>) | std::ranges::to<std::vector>()};
              }) | std::ranges::to<std::vector>());
  randomize::DatasetFactory factory{study, 1};
  const randomize::StratifiedModel& model = factory.get_stratified_model(factory.get_dataset(observed_key));
  const Alterations& carriers = model.matrix.get_carriers().altered;
  const std::vector<OddsRatioRange> odds_ratios = estimate_burden_odds_ratios(model);
  for (const auto [index, odds_ratio] : std::views::enumerate(odds_ratios)) {
    const auto stratum = static_cast<randomize::StratumId>(index);
    if (model.strata.get_stratum(model.strata.get_patients(stratum).front(), false) != stratum) continue;
    double concordant = 0.5;
    double discordant = 0.5;
    for (std::size_t a = 0; a < carriers.get_row_count(); ++a)
      for (std::size_t b = 0; b < a; ++b) {
        if (!model.strata.is_background(to_gene_id(a), stratum) || !model.strata.is_background(to_gene_id(b), stratum))
          continue;
        std::vector<double> cells(4);
        for (const SampleId patient : model.strata.get_patients(stratum))
          ++cells[(std::ranges::binary_search(carriers[to_gene_id(a)], patient) ? 2 : 0) +
                  (std::ranges::binary_search(carriers[to_gene_id(b)], patient) ? 1 : 0)];
        concordant += cells[0] * cells[3];
        discordant += cells[1] * cells[2];
      }
    CHECK(odds_ratio.min == Approx(concordant / discordant));
    CHECK(odds_ratio.max == odds_ratio.min);
  }
  CHECK(std::ranges::min(odds_ratios, {}, &OddsRatioRange::min).min < 0.9);
}

TEST_CASE("interactions counts patients, orders its rows, and ranks a planted module first") {
  const randomize::Simulation simulation = simulate_cohort(1);
  const Study& study = simulation.study;
  const Table table = test_interactions(testing::repeat_samples(study, 1), {.top_gene_count = 30}).table;
  REQUIRE(table.get_row_count() == 435);
  CHECK(std::ranges::is_sorted(std::views::iota(0UZ, table.get_row_count()), {}, [&](std::size_t row) {
    return std::pair{table.get_reals("q")[row] > 0.05 || table.get_reals("z")[row] > 0, table.get_reals("p")[row]};
  }));
  for (const auto [name_a, name_b, both] :
       std::views::zip(table.get_texts("gene_a"), table.get_texts("gene_b"), table.get_integers("both"))) {
    CHECK(name_a < name_b);
    std::vector<SampleId> shared;
    std::ranges::set_intersection(study.cohort.altered[study.genes.find(name_a).value_or(GeneId{})],
                                  study.cohort.altered[study.genes.find(name_b).value_or(GeneId{})],
                                  std::back_inserter(shared));
    CHECK(both == std::ssize(shared));
  }
  CHECK(table.get_texts("direction")[0] == "exclusive");
  for (const char* column : {"gene_a", "gene_b"})
    CHECK(std::ranges::contains(simulation.modules[0], study.genes.find(table.get_texts(column)[0])));
  CHECK(
      std::ranges::equal(table.get_reals("p"), test_interactions(study, {.top_gene_count = 30}).table.get_reals("p")));
}

TEST_CASE("the expected overlaps of interactions match the stratified replicates") {
  const randomize::Simulation simulation = simulate_cohort(0);
  const Study& study = simulation.study;
  const Table table = test_interactions(study, {.top_gene_count = 20}).table;
  const std::set<std::string> names = list_tested_genes(table);
  randomize::DatasetFactory factory{study, 1};
  constexpr std::uint32_t replicate_count = 100;
  double mean_overlap = 0;
  for (std::uint32_t replicate = 1; replicate <= replicate_count; ++replicate) {
    const Dataset dataset = factory.get_dataset({{}, no_network, Randomization::stratified_permutation, replicate});
    std::vector<double> counts(study.cohort.get_sample_count());
    for (const std::string& name : names)
      for (const SampleId sample : dataset.cohort->altered[study.genes.find(name).value_or(GeneId{})])
        mean_overlap += counts[to_index(sample)]++ / replicate_count;
  }
  CHECK(std::ranges::fold_left(table.get_reals("expected"), 0.0, std::plus{}) == Approx(mean_overlap).epsilon(0.02));
}

TEST_CASE("few null cohorts have a significant pair") {
  int flagged_count = 0;
  for (std::uint64_t seed = 1; seed <= 40; ++seed)
    flagged_count += test_interactions(simulate_cohort(0, seed).study).table.get_reals("q")[0] <= 0.05 ? 1 : 0;
  CHECK(flagged_count <= 4);
}

TEST_CASE("two genes of one event, or of possibly one chromosome, do not co-occur") {
  const GeneId first = to_gene_id(0);
  const GeneId second = to_gene_id(1);
  const auto check_linked = [](const std::vector<testing::EventCalls>& calls, std::int64_t linked_count) {
    const Table table = test_interactions(testing::make_event_study(2, 200, calls)).table;
    CHECK(table.get_integers("both")[0] == 30);
    CHECK(table.get_integers("linked")[0] == linked_count);
    CHECK(table.get_reals("expected")[0] == 30);
    CHECK(table.get_reals("p")[0] == 1);
  };
  check_linked({make_calls({EventKind::fusion, {first, second}}, 0, 30)}, 30);
  check_linked({make_calls({EventKind::deletion, {first, second}, 9}, 0, 30)}, 30);
  for (const Chromosome chromosome : {Chromosome{0}, Chromosome{8}})
    check_linked({make_calls({EventKind::amplification, {first}, 8}, 0, 100),
                  make_calls({EventKind::amplification, {second}, chromosome}, 70, 110)},
                 40);
}

TEST_CASE("a gene's few calls do not hide its mutations from a neighbour's amplification") {
  const GeneId first = to_gene_id(0);
  const GeneId second = to_gene_id(1);
  const Table table =
      test_interactions(testing::make_event_study(2, 200,
                                                  {make_calls({EventKind::amplification, {first}, 7}, 0, 60),
                                                   make_calls({EventKind::amplification, {second}, 7}, 0, 2),
                                                   make_calls({EventKind::mutation, {second}}, 60, 120)}))
          .table;
  CHECK(table.get_integers("linked")[0] == 2);
  CHECK(table.get_integers("both")[0] == 2);
}

TEST_CASE("an amplicon contributes three of the top genes, but all of a list") {
  std::vector<testing::EventCalls> calls;
  calls.reserve(10);
  for (std::size_t gene = 0; gene < 10; ++gene)
    calls.push_back(gene < 7 ? make_calls({EventKind::amplification, {to_gene_id(gene)}, 8}, 0, 50 + gene)
                             : make_calls({EventKind::mutation, {to_gene_id(gene)}}, 10 * gene, 10 * gene + 20));
  Study study = testing::make_event_study(11, 200, calls);
  CHECK(list_tested_genes(test_interactions(study, {.top_gene_count = 5}).table) ==
        std::set<std::string>{"G004", "G005", "G006", "G007", "G008"});
  study.heat_genes = {{to_gene_id(0), to_gene_id(1), to_gene_id(2), to_gene_id(3), to_gene_id(10)}};
  const Interactions listed = test_interactions(study);
  CHECK(list_tested_genes(listed.table) == std::set<std::string>{"G000", "G001", "G002", "G003"});
  CHECK(listed.notes.front().contains("(G010)"));
  CHECK_THROWS_AS(test_interactions(study, {.top_gene_count = max_interaction_gene_count + 1}), InputError);
}

TEST_CASE("a gene set's p counts the replicates in which the same set is at least as exclusive") {
  const randomize::Simulation simulation = simulate_cohort(1);
  std::vector<Pathway> sets(3);
  sets[0].genes = simulation.modules[0];
  sets[1].genes = simulation.independent_drivers;
  sets[2].genes = {simulation.modules[0].front()};
  randomize::DatasetFactory factory{simulation.study, 5};
  const Dataset observed = factory.get_dataset(observed_key);
  int callback_count = 0;
  const Table tests{test_gene_sets(
      factory, observed, sets,
      {{Randomization::stratified_permutation, 59}, {Randomization::fixed_margins, 19}, {Randomization::bootstrap, 5}},
      [&] { ++callback_count; })};
  const auto compute_statistic = [&](const Dataset& dataset) {
    return StratifiedOverlaps{factory.get_stratified_model(observed), *dataset.event_samples}
        .compute_exclusivity(sets[1].genes)
        .log_bayes_factor;
  };
  double exceedance_count = 0;
  for (std::uint32_t replicate = 1; replicate <= 59; ++replicate) {
    const Dataset dataset = factory.get_dataset({{}, no_network, Randomization::stratified_permutation, replicate});
    exceedance_count += compute_statistic(dataset) >= compute_statistic(observed) ? 1 : 0;
  }
  CHECK(callback_count == 59 + 19);
  CHECK(std::ranges::equal(tests.get_reals("p"), std::vector{1.0 / 60, (exceedance_count + 1) / 60, 1.0}));
  CHECK(tests.get_reals("q")[0] == Approx(0.05));
  CHECK(tests.get_reals("p_fixed_margins")[0] == 0.05);
}
