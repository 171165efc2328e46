#include "methods/common/hotnet_consensus.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>

#include "core/connectivity.hpp"
#include "core/module_order.hpp"

namespace driversweep::methods {
namespace {

/// A gene's module in each network, numbered from 1; 0 where it has none.
using Membership = std::vector<std::size_t>;

std::map<GeneId, Membership> compute_memberships(std::span<const NetworkModules> results) {
  std::map<GeneId, Membership> memberships;
  for (std::size_t network = 0; network < results.size(); ++network)
    for (std::size_t module = 0; module < results[network].modules.size(); ++module)
      for (const GeneId gene : results[network].modules[module])
        memberships.try_emplace(gene, results.size()).first->second[network] = module + 1;
  return memberships;
}

std::size_t count_shared_modules(const Membership& gene, const Membership& core) {
  return std::transform_reduce(gene.begin(), gene.end(), core.begin(), std::size_t{0}, std::plus{}, std::equal_to{});
}

struct Core {
  Membership membership;
  Genes genes;
  Genes expanded;
  Genes linkers{};
};

/// A network's modules do not overlap, so the genes of a core are those with the same membership.
std::vector<Core> find_cores(const std::map<GeneId, Membership>& genes) {
  std::map<Membership, Genes> genes_by_membership;
  for (const auto& [gene, membership] : genes)
    if (std::ranges::count(membership, 0U) == 0) genes_by_membership[membership].push_back(gene);
  std::vector<Core> cores;
  for (const auto& [membership, members] : genes_by_membership)
    if (members.size() > 1) cores.push_back({membership, members, {}});
  return cores;
}

}  // namespace

std::vector<GeneGroup> compute_hotnet2_consensus(std::span<const NetworkModules> results) {
  const std::map<GeneId, Membership> genes = compute_memberships(results);
  std::vector<Core> cores = find_cores(genes);
  for (const auto& [gene, membership] : genes) {
    std::size_t max_weight = 1;
    std::vector<Core*> nearest_cores;
    for (Core& core : cores) {
      const std::size_t weight = count_shared_modules(membership, core.membership);
      if (weight > max_weight) nearest_cores.clear();
      if (weight >= max_weight) nearest_cores.push_back(&core);
      max_weight = std::max(max_weight, weight);
    }
    if (nearest_cores.size() == 1)
      nearest_cores.front()->expanded.push_back(gene);
    else if (max_weight > 1)
      for (Core* core : nearest_cores) core->linkers.push_back(gene);
  }
  std::ranges::sort(cores, compare_modules, &Core::expanded);
  std::vector<GeneGroup> groups;
  groups.reserve(cores.size());
  for (const Core& core : cores) groups.push_back({core.expanded, {{"core", core.genes}, {"linkers", core.linkers}}});
  return groups;
}

std::vector<GeneGroup> compute_hierarchical_hotnet_consensus(std::span<const NetworkModules> results) {
  constexpr int min_network_count = 2;
  std::map<std::pair<GeneId, GeneId>, int> network_counts;
  std::vector<Edge> consensus_edges;
  for (const auto& [network, modules] : results) {
    if (modules.empty()) continue;
    for (const Edge& edge : get_induced_edges(*network, modules.front()))
      if (++network_counts[{edge.a, edge.b}] == min_network_count) consensus_edges.push_back(edge);
  }
  std::vector<GeneGroup> groups;
  for (Genes& component :
       find_connected_components(make_network(results.front().network->get_gene_count(), consensus_edges)))
    groups.push_back({std::move(component)});
  return groups;
}

}  // namespace driversweep::methods
