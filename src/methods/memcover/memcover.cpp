#include "methods/memcover/memcover.hpp"

#include <algorithm>
#include <memory>

#include "core/module_order.hpp"
#include "core/quantile.hpp"
#include "driversweep/core/error.hpp"
#include "methods/common/adapter.hpp"
#include "methods/memcover/cover.hpp"
#include "methods/memcover/weights.hpp"

namespace driversweep::methods::memcover {
namespace {

// Each batch has a fixed cost: mixing its chain and storing a histogram per edge.
constexpr std::int64_t min_batch_size = 100;
constexpr std::int64_t max_batch_count = 16;

std::uint32_t get_batch_count(const Options& options) {
  return std::clamp<std::int64_t>(options.permutation_count / min_batch_size, 1, max_batch_count);
}

/// Returns f if set, else the (100 - theta)th percentile of the edge weights.
double compute_weight_threshold(const Options& options, std::span<const Edge> edges) {
  if (options.f) return *options.f;
  std::vector<double> weights;
  for (const Edge& edge : edges) weights.push_back(edge.confidence);
  return weights.empty() ? 0 : compute_quantile(std::move(weights), 1 - options.theta.value() / 100);
}

/// Returns the shortest prefix of `picks` with `k_total` genes in modules of size ≥ `min_size`, or all picks.
std::span<const Pick> take_pick_prefix(std::span<const Pick> picks, std::size_t k_total, std::size_t min_size) {
  std::vector<std::size_t> sizes(picks.size());
  std::size_t pick_count = 0;
  for (std::size_t gene_count = 0; gene_count < k_total && pick_count < picks.size(); ++pick_count) {
    const std::size_t size = ++sizes[picks[pick_count].module];
    if (size >= min_size) gene_count += size == min_size ? size : 1;
  }
  return picks.first(pick_count);
}

std::vector<Genes> post_process_modules(std::vector<Genes> modules, PostProcessing last_step, const CostModel& costs) {
  if (last_step != PostProcessing::none) modules = merge_modules(std::move(modules), costs);
  if (last_step == PostProcessing::overlap) modules = overlap_modules(std::move(modules), costs);
  return modules;
}

Result make_point_result(const Options& point, std::span<const Pick> picks, const CostModel& costs) {
  const std::size_t min_size = point.min_module_size;
  std::vector<Genes> modules =
      point.k_total ? group_into_modules(take_pick_prefix(picks, *point.k_total, min_size))
                    : post_process_modules(group_into_modules(picks), point.post_processing.value(), costs);
  std::erase_if(modules, [&](const Genes& module) { return module.size() < min_size; });
  std::ranges::sort(modules, compare_modules);
  modules.erase(std::unique(modules.begin(), modules.end()), modules.end());  // Overlapping can create duplicates.

  return {std::move(modules), costs.get_threshold()};
}

class MemcoverSolver final : public BasicSolver<Options, Result> {
 public:
  MemcoverSolver(const Study& study, std::uint64_t seed) : study_{study}, seed_{seed} {}

  Tables run_start(const Dataset& dataset, const Options& options, std::uint32_t index) override {
    const std::uint32_t batch_count = get_batch_count(options);
    return sample_permuted_overlaps(study_, dataset, seed_, index, (options.permutation_count + index) / batch_count);
  }

  BasicSolverResult<Result> solve_points(const Dataset& dataset, std::span<const Options> points,
                                         std::span<const Tables> starts) override {
    const Options& task_options = points.front();
    std::optional<RandomStream> tie_breaker;
    if (task_options.ties == TieRule::random) tie_breaker.emplace(seed_, "memcover/ties", dataset.key.replicate);
    const std::vector<Edge> edges =
        compute_weighted_edges(study_, dataset, starts, task_options.permutation_count, tie_breaker);
    const CostModel costs{dataset.cohort->get_gene_count(), edges, compute_weight_threshold(task_options, edges)};
    BasicSolverResult<Result> solver_result;
    for (std::size_t index = 0; index < dataset.cohort->get_gene_count(); ++index)
      if (const GeneId gene = to_gene_id(index);
          dataset.network->contains(gene) && !dataset.cohort->altered[gene].empty())
        solver_result.universe.push_back(gene);
    const std::vector<Pick> picks =
        compute_greedy_cover(*dataset.cohort, costs, solver_result.universe, task_options.k);
    for (const Options& point : points) solver_result.point_results.push_back(make_point_result(point, picks, costs));
    return solver_result;
  }

 private:
  const Study& study_;
  std::uint64_t seed_;
};

void check_confidences(const Study& study) {
  for (const NetworkVariant& variant : study.networks)
    if (std::ranges::any_of(variant.network.confidence, [](double value) { return value < 0 || value > 1; }))
      throw InputError{"MEMCover requires confidences from 0 to 1, but network " + variant.name +
                       " has values outside that range; rescale them, or omit the confidence column"};
}

std::vector<OptionBinding<Options>> bind_parameters() {
  return {
      bind_option(&Options::permutation_count, {.name = "permutations",
                                                .help = "Permuted cohorts that test each edge for exclusivity",
                                                .stage = Stage::start,
                                                .minimum = 1,
                                                .maximum = 1e7}),
      bind_option(
          &Options::ties,
          {.name = "ties",
           .help = "Whether permuted cohorts that tie with an edge count against it, or a random number of them do",
           .choices = {"count", "random"}}),
      bind_option(&Options::theta, {.name = "theta",
                                    .help = "Percent of the edges that weigh more than the threshold f",
                                    .maximum = 100,
                                    .alternative_group = "threshold"}),
      bind_option(&Options::f, {.name = "f",
                                .help = "Mean edge weight that a gene needs to join a module",
                                .maximum = 1,
                                .alternative_group = "threshold"}),
      bind_option(
          &Options::k,
          {.name = "k", .help = "Number of times that each sample should be covered", .minimum = 1, .maximum = 1e6}),
      bind_option(&Options::k_total, {.name = "k_total",
                                      .help = "Stop the cover at this many genes in modules",
                                      .stage = Stage::point,
                                      .role = Role::size_limit,
                                      .minimum = 1,
                                      .maximum = 1e6,
                                      .alternative_group = "cut"}),
      bind_option(&Options::post_processing,
                  {.name = "post_processing",
                   .help = "Take the complete cover: unchanged, with modules merged, or merged and overlapping",
                   .stage = Stage::point,
                   .choices = {"none", "merge", "overlap"},
                   .alternative_group = "cut"}),
      bind_option(&Options::min_module_size, {.name = "min_module_size",
                                              .help = "Minimum number of genes in a module",
                                              .stage = Stage::point,
                                              .minimum = 1,
                                              .maximum = 1e6})};
}

}  // namespace

std::unique_ptr<BasicSolver<Options, Result>> make_solver(const Study& study, const SolverOptions& options) {
  return std::make_unique<MemcoverSolver>(study, options.seed);
}

PointResult to_point_result(Result result) {
  PointResult point{.groups = to_gene_groups(std::move(result.modules)), .cells = {{"f", result.f}}};
  if (point.groups.empty())
    point.notes.emplace_back("MEMCover found no module; try a smaller min_module_size or f, or a larger k.");
  return point;
}

Method make_method() {
  return adapt_method(
      {.name = "memcover",
       .title = "MEMCover",
       .citation = "Kim et al., Bioinformatics, 2015",
       .inputs = {.networks = NetworkUse::each},
       // Other randomizations change the margins or add edges, and would require separate permuted cohorts.
       .randomizations = {Randomization::stratified_permutation, Randomization::fixed_margins,
                          Randomization::drop_edges},
       .validate_study = check_confidences},
      make_solver, bind_parameters(), get_batch_count);
}

}  // namespace driversweep::methods::memcover
