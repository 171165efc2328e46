#include "methods/memcover/weights.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "core/cancellation.hpp"
#include "core/permutation_p.hpp"
#include "methods/memcover/overlaps.hpp"
#include "randomize/curveball.hpp"

namespace driversweep::methods::memcover {
namespace {

/// Curveball rounds between consecutive cohorts of a batch, after burn-in. The residual autocorrelation adds variance
/// to p, but no bias.
constexpr std::size_t thinning_rounds = 2;

/// Returns the overlaps in the order of the network's edge list.
std::vector<std::uint32_t> compute_edge_overlaps(const Cohort& cohort, const Network& network) {
  OverlapCounter counter{cohort, network};
  const std::span<const std::uint32_t> internal_overlaps = counter.count_overlaps(cohort);
  std::vector<std::uint32_t> overlaps(internal_overlaps.size());
  std::ranges::transform(counter.get_edge_indices(), overlaps.begin(),
                         [&](std::uint32_t edge_index) { return internal_overlaps[edge_index]; });
  return overlaps;
}

}  // namespace

Tables sample_permuted_overlaps(const Study& study, const Dataset& observed, std::uint64_t seed, std::uint32_t index,
                                std::size_t permutation_count) {
  OverlapCounter counter{*observed.cohort, *observed.network};
  randomize::Curveball chain{*observed.cohort};
  OverlapHistograms histograms{observed.network->get_edge_count()};
  const std::string purpose = "memcover/" + std::to_string(index);
  for (std::size_t permutation_index = 0; permutation_index < permutation_count; ++permutation_index) {
    throw_if_cancelled();
    chain.run_trades(study.cancer_types, seed, purpose, permutation_index,
                     permutation_index == 0 ? randomize::Curveball::mixing_round_count : thinning_rounds);
    histograms.add_overlaps(counter.count_overlaps(chain.to_cohort()));
  }
  return histograms.to_tables(counter.get_edge_indices());
}

std::vector<Edge> compute_weighted_edges(const Study& study, const Dataset& dataset, std::span<const Tables> batches,
                                         std::size_t permutation_count, std::optional<RandomStream> tie_breaker) {
  const Network& observed = study.networks[dataset.key.network].network;
  const std::vector<ExceedanceCounts> exceedances =
      count_exceedances(batches, compute_edge_overlaps(*dataset.cohort, observed));
  const std::vector<Edge> edges = observed.get_edges();
  std::vector<Edge> weighted;
  weighted.reserve(dataset.network->get_edge_count());
  for (std::size_t edge_index = 0; edge_index < edges.size(); ++edge_index) {
    const auto [a, b, confidence] = edges[edge_index];
    const auto [greater_count, tied_count] = exceedances[edge_index];
    const std::size_t exceedance_count =
        greater_count + (tie_breaker ? tie_breaker->draw_below(tied_count + 1) : tied_count);
    if (!std::ranges::binary_search(dataset.network->neighbours[a], b)) continue;  // The replicate dropped this edge.
    const double p = compute_permutation_p(exceedance_count, permutation_count);
    weighted.push_back({a, b, (confidence + std::min(1.0, -std::log10(p) / 4)) / 2});
  }
  return weighted;
}

}  // namespace driversweep::methods::memcover
