#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <set>

#include "driversweep/randomize/datasets.hpp"
#include "randomize/curveball.hpp"
#include "randomize/event_rows.hpp"
#include "randomize/linkage.hpp"
#include "randomize/simulate.hpp"
#include "randomize/strata.hpp"
#include "support/catch.hpp"
#include "support/event_study.hpp"

using namespace driversweep;
using namespace driversweep::randomize;
using driversweep::testing::make_event_study;
using driversweep::testing::repeat_samples;

namespace {

Study simulate_cohort(bool has_copy_number = true) {
  return simulate_study({.sample_count = 300,
                         .gene_count = 300,
                         .cancer_type_count = 2,
                         .module_count = 1,
                         .pair_count = 0,
                         .has_clinical_data = false,
                         .has_copy_number = has_copy_number})
      .study;
}

Dataset draw_dataset(const Study& study, Randomization randomization, std::uint32_t replicate = 1) {
  return DatasetFactory{study, 7}.get_dataset({{}, no_network, randomization, replicate});
}

/// The non-empty sets of copy-number events that a sample has on one chromosome.
std::multiset<std::vector<EventId>> collect_chromosome_profiles(const Study& study, const EventSamples& event_samples) {
  std::map<std::pair<Chromosome, SampleId>, std::vector<EventId>> profiles;
  for (const auto [index, event] : std::views::enumerate(study.events))
    for (const SampleId sample : event_samples[static_cast<EventId>(index)])
      if (is_copy_number(event.kind)) profiles[{event.chromosome, sample}].push_back(static_cast<EventId>(index));
  return profiles | std::views::values | std::ranges::to<std::multiset>();
}

}  // namespace

TEST_CASE("stratified_permutation preserves each event's count in each stratum, and each background burden") {
  const Study study = simulate_cohort();
  const Dataset observed = draw_dataset(study, Randomization::none, 0);
  const BlockMatrix matrix{study, observed};
  const Strata strata{matrix};
  const auto count_margins = [&](const Dataset& dataset) {
    std::map<std::pair<EventId, StratumId>, int> event_counts;
    std::set<std::tuple<SampleId, bool, BlockId>> background_lesions;
    for (const EventId event : std::views::iota(0UZ, study.events.size()) | std::views::transform(to_event_id))
      for (const SampleId sample : (*dataset.event_samples)[event]) {
        const BlockId block = matrix.get_block(event);
        const StratumId stratum = strata.get_stratum(sample, matrix.is_copy_number(block));
        ++event_counts[{event, stratum}];
        if (strata.is_background(block, stratum))
          background_lesions.emplace(sample, matrix.is_copy_number(block), block);
      }
    std::map<std::pair<SampleId, bool>, int> burdens;
    for (const auto& [sample, is_copy_number_block, block] : background_lesions)
      ++burdens[{sample, is_copy_number_block}];
    return std::pair{event_counts, burdens};
  };
  const Dataset replicate = draw_dataset(study, Randomization::stratified_permutation, GENERATE(1U, 2U));
  CHECK(count_margins(replicate) == count_margins(observed));
  CHECK(compute_burdens(*replicate.cohort) != compute_burdens(study.cohort));
  for (std::size_t stratum = 0; stratum < strata.size(); ++stratum) {
    const auto patients = strata.get_patients(static_cast<StratumId>(stratum));
    for (const SampleId patient : patients)
      REQUIRE(study.cohort.cancer_type[to_index(patient)] == study.cohort.cancer_type[to_index(patients.front())]);
  }
}

TEST_CASE("long passengers are in the background, and frequent drivers are not") {
  const Simulation simulation =
      simulate_study({.sample_count = 1000, .cancer_type_count = 1, .has_clinical_data = false});
  const BlockMatrix matrix{simulation.study, draw_dataset(simulation.study, Randomization::none, 0)};
  const Strata strata{matrix};
  const auto max_burden_sample = [&] {
    const auto burdens = compute_burdens(matrix.get_carriers());
    return static_cast<SampleId>(std::ranges::max_element(burdens) - burdens.begin());
  }();
  const auto is_background = [&](GeneId gene) {
    return strata.is_background(matrix.get_block(matrix.get_events_by_gene()[gene].front()),
                                strata.get_stratum(max_burden_sample, false));
  };
  CHECK(std::ranges::all_of(simulation.long_passengers, is_background));
  CHECK(std::ranges::none_of(simulation.independent_drivers, is_background));
}

TEST_CASE("stratified_permutation samples uniformly from the cohorts with the same margins") {
  // 4 rare genes and 4 samples of burden 2: there are 90 such matrices.
  std::vector<testing::EventCalls> calls;
  for (const std::size_t gene : {0UZ, 1UZ, 2UZ, 3UZ})
    calls.push_back({{.genes = {to_gene_id(gene)}}, {gene & 2U, gene | 1U}});
  const Study study = make_event_study(4, 4, calls);
  DatasetFactory factory{study, 1};
  constexpr std::uint32_t draw_count = 3600;
  std::map<std::vector<SampleId>, int> histogram;
  for (std::uint32_t replicate = 1; replicate <= draw_count; ++replicate)
    ++histogram[factory.get_dataset({{}, no_network, Randomization::stratified_permutation, replicate})
                    .cohort->altered.entries];
  CHECK(histogram.size() == 90);
  double statistic = 0;
  for (const int count : histogram | std::views::values) statistic += std::pow(count - 40, 2) / 40;
  CHECK(statistic < 89 + 4.5 * std::sqrt(2 * 89));
}

TEST_CASE("null models move the copy-number calls of a chromosome together") {
  const Study study = simulate_cohort();
  const auto observed_profiles = collect_chromosome_profiles(study, study.event_samples);
  REQUIRE(observed_profiles.size() > 200);
  for (const Randomization randomization : {Randomization::stratified_permutation, Randomization::fixed_margins}) {
    const Dataset dataset = draw_dataset(study, randomization);
    CHECK(*dataset.event_samples != study.event_samples);
    CHECK(collect_chromosome_profiles(study, *dataset.event_samples) == observed_profiles);
  }
  const Dataset shuffled = draw_dataset(study, Randomization::frequency_shuffle);
  for (const auto& profile : collect_chromosome_profiles(study, *shuffled.event_samples))
    REQUIRE(observed_profiles.contains(profile));
}

TEST_CASE("every randomized cohort is the union of its events, under the labels of source_genes") {
  const Study study = GENERATE(false, true) ? repeat_samples(simulate_cohort(), 3) : simulate_cohort();
  for (const Randomization randomization : list_randomizations()) {
    CAPTURE(get_name(randomization));
    const Dataset dataset = DatasetFactory{study, 7}.get_dataset({1, 0, randomization, 1});
    std::vector<std::set<SampleId>> samples_by_gene(study.genes.size());
    for (const auto [index, event] : std::views::enumerate(study.events))
      samples_by_gene[to_index(event.genes.front())].insert_range(
          (*dataset.event_samples)[static_cast<EventId>(index)]);
    for (std::size_t gene = 0; gene < study.genes.size(); ++gene)
      REQUIRE(std::ranges::equal(
          dataset.cohort->altered[to_gene_id(gene)],
          samples_by_gene[dataset.source_genes.empty() ? gene : to_index(dataset.source_genes[gene])]));
  }
}

TEST_CASE("without copy number and repeated patients, fixed_margins is Curveball on the genes") {
  const Study study = simulate_cohort(false);
  Curveball curveball{study.cohort};
  curveball.run_trades(study.cancer_types, 7, "fixed_margins", 1);
  CHECK(*draw_dataset(study, Randomization::fixed_margins).cohort == curveball.to_cohort());
}

TEST_CASE("identical samples of a patient remain identical in every replicate") {
  const Study study = repeat_samples(simulate_cohort(), 3);
  for (const Randomization randomization :
       {Randomization::stratified_permutation, Randomization::fixed_margins, Randomization::frequency_shuffle}) {
    const auto genes_by_sample =
        draw_dataset(study, randomization).cohort->altered.get_transpose(study.patients.size());
    for (std::size_t sample = 300; sample < study.patients.size(); ++sample)
      REQUIRE(std::ranges::equal(genes_by_sample[to_sample_id(sample)],
                                 genes_by_sample[to_sample_id(study.patients[sample])]));
  }
}

TEST_CASE("bootstrap draws patients, with all their samples") {
  const Study study = repeat_samples(simulate_cohort(), 3);
  const Dataset dataset = draw_dataset(study, Randomization::bootstrap);
  CHECK(*dataset.cohort == select_samples(study.cohort, dataset.source_samples));
  CHECK(std::ranges::count_if(dataset.source_samples, [](SampleId sample) { return to_index(sample) < 300; }) == 300);
  for (std::size_t sample = 300; sample < study.patients.size(); ++sample)
    REQUIRE(std::ranges::count(dataset.source_samples, to_sample_id(sample)) ==
            std::ranges::count(dataset.source_samples, to_sample_id(study.patients[sample])));
}

TEST_CASE("copy-number events are linked by chromosome, or else by gene and by correlation") {
  using enum EventKind;
  const auto make_calls = [](EventKind kind, std::size_t gene, Chromosome chromosome, std::size_t first,
                             std::size_t end) {
    return testing::EventCalls{{kind, {to_gene_id(gene)}, chromosome},
                               std::views::iota(first, end) | std::ranges::to<std::vector>()};
  };
  const Study study =
      make_event_study(6, 100,
                       {make_calls(amplification, 0, 17, 0, 20), make_calls(deletion, 1, 17, 50, 60),
                        make_calls(amplification, 2, 8, 0, 19), make_calls(mutation, 0, 17, 0, 20),
                        make_calls(amplification, 3, 0, 50, 59), make_calls(amplification, 4, 0, 70, 80),
                        make_calls(deletion, 4, 0, 90, 95), make_calls(deletion, 5, 0, 90, 94)});
  CHECK(std::ranges::equal(find_linked_events(study), std::array{0UZ, 0UZ, 2UZ, 3UZ, 0UZ, 5UZ, 5UZ, 5UZ}, {},
                           to_index<EventId>));
}
