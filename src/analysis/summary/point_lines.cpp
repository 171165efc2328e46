#include "analysis/summary/point_lines.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <functional>
#include <ranges>
#include <utility>
#include <vector>

#include "analysis/linked_genes.hpp"
#include "analysis/observed.hpp"
#include "analysis/significance/degenerate_cut.hpp"
#include "analysis/summary/aligned_rows.hpp"
#include "core/cohort_names.hpp"
#include "core/format.hpp"
#include "core/gene_union.hpp"
#include "core/plural.hpp"

namespace driversweep::analysis {
namespace {

constexpr std::size_t max_displayed_gene_count = 8;

}  // namespace

double SummaryPoint::get_threshold() const {
  return observed.get_role_values(Role::threshold)[grid.get_baseline_point()];
}

bool SummaryPoint::is_degenerate() const {
  return grid.has_modules() && groups.get_row_count() > 0 &&
         is_degenerate_cut(get_threshold(), groups.get_gene_lists("genes"));
}

std::string SummaryPoint::format_result_size() const {
  const std::size_t group_count = groups.get_row_count();
  const std::size_t grouped_count = group_count == 0 ? 0 : compute_union(groups.get_gene_lists("genes")).size();
  const std::string group_text =
      group_count == 0 ? std::format("no {}", get_group_noun()) : format_count(group_count, get_group_noun());
  if (const double gene_count = get_numeric_column(observed.get_points(), "genes")[grid.get_baseline_point()];
      gene_count > static_cast<double>(grouped_count))
    return format_count(static_cast<std::size_t>(gene_count), "gene") +
           (group_count == 0 ? " and " : std::format(", {} of them in ", grouped_count)) + group_text;
  return group_count == 0 ? group_text : std::format("{} with {}", group_text, format_count(grouped_count, "gene"));
}

std::string SummaryPoint::format_heading() const {
  const std::size_t point = grid.get_baseline_point();
  std::vector<std::string> settings;
  for (const auto& [name, cell] : observed.prepend_coordinates({&point, 1}, {}).get_row(0)) {
    const auto* real = std::get_if<double>(&cell);
    const auto* integer = std::get_if<std::int64_t>(&cell);
    const auto* text = std::get_if<std::string>(&cell);
    if (name == "method" || name == "cohort" || name == "randomization" || name == "replicate" || name == "point")
      continue;
    if (real != nullptr && !std::isnan(*real)) settings.push_back(std::format("{} {:g}", name, *real));
    if (integer != nullptr && *integer != missing_integer) settings.push_back(std::format("{} {}", name, *integer));
    if (text != nullptr && !text->empty()) settings.push_back(std::format("{} {}", name, *text));
  }
  const double dmss = get_numeric_column(observed.get_points(), "dmss")[point];
  return std::format(
      "{}{} finds {}{}\n  at {}{}.\n", grid.method->title, grid.cohort == full_cohort_name ? "" : " on " + grid.cohort,
      format_result_size(), dmss > 0 ? std::format(" (DMSS {:.4g})", dmss) : "", join(settings, ", "),
      grid.points.size() > 1
          ? std::format(" ({} of {} points)", grid.has_stored_baseline ? "the baseline" : "one", grid.points.size())
          : "");
}

std::string SummaryPoint::format_method_details(const TableSource& results) const {
  if (grid.method->format_details == nullptr) return {};
  Tables tables;
  for (const std::string_view name : grid.method->detail_tables)
    tables[std::string{name}] =
        results.get_row_count(name) == 0 ? Table{} : read_point_rows(results, name, grid.get_baseline_point());
  return grid.method->format_details(tables, study);
}

std::string SummaryPoint::format_degenerate_cut() const {
  if (!is_degenerate()) return {};
  const std::string_view size_limit = grid.method->find_parameter_name(Role::size_limit);
  const std::string_view threshold = grid.method->find_parameter_name(Role::threshold);
  return std::format("  This cut is degenerate: {}{} genes form one module, which says little about any of them.{}\n",
                     get_threshold() == 0 ? std::format("at {} 0 no edge is removed, and ", threshold) : "",
                     std::ranges::max(groups.get_gene_lists("genes") | std::views::transform(std::ranges::size)),
                     size_limit.empty() ? "" : std::format(" Choose a smaller {}.", size_limit));
}

std::string SummaryPoint::format_members(std::size_t group, const Cohort& cohort, Genes& displayed_genes) const {
  if (!grid.has_modules()) return groups.get_texts("pathway_a")[group] + " + " + groups.get_texts("pathway_b")[group];
  Genes genes = groups.get_gene_lists("genes")[group];
  std::ranges::stable_sort(genes, std::greater{}, [&](GeneId gene) { return cohort.altered[gene].size(); });
  const std::size_t displayed_count =
      genes.size() > max_displayed_gene_count + 1 ? max_displayed_gene_count : genes.size();
  displayed_genes.append_range(std::span{genes}.first(displayed_count));
  return study.genes.join_names(std::span{genes}.first(displayed_count)) +
         (displayed_count < genes.size() ? std::format(" and {} more", genes.size() - displayed_count) : "");
}

std::string SummaryPoint::format_top_groups(std::size_t max_count, const Table& linked_genes) const {
  const std::size_t group_count = groups.get_row_count();
  const Genes ungrouped_genes = ungrouped.get_row_count() == 0 ? Genes{} : ungrouped.get_gene_lists("genes").front();
  if (group_count == 0) return format_linked_genes(linked_genes, ungrouped_genes, study.genes);
  const bool is_calibrated = evidence.test_results.contains(Randomization::stratified_permutation);
  std::vector<std::pair<double, std::size_t>> order;
  for (std::size_t group = 0; group < group_count; ++group) {
    order.emplace_back(1, group);
    for (const auto& [null_model, test_result] : evidence.test_results)
      if (group < test_result.p.size() && (!is_calibrated || null_model == Randomization::stratified_permutation))
        order.back().first = std::min(order.back().first, test_result.p[group]);
  }
  std::ranges::sort(order);
  order.resize(std::min(group_count, max_count));

  const Cohort cohort = make_grid_cohort(grid, study);
  std::vector<std::vector<std::string>> rows{{grid.get_number_column_name()}};
  for (const auto& [p, group] : order) rows.push_back({std::to_string(group + 1)});
  const auto add_column = [&](std::string title, std::span<const double> values, std::string_view format) {
    rows.front().push_back(std::move(title));
    for (std::size_t index = 0; index < order.size(); ++index)
      rows[index + 1].push_back(order[index].second < values.size()
                                    ? std::vformat(format, std::make_format_args(values[order[index].second]))
                                    : "");
  };
  for (const char* name : {"coverage", grid.has_modules() ? "mex" : "correlation"})
    add_column(name, groups.get_reals(name), "{:.3f}");
  for (const auto& [randomization, test_result] : evidence.test_results)
    if (!is_degenerate()) add_column(std::format("p:{}", get_name(randomization)), test_result.p, "{:.3g}");
  for (const auto& [randomization, support] : evidence.support)
    add_column(std::string{get_name(randomization)}, support, "{:.2f}");
  rows.front().emplace_back(grid.has_modules() ? "genes, the most often altered first" : "pathways");
  Genes displayed_genes;
  for (const auto [row, group] : std::views::zip(rows | std::views::drop(1), order | std::views::values))
    row.push_back(format_members(group, cohort, displayed_genes));
  displayed_genes.append_range(ungrouped_genes);
  return format_aligned_rows(rows) +
         (group_count > max_count ? std::format("  and {} more.\n", group_count - max_count) : "") +
         format_linked_genes(linked_genes, displayed_genes, study.genes);
}

}  // namespace driversweep::analysis
