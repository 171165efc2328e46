#include "analysis/significance/stratified_overlaps.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "analysis/linked_genes.hpp"
#include "analysis/significance/degenerate_cut.hpp"
#include "driversweep/randomize/datasets.hpp"
#include "randomize/simulate.hpp"
#include "support/catch.hpp"
#include "support/event_study.hpp"
#include "support/scored_study.hpp"

using namespace driversweep;
using namespace driversweep::analysis;

namespace {

randomize::Simulation simulate_one_module() {
  return randomize::simulate_study({.sample_count = 400,
                                    .gene_count = 200,
                                    .cancer_type_count = 2,
                                    .module_count = 1,
                                    .pair_count = 0,
                                    .has_clinical_data = false});
}

ExclusivityEvidence compute_observed_evidence(const Study& study, const Genes& genes) {
  const Dataset dataset = randomize::DatasetFactory{study, 1}.get_dataset({.subcohort = {}, .network = no_network});
  const randomize::StratifiedModel model{study, dataset};
  return StratifiedOverlaps{model, *dataset.event_samples}.compute_exclusivity(genes);
}

testing::EventCalls make_range_calls(Event event, std::size_t first_sample, std::size_t end_sample) {
  return {std::move(event), std::views::iota(first_sample, end_sample) | std::ranges::to<std::vector>()};
}

}  // namespace

TEST_CASE("the moments of an overlap match those of the replicates") {
  const randomize::Simulation simulation = simulate_one_module();
  const Genes& genes = GENERATE(true, false) ? simulation.independent_drivers : simulation.long_passengers;
  randomize::DatasetFactory factory{simulation.study, 1};
  const randomize::StratifiedModel model{simulation.study, factory.get_dataset({})};
  constexpr std::uint32_t draw_count = 300;
  Overlap total;
  double square_sum = 0;
  for (std::uint32_t replicate = 1; replicate <= draw_count; ++replicate) {
    const Dataset dataset = factory.get_dataset({{}, 0, Randomization::stratified_permutation, replicate});
    const Overlap overlap = StratifiedOverlaps{model, *dataset.event_samples}.compute_overlap(genes);
    total += overlap;
    square_sum += std::pow(overlap.observed - overlap.expected, 2);
  }
  CHECK(total.observed == Approx(total.expected).epsilon(0.03));
  CHECK(square_sum == Approx(total.variance).epsilon(0.3));
}

TEST_CASE("the observed overlap counts the patients that each pair of genes shares") {
  const randomize::Simulation simulation = simulate_one_module();
  const Alterations& altered = simulation.study.cohort.altered;
  double shared_count = 0;
  for (const auto [a, b] :
       std::views::cartesian_product(simulation.independent_drivers, simulation.independent_drivers))
    for (const SampleId sample : altered[a]) shared_count += a < b && std::ranges::contains(altered[b], sample) ? 1 : 0;
  const Study study = testing::repeat_samples(simulation.study, 2);
  const Dataset dataset = randomize::DatasetFactory{study, 1}.get_dataset({});
  const randomize::StratifiedModel model{study, dataset};
  CHECK(StratifiedOverlaps{model, *dataset.event_samples}.compute_overlap(simulation.independent_drivers).observed ==
        shared_count);
}

TEST_CASE("a second sample of every patient adds no evidence of exclusivity or of cancer type enrichment") {
  const randomize::Simulation simulation = simulate_one_module();
  const Study repeated = testing::repeat_samples(simulation.study, 1);
  const ExclusivityEvidence evidence = compute_observed_evidence(simulation.study, simulation.modules[0]);
  CHECK(evidence.log_bayes_factor > 5);
  CHECK(evidence.genes == simulation.modules[0]);
  CHECK(compute_observed_evidence(repeated, simulation.modules[0]).log_bayes_factor == evidence.log_bayes_factor);
  const auto test_types = [&](Study study) {
    study.gene_sets.clear();
    return testing::score_modules(study, {simulation.long_passengers}).at("cancer_types");
  };
  CHECK(std::ranges::equal(test_types(repeated).get_reals("p"), test_types(simulation.study).get_reals("p")));
}

TEST_CASE("events of one gene, or of one chromosome, are no evidence of exclusivity") {
  const GeneId first = to_gene_id(0);
  const GeneId second = to_gene_id(1);
  const auto compute_evidence = [&](const Event& a, const Event& b) {
    return compute_observed_evidence(
               testing::make_event_study(2, 100, {make_range_calls(a, 0, 45), make_range_calls(b, 45, 90)}),
               {first, second})
        .log_bayes_factor;
  };
  CHECK(compute_evidence({EventKind::mutation, {first}}, {EventKind::mutation, {second}}) > 5);
  CHECK(compute_evidence({EventKind::mutation, {first}}, {EventKind::fusion, {first}}) == 0);
  CHECK(compute_evidence({EventKind::amplification, {first}, 7}, {EventKind::deletion, {second}, 7}) == 0);
}

TEST_CASE("linked_genes names the event and the more often altered neighbour") {
  const Genes genes = testing::make_gene_range(0, 6);
  const Study study = testing::make_event_study(
      6, 100,
      {make_range_calls({EventKind::amplification, {genes[0]}, 17}, 0, 18),
       make_range_calls({EventKind::amplification, {genes[1]}, 17}, 0, 20),
       make_range_calls({EventKind::amplification, {genes[2]}, 8}, 0, 19),
       make_range_calls({EventKind::deletion, {genes[3], genes[4], genes[5]}, 9, "9p21.3"}, 40, 50),
       make_range_calls({EventKind::mutation, {genes[4]}}, 50, 55),
       make_range_calls({EventKind::mutation, {genes[5]}}, 50, 70)});
  const Table table = build_linked_genes_table(study, genes);
  CHECK(std::ranges::equal(table.get_integers("event_genes"), std::array{2, 3, 3}));
  CHECK(std::ranges::equal(table.get_reals("fraction"), std::array{1.0, 1.0, 10.0 / 15}));
  CHECK(format_linked_genes(table, genes, study.genes)
            .ends_with(
                "    G000: amplification on chromosome 17, with G001\n    G003, G004: 9p21.3 deletion, with G005\n"));
  CHECK(format_linked_genes(table, Genes{genes[1], genes[2]}, study.genes).empty());
}

TEST_CASE("a cut is degenerate if it leaves a large connected component or one dominant module") {
  using testing::make_gene_range;
  CHECK(is_degenerate_cut(0, std::array{make_gene_range(0, 11)}));
  CHECK_FALSE(is_degenerate_cut(0, std::array{make_gene_range(0, 5), make_gene_range(5, 15)}));
  CHECK_FALSE(is_degenerate_cut(1e-3, std::array{make_gene_range(0, 31), make_gene_range(31, 34)}));
  CHECK(is_degenerate_cut(missing_real, std::array{make_gene_range(0, 97), make_gene_range(97, 100)}));
}
