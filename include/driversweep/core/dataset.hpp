#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "driversweep/core/cohort.hpp"
#include "driversweep/core/event.hpp"
#include "driversweep/core/network.hpp"

namespace driversweep {

enum class Randomization : std::uint8_t {
  none,
  frequency_shuffle,
  fixed_margins,
  relabel_genes,
  rewire_network,
  bootstrap,
  drop_edges,
  stratified_permutation
};

/// The names that sweep files and tables use, in the order of the enumerators.
inline constexpr std::array<std::string_view, 8> randomization_names{
    "none",           "frequency_shuffle", "fixed_margins", "relabel_genes",
    "rewire_network", "bootstrap",         "drop_edges",    "stratified_permutation"};

constexpr std::string_view get_name(Randomization randomization) {
  return randomization_names.at(to_index(randomization));
}

/// Throws std::runtime_error for an unknown name.
[[nodiscard]] Randomization parse_randomization(std::string_view name);

/// Null models yield p-values; the other randomizations measure the stability of a result.
constexpr bool is_null_model(Randomization randomization) {
  return randomization != Randomization::none && randomization != Randomization::bootstrap &&
         randomization != Randomization::drop_edges;
}

/// Such a randomization does not apply to a dataset without a network.
constexpr bool depends_on_network(Randomization randomization) {
  return randomization == Randomization::relabel_genes || randomization == Randomization::rewire_network ||
         randomization == Randomization::drop_edges;
}

/// An index into Study::networks, or one of the two constants below.
using NetworkIndex = std::int32_t;
inline constexpr NetworkIndex combined_networks = -1;
inline constexpr NetworkIndex no_network = -2;

/// Identifies the dataset of a task within a study.
struct DatasetKey {
  /// An index into Study::cancer_types followed by Study::groups; std::nullopt selects all samples.
  std::optional<std::int32_t> subcohort;
  NetworkIndex network = 0;
  Randomization randomization = Randomization::none;
  std::uint32_t replicate = 0;  ///< 0 for the observed data, then 1, 2, ...
  bool includes_hypermutated = false;

  auto operator<=>(const DatasetKey&) const = default;
  void serialize(auto& archive) { archive(subcohort, network, randomization, replicate, includes_hypermutated); }
};

/// The input of a method. Members that a randomization does not modify are shared with the observed dataset, so pointer
/// equality shows whether a cache entry is still valid.
struct Dataset {
  DatasetKey key;
  std::shared_ptr<const Cohort> cohort;
  std::shared_ptr<const Network> network;  ///< Null for `no_network`; the union of `networks` for `combined_networks`.
  std::vector<std::shared_ptr<const Network>> networks;  ///< The individual networks that make up `network`.
  std::vector<double> heat;  ///< For each gene: its frequency or score, or 0 outside Study::heated.
  std::shared_ptr<const Cohort> observed_cohort;  ///< The same cohort before randomization.
  std::vector<SampleId> observed_samples;         ///< The study's id of each of its samples.
  /// The samples of `cohort` that carry each of Study::events.
  std::shared_ptr<const EventSamples> event_samples;
  /// After resampling, the sample of `observed_cohort` that each sample copies; otherwise empty.
  std::vector<SampleId> source_samples;
  /// After relabelling, the observed gene whose data each gene received; otherwise empty.
  std::vector<GeneId> source_genes;

  [[nodiscard]] bool is_observed() const { return key.randomization == Randomization::none; }
};

}  // namespace driversweep
