#include "analysis/summary.hpp"

#include <map>
#include <vector>

#include "analysis/observed.hpp"
#include "analysis/scores/summary_lines.hpp"
#include "analysis/summary/group_lines.hpp"
#include "analysis/summary/stability_lines.hpp"
#include "analysis/summary/verdict_lines.hpp"
#include "core/cohort_names.hpp"

namespace driversweep::analysis {

std::string format_summary(const TableSource& results, const Study& study, std::span<const Method> methods,
                           std::span<const std::size_t> requested_points) {
  ObservedResults observed{results, study, methods};
  observed.select_baselines(requested_points, study);
  std::map<const Grid*, Evidence> evidence = read_evidence(results, observed);
  const Table linked_genes = results.read_table("linked_genes");
  const Table sensitivity = results.read_table("sensitivity");
  const Table stability = results.read_table("stability", std::vector<std::string>{"gene_change", "pair_change"});

  std::string text;
  for (const Grid& grid : observed.get_grids()) {
    if (!grid.is_requested) continue;
    const std::size_t point = grid.get_baseline_point();
    const SummaryPoint summary{
        study,
        observed,
        grid,
        evidence[&grid],
        read_point_rows(results, grid.get_group_table_name(), point),
        results.get_row_count("ungrouped") == 0 ? Table{} : read_point_rows(results, "ungrouped", point)};
    const bool is_full_cohort = grid.cohort == full_cohort_name;
    text += (text.empty() ? "" : "\n") + summary.format_heading() +
            (is_full_cohort ? summary.format_method_details(results) : "") +
            summary.format_top_groups(is_full_cohort ? max_displayed_group_count : 3, linked_genes) +
            summary.format_degenerate_cut();
    text += format_reference_hits(observed.get_points(), point, study);
    for (const auto& [null_model, test_result] : evidence[&grid].test_results)
      text += format_test_result(summary, null_model, test_result);
    if (is_full_cohort && grid.has_stored_baseline)
      text += format_parameter_importance(grid, sensitivity) + format_max_changes(grid, stability);
  }
  if (!text.empty()) text += format_hypermutation_loss(observed.get_grids(), study);
  const bool is_untested = results.get_row_count("modules") + results.get_row_count("pairs") > 0 &&
                           results.get_row_count("significance") == 0;
  if (is_untested) text += "Nothing was tested against chance: for p-values, add --replicates 999.\n";
  return text + format_group_tests(results, study, observed);
}

}  // namespace driversweep::analysis
