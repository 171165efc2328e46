#include "analysis/stability/stability.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "analysis/scores/point_scores.hpp"
#include "analysis/stability/overlaps.hpp"
#include "analysis/stability/selections.hpp"

namespace driversweep::analysis {
namespace {

/// The fraction of `items` absent from the baseline. For empty `items`: 0 if `is_baseline_empty`, else NaN.
double compute_changed_fraction(const auto& items, bool is_baseline_empty, auto is_in_baseline) {
  if (items.empty()) return is_baseline_empty ? 0 : missing_real;
  return compute_fraction(items.size() - std::ranges::count_if(items, is_in_baseline), items.size());
}

/// Compares points with the baseline selected by set_baseline().
class BaselineComparator {
 public:
  BaselineComparator(const ObservedGroups& groups, std::size_t gene_count)
      : groups_{groups}, baseline_overlaps_{gene_count}, point_overlaps_{gene_count} {}

  void set_baseline(std::size_t point, bool has_modules) {
    baseline_overlaps_.index_groups(groups_.get_groups(point));
    baseline_genes_ = groups_.get_selected_genes(point);
    if (has_modules)
      baseline_gene_pair_count_ = baseline_overlaps_.count_common_pairs(groups_.get_groups(point));
    else
      baseline_pathways_ = read_pathway_pairs(point);
  }

  [[nodiscard]] double compute_gene_change(const Genes& selected_genes) const {
    return compute_changed_fraction(selected_genes, baseline_genes_.empty(),
                                    [&](GeneId gene) { return std::ranges::binary_search(baseline_genes_, gene); });
  }

  /// The Jaccard index of the pairs of genes that share a module. Where modules overlap, a pair counts
  /// once for each module that holds it, which makes this Tanimoto's index.
  [[nodiscard]] double compute_module_agreement(std::span<const Genes> modules) {
    const std::size_t intersection_size = baseline_overlaps_.count_common_pairs(modules);
    const std::size_t union_size = count_gene_pairs(modules) + baseline_gene_pair_count_ - intersection_size;
    return union_size == 0 ? 1 : compute_fraction(intersection_size, union_size);
  }

  [[nodiscard]] double compute_pair_change(std::size_t point) const {
    return compute_changed_fraction(read_pathway_pairs(point), baseline_pathways_.empty(), [&](const auto& pair) {
      return std::ranges::binary_search(baseline_pathways_, pair);
    });
  }

 private:
  using PathwayPairs = std::vector<std::pair<std::string, std::string>>;

  /// Counts the common pairs of `modules` with themselves. For disjoint modules this depends only on their sizes.
  std::size_t count_gene_pairs(std::span<const Genes> modules) {
    std::size_t member_count = 0;
    std::size_t pair_count = 0;
    for (const Genes& module : modules) {
      member_count += module.size();
      pair_count += count_pairs(module.size());
    }
    if (member_count == compute_union(modules).size()) return pair_count;
    point_overlaps_.index_groups(modules);
    return point_overlaps_.count_common_pairs(modules);
  }

  [[nodiscard]] PathwayPairs read_pathway_pairs(std::size_t point) const {
    const Table first_pathways = groups_.read_group_column(point, "pathway_a");
    const Table second_pathways = groups_.read_group_column(point, "pathway_b");
    PathwayPairs pairs;
    for (std::size_t row = 0; row < first_pathways.get_row_count(); ++row)
      pairs.emplace_back(
          std::minmax(first_pathways.get_texts("pathway_a")[row], second_pathways.get_texts("pathway_b")[row]));
    sort_unique(pairs);
    return pairs;
  }

  const ObservedGroups& groups_;
  OverlapIndex baseline_overlaps_;
  OverlapIndex point_overlaps_;
  Genes baseline_genes_;
  std::size_t baseline_gene_pair_count_ = 0;
  PathwayPairs baseline_pathways_;
};

/// Recovery statistics of one point's groups over the replicates of one resampling.
struct Support {
  std::size_t replicate_count = 0;
  std::vector<std::size_t> recovery_counts;
  std::vector<double> jaccard_sum;

  /// A group is recovered if its maximum Jaccard index with `replicate_groups` is at least `min_jaccard`.
  void add(std::span<const Genes> observed_groups, std::span<const Genes> replicate_groups, double min_jaccard,
           OverlapIndex& overlaps) {
    std::vector<double> max_jaccard(observed_groups.size());
    overlaps.index_groups(replicate_groups);
    overlaps.for_each_overlap(observed_groups, [&](std::size_t a, std::size_t b, std::size_t overlap_size) {
      max_jaccard[a] = std::max(
          max_jaccard[a],
          compute_fraction(overlap_size, observed_groups[a].size() + replicate_groups[b].size() - overlap_size));
    });
    ++replicate_count;
    recovery_counts.resize(observed_groups.size());
    jaccard_sum.resize(observed_groups.size());
    for (std::size_t index = 0; index < observed_groups.size(); ++index) {
      recovery_counts[index] += max_jaccard[index] >= min_jaccard ? 1 : 0;
      jaccard_sum[index] += max_jaccard[index];
    }
  }
};

}  // namespace

Table compute_baseline_changes(const Study& study, const ObservedResults& observed, const ObservedGroups& groups) {
  const std::size_t point_count = observed.get_points().get_row_count();
  std::vector<std::int64_t> baseline_point(point_count, missing_integer);
  std::vector<double> gene_change(point_count, missing_real);
  std::vector<double> agreement = gene_change;
  std::vector<double> pair_change = gene_change;
  BaselineComparator comparator{groups, study.genes.size()};
  for (const Grid& grid : observed.get_grids()) {
    const std::vector<std::vector<std::size_t>> indices_by_cut = grid.group_by_level(grid.get_cut_axis_index());
    for (const std::size_t baseline_index : grid.get_baseline_series(grid.get_cut_axis_index())) {
      comparator.set_baseline(grid.points[baseline_index], grid.has_modules());
      for (const std::size_t index : indices_by_cut[grid.get_cut_axis().point_levels[baseline_index]]) {
        const std::size_t point = grid.points[index];
        const Genes selected_genes = groups.get_selected_genes(point);
        baseline_point[point] = to_integer(grid.points[baseline_index]);
        gene_change[point] = comparator.compute_gene_change(selected_genes);
        if (grid.has_modules())
          agreement[point] = comparator.compute_module_agreement(groups.get_groups(point));
        else
          pair_change[point] = comparator.compute_pair_change(point);
      }
    }
  }
  return Table{{{"baseline_point", std::move(baseline_point)},
                {"gene_change", std::move(gene_change)},
                {"module_agreement", std::move(agreement)},
                {"pair_change", std::move(pair_change)}}};
}

Table build_support_table(const TableSource& results, const Study& study, const ObservedResults& observed,
                          const ObservedGroups& groups) {
  std::map<std::pair<std::size_t, Randomization>, Support> supports;
  OverlapIndex overlaps{study.genes.size()};
  for (const ReplicateRows& rows : find_replicate_rows(results, "selections")) {
    if (is_null_model(rows.randomization)) continue;
    for_each_selection(results, rows, [&](std::size_t point, std::size_t row) {
      // A pair's genes are determined by its two pathways, so recovery requires an exact match.
      const double min_jaccard = observed.get_grid(point)->has_modules() ? 0.5 : 1;
      supports[{point, rows.randomization}].add(groups.get_groups(point), read_selected_groups(results, row),
                                                min_jaccard, overlaps);
    });
  }

  Table table;
  std::vector<std::size_t> points;
  for (const auto& [key, support] : supports) {
    const bool has_modules = observed.get_grid(key.first)->has_modules();
    for (std::size_t index = 0; index < support.recovery_counts.size(); ++index)
      table.add_row({{"resampling", std::string{get_name(key.second)}},
                     {"module", has_modules ? to_integer(index + 1) : missing_integer},
                     {"rank", has_modules ? missing_integer : to_integer(index + 1)},
                     {"replicates", to_integer(support.replicate_count)},
                     {"support", compute_fraction(support.recovery_counts[index], support.replicate_count)},
                     {"mean_jaccard", support.jaccard_sum[index] / static_cast<double>(support.replicate_count)}});
    points.resize(table.get_row_count(), key.first);
  }
  return observed.prepend_coordinates(points, std::move(table));
}

}  // namespace driversweep::analysis
