#include "diffusion/diffusion.hpp"

#include <algorithm>
#include <limits>
#include <ranges>

#include "diffusion/exact_solver.hpp"
#include "diffusion/screen.hpp"
#include "diffusion/walk.hpp"
#include "driversweep/core/sorted.hpp"

namespace driversweep::diffusion {
namespace {

/// The screen's sweeps converge more slowly as β approaches 0. From this value down, exact solves are faster.
constexpr double min_screened_beta = 1e-6;

/// Whether any heat can flow along `arc`.
bool can_carry_heat(const Walk& walk, const Arc& arc) {
  const Node source = walk.get_node(arc.source);
  const Node target = walk.get_node(arc.target);
  return source != Walk::no_node && target != Walk::no_node && walk.component[source] == walk.component[target] &&
         walk.heat[source] > 0;
}

/// Sets the bounds of `arcs` that cannot carry heat to 0, and returns the arcs that are not exact.
std::vector<Arc*> collect_inexact_arcs(const Walk& walk, std::span<Arc> arcs) {
  std::vector<Arc*> inexact_arcs;
  for (Arc& arc : arcs) {
    if (!can_carry_heat(walk, arc)) arc.low = arc.high = 0;
    if (!arc.is_exact()) inexact_arcs.push_back(&arc);
  }
  return inexact_arcs;
}

double scan_exact_arcs(const Walk& walk, ExactSolver& solver, std::vector<Node> nodes, double min_weight,
                       const ArcSink& sink) {
  std::vector<Arc> arcs;
  std::ranges::sort(nodes);
  solver.solve_columns(nodes, [&](Node source, std::span<const double> column) {
    arcs.clear();
    for (const Node target : nodes)
      if (target != source && column[target] >= min_weight)
        arcs.push_back({walk.gene[source], walk.gene[target], column[target], column[target]});
    min_weight = std::max(min_weight, sink(arcs));
  });
  return min_weight;
}

}  // namespace

struct Diffusion::State {
  State(Walk initial_walk, bool enable_screening) : walk{std::move(initial_walk)}, use_screening{enable_screening} {}

  Walk walk;
  bool use_screening;
  ReducedSystem system{walk};
  Screen screen{walk, system};
  ExactSolver solver{walk, system};
};

Diffusion::Diffusion(const Network& network, std::span<const double> weights, std::span<const double> heat,
                     const DiffusionOptions& options)
    : state_{std::make_unique<State>(Walk{network, weights, heat, options.beta},
                                     options.use_screening && options.beta > min_screened_beta)} {}

Diffusion::~Diffusion() = default;

std::size_t Diffusion::get_gene_count() const { return state_->walk.node_by_gene.size(); }

std::size_t Diffusion::get_solve_count() const { return state_->solver.get_solve_count(); }

std::vector<Genes> Diffusion::get_heated_components() const {
  const Walk& walk = state_->walk;
  std::vector<Genes> components(walk.component_offsets.size());
  for (const Node node : walk.node_by_gene)
    if (node != Walk::no_node && walk.heat[node] > 0) components[walk.component[node]].push_back(walk.gene[node]);
  std::erase(components, Genes{});
  return components;
}

// The walk from j first returns to j after two steps with probability at least r_j = (1 − β)² Σ_v T_vj T_jv, so F_ij ≥
// h_j β / (1 − r_j) · (1 − β) T_ij.
std::vector<Arc> Diffusion::compute_neighbour_arcs() const {
  const Walk& walk = state_->walk;
  const double damping = 1 - walk.beta;
  std::vector<Arc> arcs;
  arcs.reserve(walk.weights.size());
  for (Node source = 0; source < walk.get_node_count(); ++source) {
    const double heat = walk.heat[source];
    if (heat <= 0) continue;
    double return_weight = 0;
    for (std::uint32_t entry_index = walk.offsets[source]; entry_index < walk.offsets[source + 1]; ++entry_index)
      return_weight +=
          walk.weights[entry_index] * walk.weights[entry_index] / walk.strength[walk.neighbours[entry_index]];
    const double scale =
        (1 - 1e-6) * heat * walk.beta * damping / (walk.strength[source] - damping * damping * return_weight);
    for (std::uint32_t entry_index = walk.offsets[source]; entry_index < walk.offsets[source + 1]; ++entry_index)
      if (walk.heat[walk.neighbours[entry_index]] > 0)
        arcs.push_back(
            {walk.gene[source], walk.gene[walk.neighbours[entry_index]], scale * walk.weights[entry_index], heat});
  }
  return arcs;
}

void Diffusion::scan_arcs(std::span<const GeneId> genes, const ScanOptions& options, const ArcSink& sink) {
  const Walk& walk = state_->walk;
  std::vector<std::vector<Node>> components(walk.component_offsets.size());
  for (const GeneId gene : genes)
    if (const Node node = walk.get_node(gene); node != Walk::no_node && walk.heat[node] > 0)
      components[walk.component[node]].push_back(node);
  ScanOptions current_options = options;
  for (std::vector<Node>& nodes : components) {
    if (nodes.size() < 2) continue;
    current_options.min_weight =
        state_->use_screening
            ? state_->screen.scan_arcs(std::move(nodes), current_options, sink)
            : scan_exact_arcs(walk, state_->solver, std::move(nodes), current_options.min_weight, sink);
  }
}

void Diffusion::tighten_bounds(std::span<Arc> arcs, double relative_width) {
  std::vector<Arc*> inexact_arcs = collect_inexact_arcs(state_->walk, arcs);
  state_->screen.tighten_bounds(inexact_arcs, relative_width);
}

void Diffusion::compute_exact_weights(std::span<Arc> arcs) {
  const Walk& walk = state_->walk;
  std::vector<Arc*> inexact_arcs = collect_inexact_arcs(walk, arcs);
  const auto get_source = [&](const Arc* arc) { return walk.get_node(arc->source); };
  std::ranges::sort(inexact_arcs, {}, get_source);
  auto sources = inexact_arcs | std::views::transform(get_source) | std::ranges::to<std::vector>();
  sort_unique(sources);
  state_->solver.solve_columns(sources, [&](Node source, std::span<const double> column) {
    for (Arc* arc : std::ranges::equal_range(inexact_arcs, source, {}, get_source))
      arc->low = arc->high = std::max(0.0, column[walk.get_node(arc->target)]);
  });
}

std::vector<double> Diffusion::diffuse_heat(std::span<const double> sources) {
  const Walk& walk = state_->walk;
  std::vector<double> heat(walk.get_node_count());
  for (Node node = 0; node < walk.get_node_count(); ++node) heat[node] = sources[to_index(walk.gene[node])];
  state_->solver.diffuse_heat(heat);
  std::vector<double> result(get_gene_count());
  for (Node node = 0; node < walk.get_node_count(); ++node) result[to_index(walk.gene[node])] = heat[node];
  return result;
}

std::vector<double> Diffusion::approximate_weights(std::span<const Edge> edges) {
  std::vector<Arc> arcs;
  arcs.reserve(edges.size());
  for (const Edge& edge : edges) arcs.push_back({edge.a, edge.b, 0, std::numeric_limits<double>::infinity()});
  // `relative_width` is relative to the upper bound, which approaches the weight in each iteration.
  for (const double relative_width : {1e-3, 1e-2, 1e-2}) {
    std::vector<Arc*> wide_arcs = collect_inexact_arcs(state_->walk, arcs);
    std::erase_if(wide_arcs, [](const Arc* arc) { return arc->low >= 0.99 * arc->high; });
    state_->screen.tighten_bounds(wide_arcs, relative_width);
  }
  std::vector<double> weights(arcs.size());
  std::ranges::transform(arcs, weights.begin(), [](const Arc& arc) { return (arc.low + arc.high) / 2; });
  return weights;
}

}  // namespace driversweep::diffusion
