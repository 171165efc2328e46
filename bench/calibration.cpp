// Prints the false-positive rates and the power of the tests, for the tables of docs/statistics.md.

#include "../tests/support/calibration.hpp"

#include <CLI/CLI.hpp>
#include <cstdio>
#include <format>
#include <print>
#include <string>

#include "driversweep/diffusion/runtime.hpp"
#include "driversweep/io/load_study.hpp"
#include "null_cohorts.hpp"
#include "timing.hpp"

namespace {

using namespace driversweep;
using namespace driversweep::calibration;

struct CalibrationOptions {
  std::vector<std::string> methods{"mexcowalk", "cdpminer"};
  std::string null_model = "stratified_permutation";
  int cohort_count = 200;
  std::uint64_t seed = 1;
  io::InputFiles files{.cohort = {},
                       .networks = {{"network", ""}},
                       .references = {},
                       .gene_sets = {},
                       .pathways = {},
                       .modules = {},
                       .keeps_mutation_records = true};
  std::string hgnc_path;
  NullCohortOptions null_cohorts;
  bool hides_locations = false;
};

Design choose_design(const std::string& method, const CalibrationOptions& options) {
  Design design = make_design(method, {{}});
  if (method == "mexcowalk")
    design = options.files.cohort.mutations.empty() ? make_module_design({25, 10, 50}) : make_module_design({100, 50});
  if (method == "cdpminer") design = make_pair_design();
  design.null_model = parse_randomization(options.null_model);
  return design;
}

void print_false_positives(std::string_view title, const auto& count_detections) {
  Detections detections;
  const double seconds = measure_cpu_seconds([&] { detections = count_detections(); });
  std::println("{}: of {} null cohorts, {} at the first point, {} at any point, {} by p_grid ({:.0f} s)", title,
               detections.cohort_count, detections.at_first_point, detections.at_any_point, detections.after_p_grid,
               seconds);
  std::fflush(stdout);
}

void print_power(std::string_view title, const Design& design, const randomize::SimulationOptions& simulation,
                 int cohort_count) {
  const Detections detections = test_simulated_cohorts(design, simulation, cohort_count);
  std::println("{}: of {} cohorts, {} with most of its genes, {} with all", title, cohort_count,
               detections.with_planted_majority, detections.with_all_planted);
}

void calibrate_on_simulations(const CalibrationOptions& options) {
  for (const std::string& method : options.methods) {
    const Design design = choose_design(method, options);
    const auto print_set = [&](std::string_view title, randomize::SimulationOptions simulation, bool omit_types) {
      simulation.seed = options.seed;
      print_false_positives(method + std::string{title}, [&] {
        return test_simulated_cohorts(design, simulation, options.cohort_count, omit_types);
      });
    };
    print_set(", two types", make_null_options(), false);
    print_set(", two unlike types", make_mixed_type_options(), false);
    print_set(", the same without the types", make_mixed_type_options(), true);
    if (design.method->result_kind == Method::ResultKind::pairs) {
      print_power(method + ", a planted pair", design, make_one_pair_options(), options.cohort_count);
      continue;
    }
    print_power(method + ", a planted module", design, make_one_module_options(0), options.cohort_count);
    print_power(method + ", beside a gene altered in half the samples", design, make_one_module_options(0.5),
                options.cohort_count);
  }
}

/// The chromosome of each gene of `study` that has a copy-number call, according to HGNC if a table is given.
std::vector<Chromosome> find_true_chromosomes(const Study& study, const CalibrationOptions& options) {
  io::InputFiles files = options.files;
  files.cohort.aliases = options.hgnc_path;
  const Study located = options.hgnc_path.empty() ? study : io::load_study(files);
  std::vector<Chromosome> chromosomes(study.genes.size());
  for (const Event& event : located.events)
    if (const auto gene = study.genes.find(located.genes[event.genes.front()]); gene && is_copy_number(event.kind))
      chromosomes[to_index(*gene)] = event.chromosome;
  return chromosomes;
}

void calibrate_on_real_cohort(const CalibrationOptions& options) {
  Study source = io::load_study(options.files);
  std::vector<Chromosome> chromosomes = find_true_chromosomes(source, options);
  if (options.hides_locations)
    for (Event& event : source.events) event.chromosome = 0;
  const NullCohortMaker maker{source, std::move(chromosomes), options.null_cohorts};
  for (const std::string& method : options.methods) {
    const Design design = choose_design(method, options);
    print_false_positives(method, [&] {
      Detections detections;
      for (std::uint64_t seed = options.seed; detections.cohort_count < options.cohort_count; ++seed)
        detections.test_cohort(design, maker.make_cohort(seed), seed);
      return detections;
    });
  }
}

}  // namespace

int main(int argc, char** argv) try {
  CalibrationOptions options;
  CLI::App app{"Counts the null cohorts with a significant group. Without --mutations, they are simulated."};
  app.add_option("--methods", options.methods);
  app.add_option("--null-model", options.null_model);
  app.add_option("--cohorts", options.cohort_count);
  app.add_option("--seed", options.seed, "Of the first cohort");
  app.add_option("--mutations", options.files.cohort.mutations, "A MAF, from which the null cohorts are made");
  app.add_option("--copy-number", options.files.cohort.copy_number);
  app.add_option("--max-genes-per-sample", options.files.cohort.max_genes_per_sample);
  app.add_option("--network", options.files.networks.front().edges);
  app.add_option("--network-index", options.files.networks.front().index);
  app.add_option("--pathways", options.files.pathways.pathways);
  app.add_option("--hgnc", options.hgnc_path, "Chromosomes for making the cohorts; the tests do not see them");
  app.add_option("--drivers", options.null_cohorts.driver_count, "Genes that do not follow burden");
  app.add_flag("--instability", options.null_cohorts.keeps_instability, "Keep the samples' copy-number burdens");
  app.add_flag("--repeated-patients", options.null_cohorts.has_repeated_patients);
  app.add_flag("--hide-locations", options.hides_locations, "Give the tests no chromosomes");
  CLI11_PARSE(app, argc, argv);
  (options.files.cohort.mutations.empty() ? calibrate_on_simulations : calibrate_on_real_cohort)(options);
  diffusion::stop_petsc();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
