#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "diffusion/diffusion.hpp"
#include "driversweep/core/ids.hpp"

namespace driversweep::graph {

/// The union of two strongly connected components when the threshold decreases to `height`.
struct Merge {
  double height = 0;
  GeneId retained_root{};  ///< Representative of one component, and of the union after the merge.
  GeneId merged_root{};    ///< Former representative of the other component.
  std::uint32_t retained_size = 0;
  std::uint32_t merged_size = 0;
};

/// Returns the merges of the strongly connected components of `arcs` by descending height, in O(m log m) time (Tarjan
/// 1983). `weight` is &Arc::low or &Arc::high; the two results bound the exact heights. `initial_merges` are applied
/// before any arc, and are a prefix of the result.
[[nodiscard]] std::vector<Merge> build_hierarchy(std::size_t gene_count, std::span<const diffusion::Arc> arcs,
                                                 double diffusion::Arc::* weight,
                                                 std::span<const Merge> initial_merges = {});

/// Looks up the height at which two genes merge into one component, in O(log n) time.
class MergeHeights {
 public:
  MergeHeights(std::size_t gene_count, std::span<const Merge> merges);

  /// Returns 0 if `a` and `b` never merge. Requires a != b.
  [[nodiscard]] double operator()(GeneId a, GeneId b) const;

 private:
  struct Parent {
    double height = 0;  ///< Height at which the gene stopped being a representative; 0 if it still is one.
    GeneId gene{};
  };

  std::vector<Parent> parents_;
};

/// Returns the component representative of each gene after all merges at `height` and above.
[[nodiscard]] std::vector<GeneId> find_components_at_height(std::size_t gene_count, std::span<const Merge> merges,
                                                            double height);

}  // namespace driversweep::graph
