#include "core/network_selection.hpp"

#include <algorithm>
#include <iterator>
#include <ranges>

namespace driversweep {

std::vector<NetworkIndex> list_network_indices(NetworkUse use, const Study& study) {
  if (use == NetworkUse::none || (use == NetworkUse::each_and_combined && study.networks.empty())) return {no_network};
  const bool includes_combined =
      use == NetworkUse::each_and_combined && select_networks(combined_networks, study).size() > 1;
  return std::views::iota(includes_combined ? combined_networks : 0, static_cast<NetworkIndex>(study.networks.size())) |
         std::ranges::to<std::vector>();
}

std::string get_network_name(NetworkIndex index, const Study& study) {
  if (index == no_network) return {};
  return index == combined_networks ? std::string{combined_network_name} : study.networks.at(index).name;
}

std::optional<double> get_min_confidence(NetworkIndex index, const Study& study) {
  return index < 0 ? std::nullopt : study.networks.at(index).min_confidence;
}

std::optional<NetworkIndex> find_network(std::string_view name, std::optional<double> min_confidence,
                                         const Study& study) {
  for (const auto& [index, variant] : std::views::enumerate(study.networks))
    if (variant.name == name && variant.min_confidence == min_confidence) return static_cast<NetworkIndex>(index);
  if (name.empty()) return no_network;
  if (name == combined_network_name) return combined_networks;
  return std::nullopt;
}

std::vector<std::shared_ptr<const Network>> select_networks(NetworkIndex index, const Study& study) {
  std::vector<std::shared_ptr<const Network>> networks;
  for (const auto& [variant_index, variant] : std::views::enumerate(study.networks)) {
    const bool is_selected = index == combined_networks
                                 ? &*std::ranges::find(study.networks, variant.name, &NetworkVariant::name) == &variant
                                 : index == variant_index;
    if (is_selected) networks.emplace_back(std::shared_ptr<const Network>{}, &variant.network);
  }
  return networks;
}

std::shared_ptr<const Network> unite_networks(std::span<const std::shared_ptr<const Network>> networks,
                                              std::size_t gene_count) {
  if (networks.size() == 1) return networks.front();
  auto united = std::make_shared<Network>();
  Genes neighbours;
  Genes merged;
  for (std::size_t gene = 0; gene < gene_count; ++gene) {
    neighbours.clear();
    for (const auto& network : networks) {
      merged.clear();
      std::ranges::set_union(neighbours, network->neighbours[to_gene_id(gene)], std::back_inserter(merged));
      neighbours.swap(merged);
    }
    united->neighbours.push_row(neighbours);
  }
  return united;
}

std::shared_ptr<const Network> get_network(NetworkIndex index, const Study& study) {
  return unite_networks(select_networks(index, study), study.genes.size());
}

}  // namespace driversweep
