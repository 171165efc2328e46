#pragma once

#include <Eigen/Core>
#include <Eigen/LU>
#include <array>
#include <cmath>
#include <vector>

#include "core/random.hpp"
#include "diffusion/diffusion.hpp"
#include "driversweep/core/network.hpp"

namespace driversweep::testing {

/// A small diffusion problem. The seed selects stars, cliques, rings, trees or random graphs, with one or more
/// components, and with equal weights and heats (many ties) or widely varying ones.
struct DiffusionCase {
  explicit DiffusionCase(std::uint64_t seed, std::size_t max_component_size = 16) {
    RandomStream random{seed, "diffusion case"};
    constexpr std::array betas{0.4, 0.01, 0.05, 0.2, 0.7, 0.9, 0.99};
    beta = betas.at(seed % betas.size());
    const bool has_ties = random.draw_below(2) == 0;

    std::vector<std::size_t> sizes(1 + random.draw_below(3));
    std::size_t gene_count = 2;  // Two isolated genes.
    for (std::size_t& size : sizes) gene_count += size = 2 + random.draw_below(max_component_size - 1);
    Genes ids(gene_count);
    for (std::size_t gene = 0; gene < gene_count; ++gene) ids[gene] = to_gene_id(gene);
    random.shuffle(ids);

    std::vector<Edge> edges;
    std::size_t offset = 0;
    for (const std::size_t size : sizes) {
      for (const auto& [a, b] : draw_edges(size, random))
        edges.push_back({ids[offset + a], ids[offset + b], has_ties ? 1 : std::pow(10, -2 * random.draw_uniform())});
      offset += size;
    }
    network = make_network(gene_count, edges);
    weights = network.confidence;
    for (std::size_t gene = 0; gene < gene_count; ++gene)
      heat.push_back(random.draw_below(6) == 0 ? 0
                     : has_ties                ? 0.125 * (1 + random.draw_below(2))
                                               : std::pow(10, -2 * random.draw_uniform()));
  }

  [[nodiscard]] diffusion::Diffusion make_diffusion(bool use_screening = true) const {
    return {network, weights, heat, {.beta = beta, .use_screening = use_screening}};
  }

  Network network;
  std::vector<double> weights;
  std::vector<double> heat;
  double beta = 0;

 private:
  static std::vector<std::array<std::size_t, 2>> draw_edges(std::size_t size, RandomStream& random) {
    std::vector<std::array<std::size_t, 2>> pairs;
    const std::uint32_t topology = random.draw_below(8);
    for (std::size_t b = 1; b < size; ++b) {
      if (topology == 0) pairs.push_back({0, b});
      if (topology == 1)
        for (std::size_t a = 0; a < b; ++a) pairs.push_back({a, b});
      if (topology == 2) pairs.insert(pairs.end(), {{b - 1, b}, {0, size - 1}});
      if (topology >= 3) pairs.push_back({random.draw_below(b), b});
      if (topology >= 4) pairs.push_back({random.draw_below(1 + random.draw_below(size)), b});
      // Dense enough to have a core, surrounded by low-degree genes.
      for (std::size_t extra_edge_count = topology >= 6 ? random.draw_below(12) : 0; extra_edge_count > 0;
           --extra_edge_count)
        pairs.push_back({random.draw_below(b), b});
    }
    return pairs;
  }
};

/// F, by the formula: entry [target][source]. Genes without an edge have rows and columns of 0.
inline std::vector<std::vector<double>> compute_dense_diffusion(const DiffusionCase& test_case) {
  const auto& [offsets, neighbours] = test_case.network.neighbours;
  const auto size = static_cast<Eigen::Index>(test_case.heat.size());
  Eigen::MatrixXd walk = Eigen::MatrixXd::Zero(size, size);
  for (Eigen::Index gene = 0; gene < size; ++gene) {
    for (std::size_t entry_index = offsets[gene]; entry_index < offsets[gene + 1]; ++entry_index)
      walk(static_cast<Eigen::Index>(neighbours[entry_index]), gene) =
          test_case.weights.empty() ? 1 : test_case.weights[entry_index];
    if (const double strength = walk.col(gene).sum(); strength > 0) walk.col(gene) /= strength;
  }
  const Eigen::MatrixXd inverse = (Eigen::MatrixXd::Identity(size, size) - (1 - test_case.beta) * walk).inverse();
  std::vector<std::vector<double>> matrix(size, std::vector<double>(size));
  for (Eigen::Index target = 0; target < size; ++target)
    for (Eigen::Index source = 0; source < size; ++source)
      if (test_case.network.contains(to_gene_id(source)))
        matrix[target][source] = test_case.beta * inverse(target, source) * test_case.heat[source];
  return matrix;
}

}  // namespace driversweep::testing
