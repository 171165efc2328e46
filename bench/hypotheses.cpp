// The calibration of `interactions` and `evaluate`, and the time of the pair tests for bench/hypotheses.py.

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>
#include <fstream>
#include <functional>
#include <print>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/interactions/burden_odds_ratios.hpp"
#include "analysis/interactions/interactions.hpp"
#include "analysis/interactions/pair_tests.hpp"
#include "analysis/significance/gene_set_tests.hpp"
#include "core/permutation_p.hpp"
#include "driversweep/io/load_study.hpp"
#include "null_cohorts.hpp"
#include "sweep/config/sweep_file.hpp"
#include "timing.hpp"

namespace {

using namespace driversweep;

constexpr DatasetKey observed_key{.subcohort = {}, .network = no_network};

struct HypothesisOptions {
  std::string sweep_path;
  std::string model_path;
  std::size_t gene_count = analysis::default_interaction_gene_count;
  std::uint32_t cohort_count = 200;
  std::uint32_t replicate_count = 0;
  bool uses_replicates = false;
  calibration::NullCohortOptions null_cohorts;
};

/// Writes the input of the pair tests: a line for each patient and each stratum of each StrataKind, and for each lesion
/// of a gene.
void write_model(const Study& study, std::size_t gene_count, const std::string& path) {
  randomize::DatasetFactory factory{study, 1};
  const Dataset dataset = factory.get_dataset(observed_key);
  const randomize::StratifiedModel& model = factory.get_stratified_model(dataset);
  std::ofstream file{path};
  for (const analysis::StrataKind kind : analysis::strata_kinds) {
    const analysis::PairStrata strata{model, analysis::estimate_burden_odds_ratios(model), kind};
    for (const std::uint32_t stratum : strata.index_by_patient)
      std::println(file, "patient {}\t{}", to_index(kind), stratum);
    for (const auto& stratum : strata.strata)
      std::println(file, "stratum {}\t{}\t{}\t{}", to_index(kind), stratum.mutation_odds_ratio,
                   stratum.copy_number_odds_ratio.min, stratum.copy_number_odds_ratio.max);
  }
  for (const auto& gene : analysis::select_frequent_genes(study, dataset, model.matrix, gene_count).genes)
    for (const analysis::GeneAlteration& alteration : gene.alterations)
      for (const SampleId patient : alteration.patients)
        std::println(file, "lesion\t{}\t{}\t{}\t{:d}\t{:d}\t{:d}", study.genes[gene.gene], to_index(alteration.block),
                     to_index(patient), alteration.is_copy_number, alteration.lacks_chromosome,
                     model.strata.is_background(alteration.block, model.strata.get_stratum(patient, false)));
}

/// Five disjoint sets of 4 among the 20 most frequent genes, the first of which has the first four.
std::vector<Pathway> make_frequent_sets(const Study& study) {
  Genes genes{std::from_range, std::views::iota(0UZ, study.genes.size()) | std::views::transform(to_gene_id)};
  std::ranges::stable_sort(genes, std::greater{}, [&](GeneId gene) { return study.cohort.altered[gene].size(); });
  std::vector<Pathway> sets;
  for (const auto set : genes | std::views::take(20) | std::views::chunk(4)) {
    sets.emplace_back().genes.assign_range(set);
    std::ranges::sort(sets.back().genes);
  }
  return sets;
}

/// The study whose observed cohort is a `stratified_permutation` replicate of `source`.
Study make_replicate_study(const Study& source, randomize::DatasetFactory& factory, std::uint32_t replicate) {
  const Dataset dataset = factory.get_dataset({{}, no_network, Randomization::stratified_permutation, replicate});
  Study study = source;
  study.cohort = *dataset.cohort;
  study.event_samples = *dataset.event_samples;
  return study;
}

struct FalsePositives {
  std::size_t cohort_count = 0;  ///< With any q <= 0.05.
  std::size_t test_count = 0;
  std::size_t small_p_count = 0;

  void add(const Table& tests) {
    const auto is_small = [](double value) { return value <= significance_level; };
    cohort_count += std::ranges::any_of(tests.get_reals("q"), is_small) ? 1 : 0;
    test_count += tests.get_row_count();
    small_p_count += static_cast<std::size_t>(std::ranges::count_if(tests.get_reals("p"), is_small));
  }

  void print(std::string_view command, std::size_t total_count) const {
    std::println("{}: {} of {} null cohorts have a q <= 0.05; {:.1f}% of the tests have p <= 0.05", command,
                 cohort_count, total_count,
                 100.0 * static_cast<double>(small_p_count) / static_cast<double>(test_count));
  }
};

void print_calibration(const Study& source, const HypothesisOptions& options) {
  std::vector<Chromosome> chromosomes(source.genes.size());
  for (const Event& event : source.events)
    if (is_copy_number(event.kind)) chromosomes[to_index(event.genes.front())] = event.chromosome;
  const calibration::NullCohortMaker maker{source, std::move(chromosomes), options.null_cohorts};
  randomize::DatasetFactory source_factory{source, 1};
  FalsePositives pairs;
  FalsePositives sets;
  for (std::uint32_t seed = 1; seed <= options.cohort_count; ++seed) {
    const Study study =
        options.uses_replicates ? make_replicate_study(source, source_factory, seed) : maker.make_cohort(seed);
    pairs.add(analysis::test_interactions(study, {.top_gene_count = options.gene_count}).table);
    if (options.replicate_count == 0) continue;
    randomize::DatasetFactory factory{study, seed};
    sets.add(
        Table{analysis::test_gene_sets(factory, factory.get_dataset(observed_key), make_frequent_sets(study),
                                       {{Randomization::stratified_permutation, options.replicate_count}}, [] {})});
  }
  pairs.print("interactions", options.cohort_count);
  if (options.replicate_count > 0) sets.print("evaluate", options.cohort_count);
}

}  // namespace

int main(int argc, char** argv) try {
  HypothesisOptions options;
  CLI::App app{"Counts the null cohorts in which interactions or evaluate has a finding."};
  app.add_option("SWEEP.toml", options.sweep_path, "The cohort from which the null cohorts are made")->required();
  app.add_option("--top-genes", options.gene_count);
  app.add_option("--cohorts", options.cohort_count);
  app.add_option("--replicates", options.replicate_count, "Of evaluate, on 5 sets of 4 frequent genes; 0 omits it");
  app.add_option("--drivers", options.null_cohorts.driver_count, "Genes that do not follow burden");
  app.add_flag("--instability", options.null_cohorts.keeps_instability, "Keep the samples' copy-number burdens");
  app.add_flag("--repeated-patients", options.null_cohorts.has_repeated_patients);
  app.add_flag("--permute", options.uses_replicates, "Use the cohort's own replicates, which keep its cancer types");
  app.add_option("--time", options.model_path,
                 "Print the seconds of the pair tests instead, and write their input here");
  CLI11_PARSE(app, argc, argv);
  io::InputFiles files;
  files.cohort = sweep::resolve_sweep(sweep::read_sweep_document(options.sweep_path)).inputs.cohort;
  files.keeps_mutation_records = options.model_path.empty() && !options.uses_replicates;
  const Study study = io::load_study(files);
  if (options.model_path.empty()) {
    print_calibration(study, options);
    return 0;
  }
  write_model(study, options.gene_count, options.model_path);
  std::println("{}", measure_min_cpu_seconds(5, [&](std::uint32_t) {
                 (void)analysis::test_interactions(study, {.top_gene_count = options.gene_count});
               }));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
