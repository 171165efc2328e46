#include "methods/hotnet2/hotnet2.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "core/permutation_p.hpp"
#include "core/quantile.hpp"
#include "methods/common/heat_solver.hpp"
#include "methods/common/hotnet_consensus.hpp"
#include "methods/common/hotnet_solver.hpp"
#include "methods/hotnet2/multi_heat_modules.hpp"
#include "randomize/reconnect.hpp"
#include "randomize/shuffles.hpp"

namespace driversweep::methods::hotnet2 {
namespace {

/// Each candidate δ is the maximum weight at which permuted networks have a component of one of these sizes.
constexpr std::array<std::size_t, 4> component_sizes{5, 10, 15, 20};
constexpr double default_beta = 0.4;
constexpr std::size_t swaps_per_edge = 115;
constexpr std::size_t min_tested_size = 2;
constexpr std::size_t max_tested_size = 10;
constexpr std::uint32_t shuffle_batch_size = 100;
constexpr double count_test_level = 0.01;
constexpr std::string_view thresholds_table_name = "hotnet2_thresholds";

/// Permutation test of the number of modules with at least `min_size` genes, at one candidate δ.
struct CountTest {
  std::size_t candidate_index = 0;
  std::size_t min_size = 0;
  std::size_t observed_count = 0;
  std::size_t shuffled_sum = 0;
  std::size_t exceedance_count = 0;

  [[nodiscard]] std::size_t count_modules(std::span<const ModuleSizes> cuts) const {
    return static_cast<std::size_t>(std::ranges::count_if(
        cuts[candidate_index], [&](std::uint32_t module_size) { return module_size >= min_size; }));
  }

  void add_shuffle(std::span<const ModuleSizes> cuts) {
    const std::size_t module_count = count_modules(cuts);
    shuffled_sum += module_count;
    if (module_count >= observed_count) ++exceedance_count;
  }
};

std::vector<CountTest> make_count_tests(std::span<const ModuleSizes> observed) {
  std::vector<CountTest> tests;
  for (std::size_t candidate_index = 0; candidate_index < observed.size(); ++candidate_index)
    for (std::size_t size = min_tested_size; size <= max_tested_size; ++size) {
      CountTest& test = tests.emplace_back(CountTest{candidate_index, size});
      test.observed_count = test.count_modules(observed);
    }
  return tests;
}

/// Returns rules at the median thresholds of the permuted networks, in descending order.
std::vector<graph::CutRule> make_candidate_rules(std::span<const Tables> starts) {
  std::vector<graph::CutRule> rules;
  for (std::size_t candidate_index = 0; candidate_index < component_sizes.size(); ++candidate_index) {
    std::vector<double> thresholds;
    for (const Tables& start : starts)
      thresholds.push_back(start.find(thresholds_table_name)->second.get_reals("threshold")[candidate_index]);
    rules.push_back({.delta = compute_quantile(thresholds, 0.5), .min_size = min_tested_size, .keep_ties = true});
  }
  return rules;
}

class HotNet2 final : public HotNetSolver {
 public:
  using HotNetSolver::HotNetSolver;

  Tables run_start(const Dataset& dataset, const Options& options, std::uint32_t index) override {
    RandomStream random = make_random_stream("hotnet2/networks", index);
    const Network permuted = randomize::reconnect_network(
        randomize::rewire_edges(get_largest_component(dataset), swaps_per_edge, random), random);
    diffusion::Diffusion diffusion = make_diffusion(permuted, dataset.heat, get_beta(dataset, options));
    std::vector<graph::CutRule> rules;
    rules.reserve(component_sizes.size());
    for (const std::size_t size : component_sizes)
      rules.push_back({.limit = size - 1, .measure = graph::CutRule::Measure::largest_module, .min_size = 2});
    const std::vector<graph::Cut> cuts = graph::compute_cuts(diffusion, rules);
    Table table;
    for (const auto& [size, cut] : std::views::zip(component_sizes, cuts))
      table.add_row({{"size", to_integer(size)}, {"threshold", cut.delta}});
    return {{std::string{thresholds_table_name}, table}};
  }

 private:
  [[nodiscard]] std::size_t get_default_module_size() const override { return 3; }

  [[nodiscard]] double get_beta(const Dataset& /*dataset*/, const Options& options) override {
    return options.beta.value_or(default_beta);
  }

  /// Adds `shuffle_count` heat permutations to `tests`, and returns the number of PETSc solves.
  std::size_t add_shuffles(const Dataset& dataset, double restart_probability, std::span<const graph::CutRule> rules,
                           std::uint32_t shuffle_count, std::span<CountTest> tests) {
    const std::array<Genes, 1> gene_bins{get_permutable_genes(dataset)};
    std::size_t solve_count = 0;
    for (std::uint32_t batch_start = 0; batch_start < shuffle_count; batch_start += shuffle_batch_size) {
      std::vector<std::vector<double>> heats;
      for (std::uint32_t shuffle_index = batch_start;
           shuffle_index < std::min(shuffle_count, batch_start + shuffle_batch_size); ++shuffle_index) {
        RandomStream random = make_random_stream("hotnet2/heat", shuffle_index);
        heats.push_back(randomize::apply_relabelling(
            dataset.heat, randomize::shuffle_within_bins(gene_bins, dataset.heat.size(), random)));
      }
      const MultiHeatModules batch_modules = compute_multi_heat_modules(
          {get_largest_component(dataset), make_diffusion_options(restart_probability), heats}, rules);
      solve_count += batch_modules.solve_count;
      for (const std::vector<ModuleSizes>& cuts : batch_modules.sizes)
        for (CountTest& test : tests) test.add_shuffle(cuts);
    }
    return solve_count;
  }

  /// Selects the candidate with the most significant tests; on ties, the smallest δ.
  CutSelection choose_cut(const Dataset& dataset, const Options& options, diffusion::Diffusion& diffusion,
                          std::span<const Tables> starts) override {
    const std::vector<graph::CutRule> rules = make_candidate_rules(starts);
    const auto shuffle_count = static_cast<std::uint32_t>(starts.size());
    std::array<std::size_t, component_sizes.size()> significant_counts{};
    CutSelection choice;
    std::vector<CountTest> tests = make_count_tests(get_module_sizes(graph::compute_cuts(diffusion, rules)));
    choice.solve_count = add_shuffles(dataset, get_beta(dataset, options), rules, shuffle_count, tests);
    for (const CountTest& test : tests) {
      const double p = compute_permutation_p(test.exceedance_count, shuffle_count);
      // The authors' criterion is the plain fraction, which admits one exceedance in 100; the reported p does not.
      if (static_cast<double>(test.exceedance_count) / shuffle_count <= count_test_level)
        ++significant_counts.at(test.candidate_index);
      choice.evidence.count_tests.push_back({*rules[test.candidate_index].delta, test.min_size, test.observed_count,
                                             static_cast<double>(test.shuffled_sum) / shuffle_count, p});
    }
    std::size_t best_index = 0;
    for (std::size_t candidate_index = 1; candidate_index < rules.size(); ++candidate_index)
      if (significant_counts.at(candidate_index) >= significant_counts.at(best_index)) best_index = candidate_index;
    choice.delta = rules[best_index].delta;
    if (significant_counts.at(best_index) == 0)
      choice.evidence.notes.emplace_back(
          "HotNet2 took its lowest candidate cut: none gives more modules than shuffled heat does (p > 0.01).");
    return choice;
  }
};

}  // namespace

std::unique_ptr<BasicSolver<Options, Result>> make_solver(const Study& study, const SolverOptions& options) {
  return std::make_unique<HeatSolver<Options, Result>>(study, std::make_unique<HotNet2>(study, options));
}

Method make_method() {
  auto bindings = make_hotnet_parameters("Restart probability of the diffusion");
  bindings.front().parameter.default_value = default_beta;
  return adapt_method(
      {.name = "hotnet2",
       .title = "HotNet2",
       .citation = "Leiserson MDM et al. Pan-cancer network analysis identifies combinations of rare somatic mutations "
                   "across pathways and protein complexes. Nature Genetics, 2015.",
       .inputs = {.networks = NetworkUse::each},
       .randomizations = randomize::list_randomizations(),
       .compute_consensus = compute_hotnet2_consensus,
       .requires_mutation_records = has_selection_heat},
      make_solver, bindings, get_hotnet_start_count);
}

}  // namespace driversweep::methods::hotnet2
