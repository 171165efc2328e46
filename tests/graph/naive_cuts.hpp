#pragma once

#include <algorithm>
#include <deque>
#include <set>
#include <vector>

#include "graph/cuts.hpp"

namespace driversweep::testing {

/// Reference implementation of cutting and splitting on a dense weight matrix, directly from the method's definition.
class NaiveCuts {
 public:
  /// flow[target][source].
  explicit NaiveCuts(std::vector<std::vector<double>> flow) : flow_{std::move(flow)} {
    for (std::size_t gene = 0; gene < flow_.size(); ++gene) {
      flow_[gene][gene] = 0;
      all_genes_.insert(gene);
    }
  }

  graph::Cut compute_cut(const graph::CutRule& rule) {
    graph::Cut result{.delta = rule.delta ? *rule.delta : find_delta(rule), .modules = {}};
    min_weight_ = rule.keep_ties ? result.delta * (1 - 1e-9) : result.delta * (1 + 1e-9);
    const std::vector<GeneSet> candidates = find_candidates(rule);
    std::size_t split_size = 0;
    for (const GeneSet& candidate : candidates)
      for (const std::size_t gene : candidate) split_size = std::max(split_size, get_out_degree(gene, candidate));
    for (const GeneSet& candidate : candidates)
      for (const GeneSet& module :
           rule.should_split ? split_candidate(candidate, split_size, rule.min_size) : std::vector{candidate}) {
        Genes& genes = result.modules.emplace_back();
        for (const std::size_t gene : module) genes.push_back(to_gene_id(gene));
      }
    std::ranges::sort(result.modules);
    std::ranges::stable_sort(result.modules, std::greater{}, &Genes::size);
    return result;
  }

 private:
  using GeneSet = std::set<std::size_t>;

  [[nodiscard]] bool has_arc(std::size_t source, std::size_t target) const {
    return flow_[target][source] > min_weight_;
  }
  [[nodiscard]] bool is_adjacent(std::size_t a, std::size_t b) const { return has_arc(a, b) || has_arc(b, a); }
  [[nodiscard]] std::size_t get_out_degree(std::size_t gene, const GeneSet& subgraph) const {
    return std::ranges::count_if(subgraph, [&](std::size_t other) { return has_arc(gene, other); });
  }

  [[nodiscard]] GeneSet find_reachable(std::size_t source, const GeneSet& subgraph, bool is_forward) const {
    std::vector<std::size_t> visited{source};
    std::vector<std::size_t> remaining(subgraph.begin(), subgraph.end());
    for (std::size_t index = 0; index < visited.size(); ++index)
      std::erase_if(remaining, [&, gene = visited[index]](std::size_t other) {
        const bool is_linked = is_forward ? has_arc(gene, other) : has_arc(other, gene);
        if (is_linked) visited.push_back(other);
        return is_linked;
      });
    return {visited.begin(), visited.end()};
  }

  [[nodiscard]] std::vector<GeneSet> find_components(GeneSet remaining) const {
    std::vector<GeneSet> result;
    while (!remaining.empty()) {
      result.push_back(find_reachable(*remaining.begin(), find_reachable(*remaining.begin(), remaining, true), false));
      for (const std::size_t gene : result.back()) remaining.erase(gene);
    }
    return result;
  }

  [[nodiscard]] std::vector<GeneSet> find_candidates(const graph::CutRule& rule) const {
    std::vector<GeneSet> result = find_components(all_genes_);
    std::erase_if(result, [&](const GeneSet& component) { return component.size() < rule.min_size; });
    return result;
  }

  double find_delta(const graph::CutRule& rule) {
    std::vector<double> weights;
    for (const auto& row : flow_)
      std::ranges::copy_if(row, std::back_inserter(weights), [](double weight) { return weight > 0; });
    std::ranges::sort(weights, std::greater{});
    const auto first = std::ranges::partition_point(weights, [&](double weight) {
      min_weight_ = weight * (1 - 1e-15);
      std::size_t measure = 0;
      for (const GeneSet& candidate : find_candidates(rule))
        measure = rule.measure == graph::CutRule::Measure::total_genes ? measure + candidate.size()
                                                                       : std::max(measure, candidate.size());
      return measure <= rule.limit;
    });
    return first == weights.end() ? 0 : *first;
  }

  [[nodiscard]] GeneSet find_star(const GeneSet& component) const {
    const std::size_t hub =
        *std::ranges::max_element(component, {}, [&](std::size_t gene) { return get_out_degree(gene, component); });
    const auto is_in_hub_neighbourhood = [&](std::size_t gene) { return gene == hub || is_adjacent(hub, gene); };
    GeneSet star;
    for (const std::size_t gene : component)
      if (is_in_hub_neighbourhood(gene) && std::ranges::all_of(component, [&](std::size_t other) {
            return !is_adjacent(gene, other) || is_in_hub_neighbourhood(other);
          }))
        star.insert(gene);
    return star;
  }

  [[nodiscard]] std::vector<GeneSet> split_candidate(const GeneSet& candidate, std::size_t split_size,
                                                     std::size_t min_size) const {
    std::vector<GeneSet> seeds;
    std::deque<GeneSet> leaves;
    std::deque<GeneSet> queue;
    if (candidate.size() > split_size) queue.push_back(candidate);
    for (; !queue.empty(); queue.pop_front()) {
      GeneSet remaining = queue.front();
      const GeneSet star = find_star(remaining);
      for (const std::size_t gene : star) remaining.erase(gene);
      star.size() >= min_size ? seeds.push_back(star) : leaves.push_back(star);
      for (const GeneSet& component : find_components(remaining))
        component.size()<min_size ? leaves.push_back(component) : component.size()> split_size
            ? queue.push_back(component)
            : seeds.push_back(component);
    }
    if (seeds.empty()) return {candidate};
    for (; !leaves.empty(); leaves.pop_front()) {
      const GeneSet leaf = leaves.front();
      const auto count_links = [&](const GeneSet& seed) {
        std::size_t link_count = 0;
        for (const std::size_t gene : leaf) link_count += get_out_degree(gene, seed);
        for (const std::size_t gene : seed) link_count += get_out_degree(gene, leaf);
        return link_count;
      };
      GeneSet& best_seed = *std::ranges::max_element(seeds, {}, count_links);
      count_links(best_seed) > 0 ? best_seed.insert(leaf.begin(), leaf.end()) : leaves.push_back(leaf);
    }
    return seeds;
  }

  std::vector<std::vector<double>> flow_;
  GeneSet all_genes_;
  double min_weight_ = 0;
};

}  // namespace driversweep::testing
