#include <cmath>
#include <numeric>
#include <set>

#include "analysis/analyse.hpp"
#include "analysis/observed.hpp"
#include "analysis/scores/group_measures.hpp"
#include "analysis/significance/margin_model.hpp"
#include "analysis/stability/majority.hpp"
#include "analysis/summary.hpp"
#include "core/random.hpp"
#include "support/calibration.hpp"
#include "support/catch.hpp"

using namespace driversweep;
using namespace driversweep::analysis;
using namespace driversweep::calibration;

namespace {

using DenseMatrix = std::vector<std::vector<double>>;

/// p_gs for every gene and sample, by scaling each gene of each type and each sample in turn.
DenseMatrix fit_probabilities(const Cohort& cohort, std::size_t type_count) {
  DenseMatrix x(cohort.get_gene_count(), std::vector<double>(type_count, 0.1));
  std::vector<double> y(cohort.get_sample_count(), 1);
  const std::vector<std::uint32_t> burden = compute_burdens(cohort);
  const auto get_type = [&](std::size_t sample) { return static_cast<std::size_t>(cohort.cancer_type[sample]); };
  const auto compute_probability = [&](std::size_t gene, std::size_t sample) {
    return 1 - 1 / (1 + x[gene][get_type(sample)] * y[sample]);
  };
  for (int iteration = 0; iteration < 60; ++iteration) {
    for (std::size_t gene = 0; gene < cohort.get_gene_count(); ++gene) {
      std::vector<double> counts(type_count);
      std::vector<double> sums(type_count, 1e-300);
      for (const SampleId sample : cohort.altered[to_gene_id(gene)]) ++counts[get_type(to_index(sample))];
      for (std::size_t sample = 0; sample < y.size(); ++sample)
        sums[get_type(sample)] += compute_probability(gene, sample);
      for (std::size_t type_index = 0; type_index < type_count; ++type_index)
        x[gene][type_index] *= counts[type_index] / sums[type_index];
    }
    for (std::size_t sample = 0; sample < y.size(); ++sample) {
      double sum = 1e-300;
      for (std::size_t gene = 0; gene < cohort.get_gene_count(); ++gene) sum += compute_probability(gene, sample);
      y[sample] *= burden[sample] / sum;
    }
  }
  DenseMatrix probabilities(cohort.get_gene_count(), y);
  for (std::size_t gene = 0; gene < cohort.get_gene_count(); ++gene)
    for (std::size_t sample = 0; sample < y.size(); ++sample)
      probabilities[gene][sample] = compute_probability(gene, sample);
  return probabilities;
}

double compute_naive_exclusivity(const DenseMatrix& probabilities, const Genes& genes, std::size_t covered_count) {
  std::vector<double> uncovered(probabilities[0].size(), 1);
  auto excess = static_cast<double>(covered_count);
  double variance = 0;
  for (std::size_t sample = 0; sample < uncovered.size(); ++sample) {
    for (const GeneId gene : genes) uncovered[sample] *= 1 - probabilities[to_index(gene)][sample];
    excess -= 1 - uncovered[sample];
    variance += uncovered[sample] * (1 - uncovered[sample]);
  }
  for (const GeneId gene : genes) {
    const std::vector<double>& p = probabilities[to_index(gene)];
    const double gene_variance =
        std::reduce(p.begin(), p.end()) - std::transform_reduce(p.begin(), p.end(), p.begin(), 0.0);
    if (gene_variance > 0)
      variance -= std::pow(std::transform_reduce(p.begin(), p.end(), uncovered.begin(), 0.0), 2) / gene_variance;
  }
  return excess / std::sqrt(std::max(1.0, variance));
}

Genes draw_gene_subset(RandomStream& random, std::size_t gene_count, std::size_t size_range) {
  Genes selected_genes(2 + random.draw_below(size_range));
  for (GeneId& gene : selected_genes) gene = to_gene_id(random.draw_below(gene_count));
  sort_unique(selected_genes);
  return selected_genes;
}

/// Two points, whose observed DMSS is 10; a replicate is {its number, its point, its DMSS}.
MemorySource make_two_point_results(const std::vector<std::array<int, 3>>& replicates) {
  std::vector<std::array<int, 3>> rows{{0, 0, 10}, {0, 1, 10}};
  rows.insert(rows.end(), replicates.begin(), replicates.end());
  Table points;
  for (const auto& [replicate, point, dmss] : rows)
    points.add_row({{"method", "mexcowalk"},
                    {"cohort", "all"},
                    {"network", "any"},
                    {"min_confidence", missing_real},
                    {"randomization", replicate == 0 ? "none" : "fixed_margins"},
                    {"replicate", std::int64_t{replicate}},
                    {"k_total", std::int64_t{200} + point},
                    {"point", to_integer(points.get_row_count())},
                    {"observed_point", std::int64_t{point}},
                    {"dmss", static_cast<double>(dmss)}});
  return MemorySource{{{"points", points}}};
}

}  // namespace

TEST_CASE("exclusivity follows its formula and does not exceed its upper bound") {
  const randomize::Simulation simulation = randomize::simulate_study(
      {.sample_count = 120, .gene_count = 110, .module_count = 3, .pair_count = 1, .has_clinical_data = false});
  const Cohort& cohort = simulation.study.cohort;
  const MarginModel model{cohort};
  const DenseMatrix probabilities = fit_probabilities(cohort, 3);
  CoveredSampleFinder sample_finder{cohort};
  RandomStream random{1, "test"};
  std::vector<Genes> modules = simulation.modules;
  for (int module_index = 0; module_index < 50; ++module_index)
    modules.push_back(draw_gene_subset(random, cohort.get_gene_count(), 30));
  for (const Genes& genes : modules) {
    const std::size_t covered_count = sample_finder.find_samples(genes).size();
    CHECK(model.compute_exclusivity(cohort, genes, covered_count) ==
          Approx(compute_naive_exclusivity(probabilities, genes, covered_count)).margin(1e-5));
    CHECK(model.compute_exclusivity(cohort, genes, covered_count) <=
          model.compute_exclusivity_bound(cohort, genes, covered_count));
  }
  CHECK(model.compute_exclusivity(cohort, modules[0], sample_finder.find_samples(modules[0]).size()) > 2.5);
}

TEST_CASE("a gene that is altered in every sample makes no module exclusive") {
  Cohort cohort{{}, std::vector<std::int32_t>(3, Cohort::no_type)};
  cohort.altered.push_row(std::vector{to_sample_id(0), to_sample_id(1), to_sample_id(2)});
  cohort.altered.push_row(std::vector{to_sample_id(1)});
  cohort.altered.push_row({});
  CHECK(MarginModel{cohort}.compute_exclusivity(cohort, Genes{to_gene_id(0), to_gene_id(1), to_gene_id(2)}, 3) ==
        Approx(0).margin(0.05));
}

TEST_CASE("consensus modules are the connected components of the gene pairs in a majority of results") {
  RandomStream random{GENERATE(range(0U, 30U)), "test"};
  constexpr std::size_t gene_count = 30;
  std::vector<std::vector<Genes>> results(1 + random.draw_below(6));
  std::map<std::pair<GeneId, GeneId>, std::set<std::size_t>> results_by_pair;
  for (std::size_t result = 0; result < results.size(); ++result)
    for (int module_index = 0; module_index < 5; ++module_index) {
      const Genes& module = results[result].emplace_back(draw_gene_subset(random, gene_count, 8));
      for (const GeneId a : module)
        for (const GeneId b : module) results_by_pair[{a, b}].insert(result);
    }
  std::vector<std::size_t> component_labels(gene_count);
  std::iota(component_labels.begin(), component_labels.end(), 0);
  for (const auto& [pair, supporting_results] : results_by_pair)
    if (2 * supporting_results.size() > results.size())
      std::ranges::replace(component_labels, std::size_t{component_labels[to_index(pair.first)]},
                           std::size_t{component_labels[to_index(pair.second)]});
  std::map<std::size_t, Genes> members;
  for (std::size_t gene = 0; gene < gene_count; ++gene) members[component_labels[gene]].push_back(to_gene_id(gene));
  std::set<Genes> expected;
  for (const auto& [label, module] : members)
    if (module.size() > 1) expected.insert(module);

  const std::vector<Genes> actual =
      find_majority_modules(std::vector<std::span<const Genes>>(results.begin(), results.end()), gene_count);
  CHECK(std::set<Genes>(actual.begin(), actual.end()) == expected);
}

TEST_CASE("a tie increases p, and a missing replicate is excluded from the replicate count") {
  // Replicate 3 failed at the second point, and 4 at both. Replicate 5's observed point is missing.
  const MemorySource results =
      make_two_point_results({{1, 0, 10}, {1, 1, 1}, {2, 0, 2}, {2, 1, 2}, {3, 0, 3}, {5, -1, 99}});
  const Table tests = analyse_results(results, {}, methods::get_methods()).at("significance");
  REQUIRE(tests.get_row_count() == 2);
  CHECK(std::ranges::equal(tests.get_integers("replicates"), std::array{3, 2}));
  CHECK(std::ranges::equal(tests.get_reals("p"), std::array{2.0 / 4, 1.0 / 3}));
  CHECK(std::ranges::equal(tests.get_reals("p_min"), std::array{1.0 / 4, 1.0 / 3}));
  CHECK(std::ranges::equal(tests.get_reals("p_grid"), std::array{2.0 / 3, 1.0 / 3}));
  CHECK(tests.get_reals("null_mean")[0] == 5);
}

TEST_CASE("without the default in the grid the baseline is the middle value, and empty results give no tables") {
  CHECK(find_baseline_points(make_two_point_results({}), {}, methods::get_methods()) == std::vector<std::size_t>{1});
  CHECK(analyse_results(MemorySource{{}}, {}, methods::get_methods()).empty());
  CHECK(format_summary(MemorySource{{}}, {}, methods::get_methods()).empty());
}

TEST_CASE("cohorts without planted signal rarely give a false positive") {
  const Design design = GENERATE(make_module_design({25, 10, 50}), make_pair_design());
  const Detections detections = test_simulated_cohorts(design, make_null_options(), 100);
  CHECK(detections.at_first_point <= 11);  // At a true rate of 5%, P(count > 11) is 0.004.
  CHECK(detections.after_p_grid <= 11);
}

TEST_CASE("independent drivers are exclusive against fixed_margins only") {
  Design design = make_module_design({10});
  randomize::SimulationOptions options = make_null_options();
  options.sample_count = 1500;
  CHECK(test_simulated_cohorts(design, options, 20).at_first_point <= 4);
  design.null_model = Randomization::fixed_margins;
  CHECK(test_simulated_cohorts(design, options, 20).at_first_point > 8);
}

TEST_CASE("a planted module is detected, also with a gene that is altered in half the samples") {
  const randomize::SimulationOptions options = make_one_module_options(GENERATE(0.0, 0.5));
  // At the measured power of 95%, P(count < 25) is 0.003.
  CHECK(test_simulated_cohorts(make_module_design({25}), options, 30).with_planted_majority >= 25);
}

TEST_CASE("a planted pair is detected") {
  CHECK(test_simulated_cohorts(make_pair_design(), make_one_pair_options(), 10).with_all_planted >= 9);
}

TEST_CASE("a mixture of two cancer types tests as exclusive only when the type labels are omitted") {
  const Design design = make_module_design({25});
  CHECK(test_simulated_cohorts(design, make_mixed_type_options(), 20).at_first_point <= 4);
  CHECK(test_simulated_cohorts(design, make_mixed_type_options(), 20, true).at_first_point > 4);
}
