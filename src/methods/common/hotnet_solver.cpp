#include "methods/common/hotnet_solver.hpp"

#include <algorithm>

#include "core/connectivity.hpp"
#include "core/gene_union.hpp"
#include "methods/common/heat_solver.hpp"
#include "randomize/measured_genes.hpp"

namespace driversweep::methods {

const Network& HotNetSolver::get_largest_component(const Dataset& dataset) {
  if (network_ != dataset.network) {
    largest_component_ = extract_largest_component(*dataset.network);
    network_ = dataset.network;
  }
  return largest_component_;
}

Genes HotNetSolver::get_permutable_genes(const Dataset& dataset) {
  const Network& network = get_largest_component(dataset);
  Genes genes = randomize::find_scored_genes(*study_, network);
  // A replicate may have moved scores to genes that had none.
  for (std::size_t gene = 0; gene < network.get_gene_count(); ++gene)
    if (dataset.heat[gene] > 0 && network.contains(to_gene_id(gene))) genes.push_back(to_gene_id(gene));
  sort_unique(genes);
  return genes;
}

diffusion::Diffusion HotNetSolver::make_diffusion(const Network& network, std::span<const double> heat,
                                                  double beta) const {
  return diffusion::Diffusion{network, {}, heat, make_diffusion_options(beta)};
}

RandomStream HotNetSolver::make_random_stream(std::string_view purpose, std::uint32_t index) const {
  return {options_.seed, purpose, index};
}

std::size_t HotNetSolver::get_min_module_size(const HotNetOptions& point) const {
  return point.min_module_size.value_or(point.k_total ? get_default_module_size() : 2);
}

std::optional<graph::CutRule> HotNetSolver::make_cut_rule(const HotNetOptions& point,
                                                          const CutSelection& choice) const {
  const std::size_t min_size = get_min_module_size(point);
  if (point.k_total) return graph::CutRule{.limit = *point.k_total, .min_size = min_size};
  const std::optional<double> delta = point.delta ? point.delta : choice.delta;
  if (!delta) return std::nullopt;
  return graph::CutRule{.delta = delta, .min_size = min_size, .keep_ties = true};
}

BasicSolverResult<HotNetResult> HotNetSolver::find_modules(const Dataset& dataset,
                                                           std::span<const HotNetOptions> points,
                                                           std::span<const Tables> starts) {
  const double restart_probability = get_beta(dataset, points.front());
  diffusion::Diffusion diffusion = make_diffusion(get_largest_component(dataset), dataset.heat, restart_probability);
  const CutSelection choice = std::ranges::all_of(points, &HotNetOptions::has_explicit_cut)
                                  ? CutSelection{}
                                  : choose_cut(dataset, points.front(), diffusion, starts);

  std::vector<graph::CutRule> rules;
  for (const HotNetOptions& point : points)
    if (const std::optional<graph::CutRule> rule = make_cut_rule(point, choice)) rules.push_back(*rule);
  std::vector<graph::Cut> cuts = graph::compute_cuts(diffusion, rules);

  BasicSolverResult<HotNetResult> solver_result{.point_results = {},
                                                .universe = compute_union(diffusion.get_heated_components()),
                                                .solve_count = diffusion.get_solve_count() + choice.solve_count};
  auto next_cut = cuts.begin();
  for (const HotNetOptions& point : points) {
    HotNetResult& result =
        solver_result.point_results.emplace_back(point.has_explicit_cut() ? HotNetResult{} : choice.evidence);
    if (make_cut_rule(point, choice)) {
      graph::Cut& cut = *next_cut++;
      result.modules = std::move(cut.modules);
      result.delta = cut.delta;
    }
    result.is_delta_selected = !point.has_explicit_cut();
    if (!point.beta) result.selected_beta = restart_probability;
    if (!point.min_module_size) result.selected_min_module_size = get_min_module_size(point);
  }
  return solver_result;
}

BasicSolverResult<HotNetResult> HotNetSolver::solve_points(const Dataset& dataset,
                                                           std::span<const HotNetOptions> points,
                                                           std::span<const Tables> starts) {
  if (last_solution_.network == dataset.network && last_solution_.heat == dataset.heat &&
      last_solution_.subcohort == dataset.key.subcohort && std::ranges::equal(last_solution_.points, points))
    last_solution_.solver_result.solve_count = 0;
  else
    last_solution_ = {dataset.key.subcohort,
                      dataset.network,
                      dataset.heat,
                      {points.begin(), points.end()},
                      find_modules(dataset, points, starts)};
  return last_solution_.solver_result;
}

std::vector<double> HotNetSolver::compute_edge_weights(const Dataset& dataset, const HotNetOptions& point,
                                                       std::span<const Edge> edges) {
  const double restart_probability = get_beta(dataset, point);
  diffusion::Diffusion diffusion = make_diffusion(get_largest_component(dataset), dataset.heat, restart_probability);
  return diffusion.approximate_weights(edges);
}

std::vector<OptionBinding<HotNetOptions>> make_hotnet_parameters(std::string_view beta_help) {
  return {
      bind_option(&HotNetOptions::beta,
                  {.name = "beta", .help = beta_help, .stage = Stage::start, .maximum = 1, .is_open_range = true}),
      bind_option(
          &HotNetOptions::k_total,
          {.name = "k_total",
           .help = "Cut so that the modules hold at most this many genes; with no cut given, permutations choose one",
           .stage = Stage::point,
           .role = Role::size_limit,
           .minimum = 1,
           .maximum = 1e6,
           .alternative_group = "cut"}),
      bind_option(&HotNetOptions::delta, {.name = "delta",
                                          .help = "Cut at this weight",
                                          .stage = Stage::point,
                                          .role = Role::threshold,
                                          .alternative_group = "cut"}),
      bind_heat<HotNetOptions>(Stage::start),
      bind_option(&HotNetOptions::min_module_size,
                  {.name = "min_module_size",
                   .help = "Smaller components are not modules; unless given 2, or 3 in HotNet2's cuts by k_total",
                   .stage = Stage::point,
                   .minimum = 2,
                   .maximum = 1e6}),
      bind_option(&HotNetOptions::permutation_count,
                  {.name = "permutations",
                   .help = "Number of permutations that choose the cut if none is given",
                   .minimum = 1,
                   .maximum = 1e5}),
  };
}

std::uint32_t get_hotnet_start_count(const HotNetOptions& point) {
  return point.has_explicit_cut() ? 0 : static_cast<std::uint32_t>(point.permutation_count);
}

}  // namespace driversweep::methods
