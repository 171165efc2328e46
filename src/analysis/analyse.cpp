#include "analysis/analyse.hpp"

#include <numeric>

#include "analysis/groups/group_tests.hpp"
#include "analysis/linked_genes.hpp"
#include "analysis/scores/roc.hpp"
#include "analysis/significance/significance.hpp"
#include "analysis/stability/consensus.hpp"
#include "analysis/stability/network_consensus.hpp"
#include "analysis/stability/sensitivity.hpp"
#include "analysis/stability/stability.hpp"

namespace driversweep::analysis {

Tables analyse_results(const TableSource& results, const Study& study, std::span<const Method> methods) {
  const ObservedResults observed{results, study, methods};
  if (observed.get_points().get_row_count() == 0) return {};
  const ObservedGroups groups{results, observed.get_points().get_row_count()};
  const Table changes = compute_baseline_changes(study, observed, groups);
  std::vector<std::size_t> point_indices(changes.get_row_count());
  std::iota(point_indices.begin(), point_indices.end(), 0);

  Tables tables = build_consensus_tables(results, study, observed, groups);
  tables["significance"] = build_significance_table(results, study, observed, groups);
  tables["network_consensus"] = build_network_consensus_table(study, observed, groups);
  tables["support"] = build_support_table(results, study, observed, groups);
  tables["group_tests"] = build_group_tests_table(study, observed, groups);
  tables["stability"] = observed.prepend_coordinates(point_indices, changes);
  tables["sensitivity"] = build_sensitivity_table(study, observed, changes);
  std::vector<Genes> selected_genes;
  selected_genes.reserve(point_indices.size());
  for (const std::size_t point : point_indices) selected_genes.push_back(groups.get_selected_genes(point));
  tables["linked_genes"] = build_linked_genes_table(study, compute_union(selected_genes));
  tables.merge(build_roc_tables(study, observed, groups));
  std::erase_if(tables, [](const auto& entry) { return entry.second.get_row_count() == 0; });
  return tables;
}

}  // namespace driversweep::analysis
