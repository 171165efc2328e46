#include "analysis/groups/group_tests.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include "core/random.hpp"
#include "support/catch.hpp"
#include "support/event_study.hpp"

namespace driversweep::analysis {
namespace {

constexpr std::size_t cohort_size = 600;
constexpr std::size_t panel_size = 30;

struct SimulatedPatient {
  double mutation_rate = 1;
  std::size_t mutation_count = 0;
  bool has_first_gene = false;
  std::int32_t cancer_type = 0;
};

/// A panel cohort in which genes 0 to 2 are drivers that ignore the mutation rate, gene 1 depends on the cancer type,
/// and all other genes are passengers. A patient is in the first group with `get_group_probability`.
Study simulate_panel(std::uint64_t seed, const std::function<double(const SimulatedPatient&)>& get_group_probability) {
  RandomStream random{seed, "panel"};
  std::vector<testing::EventCalls> calls;
  calls.reserve(panel_size);
  for (std::size_t gene = 0; gene < panel_size; ++gene)
    calls.push_back({{EventKind::mutation, {to_gene_id(gene)}}, {}});
  std::vector<SampleGroup> groups{{"A", {}, {}}, {"B", {}, {}}};
  std::vector<std::int32_t> cancer_types;
  for (std::size_t sample = 0; sample < cohort_size; ++sample) {
    SimulatedPatient patient{.mutation_rate = std::exp(3 * random.draw_uniform() - 1.5),
                             .cancer_type = static_cast<std::int32_t>(sample % 2)};
    for (std::size_t gene = 0; gene < panel_size; ++gene) {
      const double driver_rate = gene == 1 && patient.cancer_type == 1 ? 0.1 : 0.4;
      if (random.draw_uniform() >= (gene < 3 ? driver_rate : 1 - std::exp(-0.1 * patient.mutation_rate))) continue;
      calls[gene].samples.push_back(sample);
      ++patient.mutation_count;
      patient.has_first_gene = patient.has_first_gene || gene == 0;
    }
    cancer_types.push_back(patient.cancer_type);
    groups[random.draw_uniform() < get_group_probability(patient) ? 0 : 1].samples.push_back(to_sample_id(sample));
  }
  Study study = testing::make_event_study(panel_size, cohort_size, calls);
  study.cancer_types = {"T0", "T1"};
  study.cohort.cancer_type = cancer_types;
  for (SampleGroup& group : groups) group.compared_samples = group.samples;
  study.groups = groups;
  return study;
}

const std::vector<Genes> tested_modules{{GeneId{0}, GeneId{2}},
                                        {GeneId{3}, GeneId{4}, GeneId{5}, GeneId{6}, GeneId{7}}};

std::size_t count_positive_runs(const std::function<double(const SimulatedPatient&)>& get_group_probability) {
  std::size_t count = 0;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    const Table tests = test_genes_and_modules(simulate_panel(seed, get_group_probability), tested_modules);
    count += std::ranges::min(tests.get_reals("q")) <= 0.05 ? 1 : 0;
  }
  return count;
}

TEST_CASE("At most 7 of 100 runs find a difference between groups that follow only a confounder") {
  using Patient = SimulatedPatient;
  CHECK(count_positive_runs([](const Patient&) { return 0.3; }) <= 7);
  CHECK(count_positive_runs([](const Patient& patient) { return patient.cancer_type == 0 ? 0.85 : 0.15; }) <= 7);
  CHECK(count_positive_runs([](const Patient& patient) { return patient.mutation_count > 4 ? 1.0 : 0.0; }) <= 7);
  CHECK(count_positive_runs([](const Patient& patient) { return patient.mutation_rate > 1 ? 0.95 : 0.05; }) <= 7);
}

TEST_CASE("A gene that differs between groups is found, with its odds ratio, and its module") {
  const Study study =
      simulate_panel(1, [](const SimulatedPatient& patient) { return patient.has_first_gene ? 0.7 : 0.3; });
  const Table tests = test_genes_and_modules(study, tested_modules);
  REQUIRE(tests.get_row_count() == 2 * (panel_size + tested_modules.size()));
  std::vector<std::size_t> significant_rows;
  for (std::size_t row = 0; row < tests.get_row_count(); ++row)
    if (tests.get_reals("q")[row] <= 0.05) significant_rows.push_back(row);
  CHECK(significant_rows == std::vector<std::size_t>{0, 1, 2 * panel_size, 2 * panel_size + 1});
  CHECK(tests.get_texts("gene")[0] == "G000");
  CHECK(tests.get_integers("module")[2 * panel_size] == 1);
  const double true_odds_ratio = (0.7 / 0.3) * (0.7 / 0.3);
  CHECK(tests.get_reals("odds_ratio_low")[0] < true_odds_ratio);
  CHECK(tests.get_reals("odds_ratio_high")[0] > true_odds_ratio);
  CHECK(tests.get_reals("odds_ratio")[1] == Approx(1 / tests.get_reals("odds_ratio")[0]));
  CHECK(tests.get_integers("altered")[0] + tests.get_integers("rest_altered")[0] ==
        std::ssize(study.cohort.altered[GeneId{0}]));
}

TEST_CASE("Groups that equal the cancer types have no odds ratio") {
  const Table tests = test_genes_and_modules(
      simulate_panel(1, [](const SimulatedPatient& patient) { return patient.cancer_type; }), {});
  REQUIRE(tests.get_row_count() == 2 * panel_size);
  CHECK(std::ranges::all_of(tests.get_reals("odds_ratio"), [](double ratio) { return std::isnan(ratio); }));
  CHECK(std::ranges::min(tests.get_reals("p")) == 1);
}

}  // namespace
}  // namespace driversweep::analysis
