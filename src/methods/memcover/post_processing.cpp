#include <algorithm>
#include <map>
#include <optional>
#include <ranges>
#include <set>
#include <tuple>
#include <utility>

#include "methods/memcover/cover.hpp"

namespace driversweep::methods::memcover {
namespace {

/// Returns the module index of each gene.
std::vector<std::optional<std::size_t>> map_genes_to_modules(std::span<const Genes> modules, std::size_t gene_count) {
  std::vector<std::optional<std::size_t>> module_of_gene(gene_count);
  for (const auto& [module, genes] : std::views::enumerate(modules))
    for (const GeneId gene : genes) module_of_gene[to_index(gene)] = module;
  return module_of_gene;
}

class ModuleMerger {
 public:
  ModuleMerger(std::vector<Genes> modules, const CostModel& costs)
      : costs_{costs}, modules_{std::move(modules)}, weights_(modules_.size()), links_(modules_.size()) {
    const auto module_of_gene = map_genes_to_modules(modules_, costs.get_gene_count());
    for (std::size_t module = 0; module < modules_.size(); ++module) {
      for (const GeneId gene : modules_[module]) {
        for (const auto& [neighbour, weight] : costs.get_links(gene)) {
          const std::optional<std::size_t> other = module_of_gene[to_index(neighbour)];
          if (!other || neighbour < gene) continue;
          if (*other == module)
            weights_[module] += weight;
          else
            add_link_weight(module, *other, weight);
        }
      }
    }
    for (std::size_t module = 0; module < modules_.size(); ++module) add_merge_candidates(module);
  }

  std::vector<Genes> merge_all_modules() && {
    while (!merge_candidates_.empty()) {
      const auto [cost, earlier_module, later_module] = *merge_candidates_.begin();
      merge_pair(earlier_module, later_module);
    }
    std::erase_if(modules_, [](const Genes& module) { return module.empty(); });
    for (Genes& module : modules_) std::ranges::sort(module);
    return std::move(modules_);
  }

 private:
  /// The added cost of the merge, the lower module index and the higher module index.
  using MergeCandidate = std::tuple<std::int64_t, std::size_t, std::size_t>;

  void add_link_weight(std::size_t a, std::size_t b, double weight) { links_[b][a] = links_[a][b] += weight; }

  [[nodiscard]] MergeCandidate make_merge_candidate(std::size_t a, std::size_t b, double weight) const {
    const auto [earlier_module, later_module] = std::minmax(a, b);
    const std::size_t earlier_size = modules_[earlier_module].size();
    const std::size_t later_size = modules_[later_module].size();
    const double merged_cost =
        costs_.compute_cost(earlier_size + later_size, weights_[earlier_module] + weights_[later_module] + weight);
    const double separate_cost = costs_.compute_cost(earlier_size, weights_[earlier_module]) +
                                 costs_.compute_cost(later_size, weights_[later_module]);
    return {quantize_cost(merged_cost - separate_cost), earlier_module, later_module};
  }

  void add_merge_candidates(std::size_t module) {
    for (const auto& [other, weight] : links_[module]) {
      const MergeCandidate candidate = make_merge_candidate(module, other, weight);
      if (std::get<0>(candidate) < quantize_cost(costs_.get_threshold())) merge_candidates_.insert(candidate);
    }
  }

  void merge_pair(std::size_t earlier_module, std::size_t later_module) {
    for (const std::size_t module : {earlier_module, later_module})
      for (const auto& [other, weight] : links_[module])
        merge_candidates_.erase(make_merge_candidate(module, other, weight));
    weights_[earlier_module] += weights_[later_module] + links_[earlier_module][later_module];
    for (const auto& [other, weight] : std::exchange(links_[later_module], {})) {
      links_[other].erase(later_module);
      if (other != earlier_module) add_link_weight(earlier_module, other, weight);
    }
    modules_[earlier_module].insert(modules_[earlier_module].end(), modules_[later_module].begin(),
                                    modules_[later_module].end());
    modules_[later_module].clear();
    add_merge_candidates(earlier_module);
  }

  const CostModel& costs_;
  std::vector<Genes> modules_;
  std::vector<double> weights_;                       ///< Total internal edge weight of each module.
  std::vector<std::map<std::size_t, double>> links_;  ///< Total edge weight between modules.
  std::set<MergeCandidate> merge_candidates_;
};

void copy_neighbours_into_module(Genes& module, std::span<const std::optional<std::size_t>> module_of_gene,
                                 const CostModel& costs) {
  double internal_weight = 0;
  std::map<GeneId, double> candidates;
  for (const GeneId gene : module) {
    for (const auto& [neighbour, weight] : costs.get_links(gene)) {
      if (module_of_gene[to_index(neighbour)] == module_of_gene[to_index(gene)])
        internal_weight += weight / 2;
      else if (module_of_gene[to_index(neighbour)])
        candidates[neighbour] += weight;
    }
  }

  const double cost_limit = costs.compute_cost(module.size(), internal_weight) + 1;
  const auto compute_excess_cost = [&](const auto& candidate) {
    return quantize_cost(costs.compute_cost(module.size() + 1, internal_weight + candidate.second) - cost_limit);
  };
  while (!candidates.empty()) {
    const auto best_candidate = std::ranges::min_element(candidates, {}, compute_excess_cost);
    if (compute_excess_cost(*best_candidate) >= 0) break;
    module.push_back(best_candidate->first);
    internal_weight += best_candidate->second;
    candidates.erase(best_candidate);
    for (const auto& [neighbour, weight] : costs.get_links(module.back()))
      if (const auto iterator = candidates.find(neighbour); iterator != candidates.end()) iterator->second += weight;
  }
  std::ranges::sort(module);
}

}  // namespace

std::vector<Genes> merge_modules(std::vector<Genes> modules, const CostModel& costs) {
  return ModuleMerger{std::move(modules), costs}.merge_all_modules();
}

std::vector<Genes> overlap_modules(std::vector<Genes> modules, const CostModel& costs) {
  const auto module_of_gene = map_genes_to_modules(modules, costs.get_gene_count());
  for (Genes& module : modules) copy_neighbours_into_module(module, module_of_gene, costs);
  return modules;
}

}  // namespace driversweep::methods::memcover
