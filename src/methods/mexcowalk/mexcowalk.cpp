#include "methods/mexcowalk/mexcowalk.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <map>
#include <memory>
#include <string>
#include <tuple>

#include "diffusion/diffusion.hpp"
#include "driversweep/randomize/datasets.hpp"
#include "graph/cuts.hpp"
#include "graph/lower_bound_estimator.hpp"
#include "methods/common/adapter.hpp"
#include "methods/common/heat_solver.hpp"
#include "methods/mexcowalk/mexcowalk_weights.hpp"

namespace driversweep::methods::mexcowalk {
namespace {

/// A note lists at most `max_listed_genes` genes, each with alteration frequency ≥ `min_listed_frequency`.
constexpr std::size_t max_listed_genes = 10;
constexpr double min_listed_frequency = 0.05;

graph::CutRule make_cut_rule(const Options& point) {
  return {.delta = point.delta,
          .limit = point.delta ? 0 : point.k_total.value(),
          .min_size = point.min_module_size,
          .should_split = true};
}

/// Returns the maximum θ at which `gene` retains an edge; negative if it has none at any θ.
double compute_max_theta(const Dataset& dataset, std::span<const double> exclusivity, GeneId gene) {
  double max_theta = -1;
  if (dataset.cohort->altered[gene].empty()) return max_theta;
  for (const GeneId neighbour : dataset.network->neighbours[gene])
    if (!dataset.cohort->altered[neighbour].empty())
      max_theta = std::max(max_theta, (exclusivity[to_index(gene)] + exclusivity[to_index(neighbour)]) / 2);
  return max_theta;
}

bool has_weighted_edge(const Network& network, std::span<const double> weights, GeneId gene) {
  const auto gene_weights = weights.subspan(network.neighbours.offsets[to_index(gene)], network.get_degree(gene));
  return std::ranges::any_of(gene_weights, [](double weight) { return weight > 0; });
}

/// Suggests two values of θ: `min_theta` rounded down to a multiple of 0.05, and `theta`.
std::string format_sweep_advice(double min_theta, double theta) {
  return std::format("To see what theta hides, sweep it: --theta {:g},{:g}", std::floor(min_theta * 20) / 20, theta);
}

class MexcowalkSolver final : public BasicSolver<Options, Result> {
 public:
  MexcowalkSolver(const Study& study, const SolverOptions& options)
      : study_{study}, use_screen_{options.use_screening} {}

  BasicSolverResult<Result> solve_points(const Dataset& dataset, std::span<const Options> points,
                                         std::span<const Tables> /*starts*/) override {
    BasicSolverResult<Result> solver_result;
    for (std::size_t gene = 0; gene < dataset.heat.size(); ++gene)
      if (dataset.heat[gene] > 0 && dataset.network->contains(to_gene_id(gene)))
        solver_result.universe.push_back(to_gene_id(gene));
    if (points.empty()) return solver_result;

    const double theta = points.front().theta;
    std::vector<double> weights = compute_weights(dataset, theta);
    const std::vector<std::string> notes = dataset.is_observed()
                                               ? make_notes(dataset, weights, solver_result.universe, theta)
                                               : std::vector<std::string>{};
    const double beta = points.front().beta;
    diffusion::Diffusion diffusion{
        *dataset.network, weights, dataset.heat, {.beta = beta, .use_screening = use_screen_}};
    weights = std::vector<double>{};
    std::vector<graph::CutRule> rules(points.size());
    std::ranges::transform(points, rules.begin(), make_cut_rule);
    graph::LowerBoundEstimator& estimator =
        estimators_[{dataset.key.subcohort, dataset.key.network, dataset.key.randomization, beta, theta, rules.size()}];
    std::vector<graph::Cut> cuts = graph::compute_cuts(
        diffusion, rules,
        {.estimated_lower_bound = estimator.get_lower_bound(), .should_round_delta = !dataset.is_observed()});
    estimator.record_cuts(cuts);
    for (graph::Cut& cut : cuts) solver_result.point_results.push_back({std::move(cut.modules), cut.delta, notes});
    solver_result.solve_count = diffusion.get_solve_count();
    return solver_result;
  }

  std::vector<double> compute_edge_weights(const Dataset& dataset, const Options& point,
                                           std::span<const Edge> edges) override {
    diffusion::Diffusion diffusion{
        *dataset.network, compute_weights(dataset, point.theta), dataset.heat, {.beta = point.beta}};
    return diffusion.approximate_weights(edges);
  }

 private:
  std::vector<double> compute_weights(const Dataset& dataset, double theta) {
    if (dataset.cohort != cohort_ || dataset.network != network_) {
      exclusivity_ = compute_neighbourhood_exclusivity(*dataset.cohort, *dataset.network);
      cohort_ = dataset.cohort;
      network_ = dataset.network;
    }
    return compute_mexcowalk_weights(*cohort_, *network_, exclusivity_, theta);
  }

  [[nodiscard]] std::vector<std::string> make_notes(const Dataset& dataset, std::span<const double> weights,
                                                    const Genes& universe, double theta) const {
    if (std::ranges::none_of(weights, [](double weight) { return weight > 0; }))
      return {format_no_edge_note(dataset, theta)};
    Genes isolated;
    for (const GeneId gene : universe)
      if (dataset.cohort->get_frequency(gene) >= min_listed_frequency &&
          !has_weighted_edge(*dataset.network, weights, gene) && compute_max_theta(dataset, exclusivity_, gene) >= 0)
        isolated.push_back(gene);
    if (isolated.empty()) return {};
    return {format_isolation_note(dataset, std::move(isolated), theta)};
  }

  [[nodiscard]] std::string format_no_edge_note(const Dataset& dataset, double theta) const {
    double max_theta = -1;
    for (std::size_t gene = 0; gene < dataset.network->get_gene_count(); ++gene)
      max_theta = std::max(max_theta, compute_max_theta(dataset, exclusivity_, to_gene_id(gene)));
    if (max_theta < 0)
      return "No edge joins two altered genes, so there are no modules at any theta. Try a larger network or cohort.";
    return std::format(
        "theta {:g} leaves no edge, so there are no modules: the highest exclusivity around an edge is {:.3f}. {}",
        theta, max_theta, format_sweep_advice(max_theta * 0.8, theta));
  }

  [[nodiscard]] std::string format_isolation_note(const Dataset& dataset, Genes isolated, double theta) const {
    std::ranges::stable_sort(isolated, std::greater{},
                             [&](GeneId gene) { return dataset.cohort->altered[gene].size(); });
    const std::size_t listed_count = std::min(isolated.size(), max_listed_genes);
    std::string gene_list;
    double min_theta = theta;
    for (const GeneId gene : std::span{isolated}.first(listed_count)) {
      gene_list += std::format("{}{} ({:.0f}%)", gene_list.empty() ? "" : ", ", study_.genes[gene],
                               100 * dataset.cohort->get_frequency(gene));
      min_theta = std::min(min_theta, compute_max_theta(dataset, exclusivity_, gene));
    }
    if (listed_count < isolated.size()) gene_list += std::format(" and {} more", isolated.size() - listed_count);
    return std::format("theta {:g} isolates frequently altered genes, which no module can then hold: {}. {}", theta,
                       gene_list, format_sweep_advice(min_theta, theta));
  }

  const Study& study_;
  bool use_screen_;
  // `exclusivity_` is independent of β and θ, so it is cached while the cohort and network are unchanged.
  std::shared_ptr<const Cohort> cohort_;
  std::shared_ptr<const Network> network_;
  std::vector<double> exclusivity_;
  /// One estimator per replicate series, keyed by cancer type, network, randomization, β, θ and cut count.
  std::map<std::tuple<std::optional<std::int32_t>, NetworkIndex, Randomization, double, double, std::size_t>,
           graph::LowerBoundEstimator>
      estimators_;
};

}  // namespace

std::unique_ptr<BasicSolver<Options, Result>> make_solver(const Study& study, const SolverOptions& options) {
  return std::make_unique<HeatSolver<Options, Result>>(study, std::make_unique<MexcowalkSolver>(study, options));
}

PointResult to_point_result(Result result) {
  return {.groups = to_gene_groups(std::move(result.modules)),
          .cells = {{"delta", result.delta}},
          .notes = std::move(result.notes)};
}

Method make_method() {
  return adapt_method(
      {.name = "mexcowalk",
       .title = "MEXCOwalk",
       .citation = "Ahmed R, Baali I, Erten C, Hoxha E, Kazan H. MEXCOwalk: mutual exclusion and coverage based random "
                   "walk to identify cancer modules. Bioinformatics 36(3), 2020.",
       .inputs = {.networks = NetworkUse::each},
       .randomizations = randomize::list_randomizations(),
       .requires_mutation_records = has_selection_heat},
      make_solver,
      {bind_option(&Options::beta, {.name = "beta",
                                    .help = "Restart probability of the random walk",
                                    .maximum = 1,
                                    .is_open_range = true,
                                    .is_always_stored = true}),
       bind_option(&Options::theta, {.name = "theta",
                                     .help = "Minimum mutual exclusivity around an edge for it to carry heat",
                                     .maximum = 1,
                                     .is_always_stored = true}),
       bind_option(&Options::k_total, {.name = "k_total",
                                       .help = "Cut where the modules hold at most this many genes",
                                       .stage = Stage::point,
                                       .role = Role::size_limit,
                                       .minimum = 1,
                                       .alternative_group = "cut",
                                       .is_always_stored = true}),
       bind_option(&Options::delta, {.name = "delta",
                                     .help = "Cut at this weight of the diffusion's edges",
                                     .stage = Stage::point,
                                     .role = Role::threshold,
                                     .alternative_group = "cut",
                                     .is_always_stored = true}),
       bind_option(&Options::min_module_size, {.name = "min_module_size",
                                               .help = "Minimum number of genes in a module",
                                               .stage = Stage::point,
                                               .minimum = 2,
                                               .is_always_stored = true}),
       bind_heat<Options>(Stage::task)});
}

}  // namespace driversweep::methods::mexcowalk
