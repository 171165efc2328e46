#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "driversweep/core/method.hpp"

// Conversions between the coordinates `network` and `min_confidence`, DatasetKey::network, and the networks of a study.
namespace driversweep {

inline constexpr std::string_view combined_network_name = "combined";

/// The networks that a method runs on. The first is the baseline.
[[nodiscard]] std::vector<NetworkIndex> list_network_indices(NetworkUse use, const Study& study);

/// Empty for `no_network`.
[[nodiscard]] std::string get_network_name(NetworkIndex index, const Study& study);
[[nodiscard]] std::optional<double> get_min_confidence(NetworkIndex index, const Study& study);

/// Returns std::nullopt if `study` has no such network.
[[nodiscard]] std::optional<NetworkIndex> find_network(std::string_view name, std::optional<double> min_confidence,
                                                       const Study& study);

/// The individual networks behind `index`, which point into `study`. `combined_networks` selects the first
/// `min_confidence` variant of each network.
[[nodiscard]] std::vector<std::shared_ptr<const Network>> select_networks(NetworkIndex index, const Study& study);

/// The union of the edges of `networks`, which each have `gene_count` rows. It has no edge if `networks` is empty.
[[nodiscard]] std::shared_ptr<const Network> unite_networks(std::span<const std::shared_ptr<const Network>> networks,
                                                            std::size_t gene_count);

/// The union of the networks behind `index`.
[[nodiscard]] std::shared_ptr<const Network> get_network(NetworkIndex index, const Study& study);

}  // namespace driversweep
