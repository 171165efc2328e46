#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "driversweep/core/ids.hpp"

namespace driversweep::analysis {

constexpr std::size_t count_pairs(std::size_t gene_count) { return gene_count * (gene_count - 1) / 2; }

/// Finds the overlaps between query groups and indexed groups, in time linear in their sizes.
class OverlapIndex {
 public:
  explicit OverlapIndex(std::size_t gene_count) : last_link_by_gene_(gene_count) {}

  /// Replaces the indexed groups.
  void index_groups(std::span<const Genes> groups) {
    for (const Membership& membership : memberships_) last_link_by_gene_[to_index(membership.gene)] = 0;
    memberships_.clear();
    overlap_sizes_.assign(groups.size(), 0);
    for (std::uint32_t group = 0; group < groups.size(); ++group)
      for (const GeneId gene : groups[group])
        memberships_.push_back(
            {gene, group, std::exchange(last_link_by_gene_[to_index(gene)], memberships_.size() + 1)});
  }

  /// Calls `visit(query_index, indexed_group, overlap_size)` for each indexed group that intersects
  /// groups[query_index].
  void for_each_overlap(std::span<const Genes> groups, auto visit) {
    for (std::size_t query_index = 0; query_index < groups.size(); ++query_index) {
      for (const GeneId gene : groups[query_index])
        for (std::uint32_t link = last_link_by_gene_[to_index(gene)]; link != 0; link = memberships_[link - 1].previous)
          if (const std::uint32_t group = memberships_[link - 1].group; overlap_sizes_[group]++ == 0)
            overlapping_groups_.push_back(group);
      for (const std::uint32_t group : overlapping_groups_)
        visit(query_index, group, std::exchange(overlap_sizes_[group], 0));
      overlapping_groups_.clear();
    }
  }

  /// Counts the gene pairs that occur both in one of `groups` and in an indexed group.
  std::size_t count_common_pairs(std::span<const Genes> groups) {
    std::size_t pair_count = 0;
    for_each_overlap(
        groups, [&](std::size_t, std::size_t, std::size_t overlap_size) { pair_count += count_pairs(overlap_size); });
    return pair_count;
  }

 private:
  /// A node of a gene's linked list of memberships. Links are 1-based indices into `memberships_`.
  struct Membership {
    GeneId gene;
    std::uint32_t group;
    std::uint32_t previous;
  };

  std::vector<std::uint32_t> last_link_by_gene_;  ///< By gene.
  std::vector<Membership> memberships_;
  std::vector<std::uint32_t> overlap_sizes_;  ///< By indexed group; all 0 between calls.
  std::vector<std::uint32_t> overlapping_groups_;
};

}  // namespace driversweep::analysis
