#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "driversweep/core/cohort.hpp"
#include "driversweep/core/network.hpp"

namespace driversweep::methods::memcover {

/// Costs are compared to nine decimals, so that floating-point error does not break ties.
[[nodiscard]] inline std::int64_t quantize_cost(double cost) { return std::llround(cost * 1e9); }

/// The weighted network and the threshold f, which define the cost of a module.
class CostModel {
 public:
  struct Link {
    GeneId gene;
    double weight;
  };

  /// An edge's confidence is its weight.
  CostModel(std::size_t gene_count, std::span<const Edge> edges, double threshold);

  [[nodiscard]] std::size_t get_gene_count() const { return links_.size(); }
  [[nodiscard]] double get_threshold() const { return threshold_; }
  [[nodiscard]] std::span<const Link> get_links(GeneId gene) const { return links_[to_index(gene)]; }

  /// C = m (1 + f) - 2 W / (m - 1) for m = `size` genes with total edge weight W = `weight`; 1 for a single gene.
  [[nodiscard]] double compute_cost(std::size_t size, double weight) const {
    const auto m = static_cast<double>(size);
    return size == 1 ? 1 : m * (1 + threshold_) - 2 * weight / (m - 1);
  }

 private:
  std::vector<std::vector<Link>> links_;
  double threshold_;
};

struct Pick {
  GeneId gene;
  std::uint32_t module;  ///< Modules are numbered from 0 as they are seeded.

  bool operator==(const Pick&) const = default;
};

/// Repeatedly selects the gene in `candidates` with the maximum benefit / cost, while it covers samples that have fewer
/// than `required_coverage` selected alterations.
[[nodiscard]] std::vector<Pick> compute_greedy_cover(const Cohort& cohort, const CostModel& costs,
                                                     const Genes& candidates, std::int64_t required_coverage);

/// Returns the modules of `picks` in creation order.
[[nodiscard]] std::vector<Genes> group_into_modules(std::span<const Pick> picks);

/// Merges adjacent modules, largest cost reduction first, while a merge adds less than f to the cost. The result is in
/// creation order.
[[nodiscard]] std::vector<Genes> merge_modules(std::vector<Genes> modules, const CostModel& costs);

/// Copies into each module its neighbours from other modules, lowest cost first, while their total added cost is below
/// 1.
[[nodiscard]] std::vector<Genes> overlap_modules(std::vector<Genes> modules, const CostModel& costs);

}  // namespace driversweep::methods::memcover
