#include "graph/cuts.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/module_order.hpp"
#include "driversweep/core/sorted.hpp"
#include "graph/split.hpp"
#include "graph/thresholds.hpp"

namespace driversweep::graph {
namespace {

/// The components of one cut with at least `min_size` genes, with the genes renumbered from 0.
class CandidateComponents {
 public:
  CandidateComponents(std::size_t gene_count, std::span<const Merge> merges, double min_weight, std::size_t min_size)
      : component_{find_components_at_height(gene_count, merges, min_weight)}, vertex_(gene_count, no_index) {
    std::vector<std::uint32_t> component_sizes(gene_count);
    for (const GeneId component : component_) ++component_sizes[to_index(component)];
    std::vector<std::uint32_t> candidate_indices(gene_count, no_index);
    for (std::size_t gene = 0; gene < gene_count; ++gene) {
      const std::size_t component = to_index(component_[gene]);
      if (component_sizes[component] < min_size) continue;
      if (candidate_indices[component] == no_index) {
        candidate_indices[component] = static_cast<std::uint32_t>(members_.size());
        members_.emplace_back().reserve(component_sizes[component]);
      }
      vertex_[gene] = static_cast<Vertex>(genes_.size());
      members_[candidate_indices[component]].push_back(vertex_[gene]);
      genes_.push_back(to_gene_id(gene));
    }
  }

  [[nodiscard]] const Genes& get_genes() const { return genes_; }

  [[nodiscard]] bool contains_arc(const diffusion::Arc& arc) const {
    return component_[to_index(arc.source)] == component_[to_index(arc.target)] &&
           vertex_[to_index(arc.source)] != no_index;
  }
  [[nodiscard]] Link to_link(const diffusion::Arc& arc) const {
    return {vertex_[to_index(arc.source)], vertex_[to_index(arc.target)]};
  }

  [[nodiscard]] std::vector<Genes> get_unsplit_modules() const { return to_gene_modules(members_); }
  [[nodiscard]] std::vector<Genes> split_modules(const auto& graph, std::size_t min_size) const {
    return to_gene_modules(split_and_extend(graph, members_, min_size));
  }

 private:
  static constexpr Vertex no_index = std::numeric_limits<Vertex>::max();

  [[nodiscard]] std::vector<Genes> to_gene_modules(const std::vector<Vertices>& modules) const {
    std::vector<Genes> result;
    for (const Vertices& module : modules) {
      Genes& genes = result.emplace_back(module.size());
      std::ranges::transform(module, genes.begin(), [&](Vertex vertex) { return genes_[vertex]; });
    }
    return result;
  }

  std::vector<GeneId> component_;
  std::vector<Vertex> vertex_;
  Genes genes_;
  std::vector<Vertices> members_;
};

ListGraph build_retained_graph(const CandidateComponents& candidates, std::span<const diffusion::Arc> arcs,
                               double min_weight) {
  std::vector<Link> links;
  for (const diffusion::Arc& arc : arcs)
    if (arc.low >= min_weight && candidates.contains_arc(arc)) links.push_back(candidates.to_link(arc));
  ListGraph graph;
  graph.assign(candidates.get_genes().size(), links);
  return graph;
}

/// In a dense graph, wider bounds would leave undecided arcs at nearly every gene.
constexpr double dense_bound_width = 1e-4;

/// Cuts that retain too many arcs for an adjacency list. An additional scan stores their arcs in a BitGraph.
class DenseCuts {
 public:
  DenseCuts(diffusion::Diffusion& diffusion, std::size_t capacity) : diffusion_{diffusion}, capacity_{capacity} {}

  /// `cut.modules` is set no later than the next flush_cuts().
  void add(CandidateComponents candidates, double min_weight, std::size_t min_size, Cut& cut) {
    const std::size_t vertex_count = candidates.get_genes().size();
    if (byte_count_ + vertex_count * vertex_count / 8 > capacity_ * sizeof(diffusion::Arc)) flush_cuts();
    byte_count_ += vertex_count * vertex_count / 8;
    cuts_.push_back({std::move(candidates), min_weight, min_size, &cut, BitGraph{vertex_count}});
  }

  void flush_cuts() {
    if (cuts_.empty()) return;
    std::ranges::sort(cuts_, {}, &PendingCut::min_weight);
    Genes genes;
    for (const PendingCut& pending_cut : cuts_)
      genes.insert(genes.end(), pending_cut.candidates.get_genes().begin(), pending_cut.candidates.get_genes().end());
    sort_unique(genes);
    const double lower_bound = cuts_.front().min_weight;
    diffusion_.scan_arcs(genes, {.min_weight = lower_bound, .relative_width = dense_bound_width},
                         [&](std::span<const diffusion::Arc> arcs) {
                           for (const diffusion::Arc& arc : arcs) record_arc(arc);
                           if (undecided_arcs_.size() > capacity_ / 4) resolve_undecided_arcs();
                           return lower_bound;
                         });
    resolve_undecided_arcs();
    for (const PendingCut& pending_cut : cuts_)
      pending_cut.cut->modules = pending_cut.candidates.split_modules(pending_cut.graph, pending_cut.min_size);
    cuts_.clear();
    byte_count_ = 0;
  }

 private:
  struct PendingCut {
    CandidateComponents candidates;
    double min_weight;
    std::size_t min_size;
    Cut* cut;
    BitGraph graph;
  };

  void record_arc(const diffusion::Arc& arc) {
    for (PendingCut& pending_cut : cuts_) {
      if (arc.high < pending_cut.min_weight) return;
      if (!pending_cut.candidates.contains_arc(arc)) continue;
      if (arc.low < pending_cut.min_weight) return undecided_arcs_.push_back(arc);
      pending_cut.graph.add_link(pending_cut.candidates.to_link(arc));
    }
  }

  void resolve_undecided_arcs() {
    diffusion_.tighten_bounds(undecided_arcs_, tie_tolerance);
    for (const diffusion::Arc& arc : std::exchange(undecided_arcs_, {})) record_arc(arc);
    diffusion_.compute_exact_weights(undecided_arcs_);
    for (const diffusion::Arc& arc : std::exchange(undecided_arcs_, {})) record_arc(arc);
  }

  diffusion::Diffusion& diffusion_;
  std::size_t capacity_;
  std::size_t byte_count_ = 0;
  std::vector<PendingCut> cuts_;
  std::vector<diffusion::Arc> undecided_arcs_;
};

void compute_positive_cuts(diffusion::Diffusion& diffusion, std::span<const CutRule> rules, const CutOptions& options,
                           std::span<Cut*> cuts) {
  const Thresholds thresholds = find_thresholds(diffusion, rules, options);
  DenseCuts dense_cuts{diffusion, options.capacity};
  for (std::size_t rule_index = 0; rule_index < rules.size(); ++rule_index) {
    const CutRule& rule = rules[rule_index];
    Cut& cut = *cuts[rule_index];
    const double delta = thresholds.deltas[rule_index];
    cut.delta = options.should_round_delta && !rule.delta ? round_delta(delta) : delta;
    const double min_weight = get_min_retained_weight(rule, delta);
    CandidateComponents candidates{diffusion.get_gene_count(), thresholds.merges, min_weight, rule.min_size};
    if (!rule.should_split)
      cut.modules = candidates.get_unsplit_modules();
    else if (min_weight >= thresholds.heavy_arcs.complete_lower_bound)
      cut.modules = candidates.split_modules(build_retained_graph(candidates, thresholds.heavy_arcs.arcs, min_weight),
                                             rule.min_size);
    else
      dense_cuts.add(std::move(candidates), min_weight, rule.min_size, cut);
  }
  dense_cuts.flush_cuts();
}

}  // namespace

std::vector<Cut> compute_cuts(diffusion::Diffusion& diffusion, std::span<const CutRule> rules,
                              const CutOptions& options) {
  const std::vector<Genes> components = diffusion.get_heated_components();
  std::vector<std::uint32_t> sizes;
  sizes.reserve(components.size());
  for (const Genes& component : components) sizes.push_back(static_cast<std::uint32_t>(component.size()));

  std::vector<Cut> cuts(rules.size());
  std::vector<CutRule> pending_rules;
  std::vector<Cut*> pending_cuts;
  for (std::size_t rule_index = 0; rule_index < rules.size(); ++rule_index) {
    const CutRule& rule = rules[rule_index];
    if (rule.delta ? *rule.delta > 0 : compute_measure(rule, sizes) > rule.limit) {
      pending_rules.push_back(rule);
      pending_cuts.push_back(&cuts[rule_index]);
      continue;
    }
    // At δ = 0 each component is a complete digraph, which split-and-extend treats as a single star.
    for (const Genes& component : components)
      if (component.size() >= rule.min_size) cuts[rule_index].modules.push_back(component);
  }
  if (!pending_rules.empty()) compute_positive_cuts(diffusion, pending_rules, options, pending_cuts);

  for (Cut& cut : cuts) std::ranges::sort(cut.modules, compare_modules);
  return cuts;
}

}  // namespace driversweep::graph
