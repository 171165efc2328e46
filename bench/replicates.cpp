// Times the randomizations on a sweep's inputs, or shows how fast Curveball trades mix on its cohort.
// Usage: bench_replicates time|mixing SWEEP.toml

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <iterator>
#include <numeric>
#include <print>
#include <string>

#include "analysis/scores/group_measures.hpp"
#include "driversweep/diffusion/runtime.hpp"
#include "driversweep/io/load_study.hpp"
#include "driversweep/randomize/datasets.hpp"
#include "methods/registry.hpp"
#include "randomize/curveball.hpp"
#include "sweep/config/sweep_file.hpp"
#include "sweep/planning/tasks.hpp"
#include "timing.hpp"

namespace {

using namespace driversweep;

constexpr std::uint32_t repeat_count = 3;

/// The diffusion timing runs the first task, with its cuts, on consecutive replicates.
void time_replicates(const sweep::Sweep& sweep, const Study& study) {
  randomize::DatasetFactory dataset_factory{study, sweep.seed};
  const sweep::MethodGrid& grid = sweep.grids.at(0);
  std::vector<Settings> points = grid.points;
  for (Settings& point : points) point = sweep::merge_settings(std::move(point), grid.tasks[0]);
  std::vector<Dataset> shuffled;
  for (std::uint32_t replicate_number = 1; replicate_number <= repeat_count; ++replicate_number)
    shuffled.push_back(dataset_factory.get_dataset({{}, 0, Randomization::fixed_margins, replicate_number}));
  const auto solver = methods::find_method(grid.method)->make_solver(study, {});
  std::print("diffusion {}\n", measure_min_cpu_seconds(repeat_count, [&](std::uint32_t replicate_number) {
               (void)solver->solve_points(shuffled[replicate_number - 1], points, {});
             }));
  for (const Randomization randomization : randomize::list_randomizations())
    std::print("{} {}\n", get_name(randomization),
               measure_min_cpu_seconds(repeat_count, [&](std::uint32_t replicate_number) {
                 (void)dataset_factory.get_dataset({{}, 0, randomization, replicate_number});
               }));
}

/// The fraction of the alterations of `cohort` that are also in `other`.
double compute_overlap_fraction(const Cohort& cohort, const Cohort& other) {
  std::vector<SampleId> common;
  for (std::size_t gene = 0; gene < cohort.get_gene_count(); ++gene)
    std::ranges::set_intersection(cohort.altered[to_gene_id(gene)], other.altered[to_gene_id(gene)],
                                  std::back_inserter(common));
  return analysis::compute_fraction(common.size(), cohort.altered.entries.size());
}

/// The sum, over the pairs of `genes`, of the square of the number of samples that have both.
double compute_co_occurrence(const Cohort& cohort, std::span<const GeneId> genes) {
  analysis::CoveredSampleFinder sample_finder{cohort};
  double sum = 0;
  for (std::size_t a = 0; a < genes.size(); ++a)
    for (const GeneId b : genes.first(a)) {
      const std::size_t overlap_count = cohort.altered[genes[a]].size() + cohort.altered[b].size() -
                                        sample_finder.find_samples(std::array{genes[a], b}).size();
      sum += static_cast<double>(overlap_count * overlap_count);
    }
  return sum;
}

/// For each round count, prints the mean and standard deviation over 40 chains of the fraction of unchanged
/// alterations, and of the co-occurrence of the 50 most frequent genes relative to its initial value.
void print_mixing_statistics(const Study& study) {
  constexpr std::uint32_t chain_count = 40;
  const Cohort& cohort = study.cohort;
  Genes genes_by_frequency;
  for (std::size_t gene = 0; gene < cohort.get_gene_count(); ++gene) genes_by_frequency.push_back(to_gene_id(gene));
  std::ranges::stable_sort(genes_by_frequency, std::greater{},
                           [&](GeneId gene) { return cohort.altered[gene].size(); });
  const auto top_genes = std::span{genes_by_frequency}.first(std::min<std::size_t>(50, genes_by_frequency.size()));
  const double initial_co_occurrence = compute_co_occurrence(cohort, top_genes);
  for (const std::size_t round_count :
       {1UL, 2UL, 4UL, 8UL, randomize::Curveball::mixing_round_count, 8 * randomize::Curveball::mixing_round_count}) {
    std::array<std::vector<double>, 2> statistics;
    for (std::uint32_t chain = 0; chain < chain_count; ++chain) {
      randomize::Curveball curveball{cohort};
      curveball.run_trades(study.cancer_types, round_count, "mixing", chain, round_count);
      const Cohort shuffled = curveball.to_cohort();
      statistics[0].push_back(compute_overlap_fraction(cohort, shuffled));
      statistics[1].push_back(compute_co_occurrence(shuffled, top_genes) / initial_co_occurrence);
    }
    std::print("{}", round_count);
    for (const std::vector<double>& values : statistics) {
      const double mean = std::reduce(values.begin(), values.end()) / chain_count;
      double sum_of_squares = 0;
      for (const double value : values) sum_of_squares += (value - mean) * (value - mean);
      std::print(" {} {}", mean, std::sqrt(sum_of_squares / (chain_count - 1)));
    }
    std::print("\n");
  }
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw std::runtime_error{"usage: bench_replicates time|mixing SWEEP.toml"};
  const sweep::Sweep sweep = sweep::resolve_sweep(sweep::read_sweep_document(argv[2]));
  const Study study = io::load_study(sweep.inputs);
  if (std::string_view{argv[1]} == "time")
    time_replicates(sweep, study);
  else
    print_mixing_statistics(study);
  diffusion::stop_petsc();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
