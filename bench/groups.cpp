// Assigns the patients of a cohort to groups that no gene influences except through burden or cancer type. Prints for
// each design its name, the number of runs with any q <= 0.05, and the mean CPU seconds of a run.

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <functional>
#include <print>
#include <ranges>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include "analysis/groups/group_tests.hpp"
#include "core/permutation_p.hpp"
#include "core/random.hpp"
#include "driversweep/io/load_study.hpp"
#include "sweep/config/sweep_file.hpp"
#include "timing.hpp"

namespace {

using namespace driversweep;

/// Returns the group index of each sample of `cohort`.
using GroupDesign = std::function<std::vector<std::size_t>(const Cohort& cohort, RandomStream& random)>;

std::vector<std::size_t> shuffle_groups(const Cohort& cohort, RandomStream& random) {
  const std::size_t group_count = 2 + random.draw_below(3);
  std::vector<std::size_t> groups(cohort.get_sample_count());
  for (std::size_t& group : groups) group = random.draw_below(group_count);
  return groups;
}

/// The odds of group 1 are proportional to the square of the burden, times a random factor for each cancer type.
std::vector<std::size_t> draw_groups_by_burden(const Cohort& cohort, RandomStream& random) {
  const std::vector<std::uint32_t> burdens = compute_burdens(cohort);
  const double reference_burden = 1.0 + burdens[random.draw_below(burdens.size())];
  std::vector<double> type_factors(std::ranges::max(cohort.cancer_type) + 2);
  for (double& factor : type_factors) factor = std::exp(4 * random.draw_uniform() - 2);
  std::vector<std::size_t> groups;
  for (const auto [burden, type] : std::views::zip(burdens, cohort.cancer_type)) {
    const double odds = type_factors[type + 1] * std::pow((1.0 + burden) / reference_burden, 2);
    groups.push_back(random.draw_uniform() < odds / (1 + odds) ? 1 : 0);
  }
  return groups;
}

/// Group 1 is above a random quantile of the burden, with ties broken at random.
std::vector<std::size_t> split_at_burden(const Cohort& cohort, RandomStream& random) {
  const std::vector<std::uint32_t> burdens = compute_burdens(cohort);
  auto order = std::views::iota(0UZ, burdens.size()) | std::ranges::to<std::vector>();
  random.shuffle(order);
  std::ranges::stable_sort(order, {}, [&](std::size_t sample) { return burdens[sample]; });
  std::vector<std::size_t> groups(order.size());
  for (const std::size_t sample :
       order | std::views::drop(order.size() / 10 + random.draw_below(order.size() * 8 / 10)))
    groups[sample] = 1;
  return groups;
}

void assign_groups(Study& study, std::span<const std::size_t> group_by_sample) {
  study.groups.assign(std::ranges::max(group_by_sample) + 1, {});
  std::set<std::size_t> seen_patients;
  for (std::size_t sample = 0; sample < group_by_sample.size(); ++sample)
    if (seen_patients.insert(study.patients.empty() ? sample : study.patients[sample]).second)
      study.groups[group_by_sample[sample]].compared_samples.push_back(to_sample_id(sample));
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 4) throw std::invalid_argument{"usage: bench_groups 'TEXT OF A SWEEP FILE' MODULES RUN_COUNT"};
  sweep::Sweep sweep = sweep::parse_sweep(argv[1]);
  sweep.inputs.modules = argv[2];
  const int run_count = std::stoi(argv[3]);
  Study study = io::load_study(sweep.inputs);
  const Cohort cohort = concatenate_cohorts(study.cohort, study.hypermutated.cohort);
  const auto modules = study.modules | std::views::transform(&Pathway::genes) | std::ranges::to<std::vector>();
  const std::vector<std::pair<std::string, GroupDesign>> designs{
      {"shuffled", shuffle_groups}, {"burden_odds", draw_groups_by_burden}, {"burden_cut", split_at_burden}};
  for (const auto& [name, draw_groups] : designs) {
    int positive_count = 0;
    const double seconds = measure_cpu_seconds([&] {
      for (int run = 0; run < run_count; ++run) {
        RandomStream random{sweep.seed, name, static_cast<std::uint64_t>(run)};
        assign_groups(study, draw_groups(cohort, random));
        const Table tests = analysis::test_genes_and_modules(study, modules);
        positive_count += std::ranges::min(tests.get_reals("q")) <= significance_level ? 1 : 0;
      }
    });
    std::println("{} {} {}", name, positive_count, seconds / run_count);
  }
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
