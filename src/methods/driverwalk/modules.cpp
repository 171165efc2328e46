#include "methods/driverwalk/modules.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

namespace driversweep::methods::driverwalk {
namespace {

/// The weight of an edge, where a shared neighbour of degree d has the weight d^−neighbour_exponent.
constexpr float edge_weight = 0.5;
constexpr double neighbour_exponent = 0.4;
constexpr double overlap_pseudocount = 3;
constexpr double max_exclusivity_factor = 1.5;

/// Adds `get_weight(column)` to the entry of each pair of `genes` that share `column` in `matrix`.
template <class Column>
Eigen::MatrixXf sum_shared_columns(std::span<const GeneId> genes, const SparseRows<GeneId, Column>& matrix,
                                   std::size_t column_count, const auto& get_weight) {
  SparseRows<GeneId, Column> rows;  // Its row ids are indices into `genes`.
  for (const GeneId gene : genes) rows.push_row(matrix[gene]);
  const SparseRows<Column, GeneId> columns = rows.get_transpose(column_count);
  Eigen::MatrixXf sums = Eigen::MatrixXf::Zero(std::ssize(genes), std::ssize(genes));
  for (std::size_t index = 0; index < column_count; ++index) {
    const std::span<const GeneId> members = columns[static_cast<Column>(index)];
    if (members.size() < 2) continue;
    const auto weight = static_cast<float>(get_weight(static_cast<Column>(index)));
    for (const GeneId first : members)
      for (const GeneId second : members)
        if (first != second) sums(static_cast<Eigen::Index>(second), static_cast<Eigen::Index>(first)) += weight;
  }
  return sums;
}

Eigen::MatrixXf compute_walk_weights(std::span<const GeneId> genes, const Network& network) {
  const auto get_degree = [&](GeneId gene) { return std::max(1.0, static_cast<double>(network.get_degree(gene))); };
  Eigen::MatrixXf weights = sum_shared_columns(genes, network.neighbours, network.get_gene_count(), [&](GeneId gene) {
    return std::pow(get_degree(gene), -neighbour_exponent);
  });
  std::vector<Eigen::Index> indices(network.get_gene_count(), -1);
  for (const auto [index, gene] : std::views::enumerate(genes)) indices[to_index(gene)] = index;
  Eigen::VectorXf scales(genes.size());
  for (const auto [index, gene] : std::views::enumerate(genes)) {
    scales[index] = static_cast<float>(1 / std::sqrt(get_degree(gene)));
    for (const GeneId neighbour : network.neighbours[gene])
      if (const Eigen::Index other = indices[to_index(neighbour)]; other >= 0) weights(other, index) += edge_weight;
  }
  // The product of the two scales is formed first, so that the result is exactly symmetric.
  return weights.cwiseProduct(scales * scales.transpose());
}

}  // namespace

Eigen::MatrixXf compute_closeness(std::span<const GeneId> genes,
                                  std::span<const std::shared_ptr<const Network>> networks) {
  Eigen::MatrixXf closeness = Eigen::MatrixXf::Zero(std::ssize(genes), std::ssize(genes));
  const auto reference_count = static_cast<Eigen::Index>(std::min(genes.size(), affinity_reference_count));
  for (const std::shared_ptr<const Network>& network : networks) {
    const Eigen::MatrixXf weights = compute_walk_weights(genes, *network);
    const Eigen::MatrixXf reference = weights.topLeftCorner(reference_count, reference_count);
    if (reference.sum() > 0) closeness += weights / (reference.mean() * static_cast<float>(networks.size()));
  }
  return closeness;
}

Eigen::MatrixXf compute_affinities(Eigen::MatrixXf closeness, std::span<const GeneId> genes, const Cohort& cohort) {
  const Eigen::MatrixXf overlaps =
      sum_shared_columns(genes, cohort.altered, cohort.get_sample_count(), [](SampleId) { return 1; });
  // As in the evidence, a driver alteration falls on a sample in proportion to the square root of its burden.
  double burden_sum = 0;
  double root_sum = 0;
  for (const std::uint32_t burden : compute_burdens(cohort)) {
    burden_sum += burden;
    root_sum += std::sqrt(burden);
  }
  const double collision_probability = burden_sum / std::max(1.0, root_sum * root_sum);
  for (const auto [column, first] : std::views::enumerate(genes))
    for (const auto [row, second] : std::views::enumerate(genes)) {
      const double expected =
          static_cast<double>(cohort.altered[first].size() * cohort.altered[second].size()) * collision_probability;
      closeness(row, column) *= static_cast<float>(
          std::min(max_exclusivity_factor,
                   std::sqrt((expected + overlap_pseudocount) / (overlaps(row, column) + overlap_pseudocount))));
    }
  return closeness;
}

// The nearest-neighbour chain algorithm. A mean never exceeds its larger term, so a cluster whose best affinity is
// below `min_affinity` is final.
std::vector<std::vector<std::size_t>> cluster_by_average_linkage(Eigen::MatrixXf affinities, double min_affinity) {
  constexpr float inactive = -1;
  std::vector<std::vector<std::size_t>> clusters;
  clusters.reserve(affinities.cols());
  for (Eigen::Index index = 0; index < affinities.cols(); ++index)
    clusters.push_back({static_cast<std::size_t>(index)});
  affinities.diagonal().setConstant(inactive);
  for (Eigen::Index start = 0; start < affinities.cols(); ++start) {
    std::vector<Eigen::Index> chain;
    while (!clusters[start].empty() && affinities.col(start).maxCoeff() >= min_affinity) {
      if (chain.empty()) chain.push_back(start);
      const Eigen::Index last = chain.back();
      const auto column = affinities.col(last);
      const Eigen::Index nearest = std::ranges::max_element(column) - column.begin();
      if (chain.size() < 2 || column[chain[chain.size() - 2]] < column[nearest]) {
        chain.push_back(nearest);
        continue;
      }
      const Eigen::Index previous = chain[chain.size() - 2];
      const Eigen::Index target = std::min(last, previous);
      const Eigen::Index source = std::max(last, previous);
      chain.resize(chain.size() - 2);
      const float fraction = static_cast<float>(clusters[source].size()) /
                             static_cast<float>(clusters[source].size() + clusters[target].size());
      Eigen::VectorXf merged = affinities.col(target) + fraction * (affinities.col(source) - affinities.col(target));
      merged[target] = inactive;
      affinities.col(target) = merged;
      affinities.row(target) = merged;
      affinities.col(source).setConstant(inactive);
      affinities.row(source).setConstant(inactive);
      clusters[target].append_range(std::exchange(clusters[source], {}));
    }
  }
  std::erase_if(clusters, [](const auto& cluster) { return cluster.empty(); });
  for (std::vector<std::size_t>& cluster : clusters) std::ranges::sort(cluster);
  return clusters;
}

}  // namespace driversweep::methods::driverwalk
