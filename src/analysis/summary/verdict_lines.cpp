#include "analysis/summary/verdict_lines.hpp"

#include <algorithm>
#include <format>
#include <ranges>
#include <span>
#include <vector>

#include "core/format.hpp"
#include "core/permutation_p.hpp"
#include "core/plural.hpp"

namespace driversweep::analysis {
namespace {

/// The 1-based numbers of the groups with p <= `significance_level`.
std::vector<std::size_t> find_significant_groups(std::span<const double> p) {
  std::vector<std::size_t> significant_groups;
  for (std::size_t group = 0; group < p.size(); ++group)
    if (p[group] <= significance_level) significant_groups.push_back(group + 1);
  return significant_groups;
}

/// Such as "no module is" or "modules 1, 4 and 5 are".
std::string format_subject(const SummaryPoint& point, std::span<const std::size_t> group_numbers) {
  if (group_numbers.empty()) return std::format("no {} is", point.get_group_noun());
  if (group_numbers.size() == 1) return std::format("{} {} is", point.get_group_noun(), group_numbers.front());
  return std::format("{}s {} and {} are", point.get_group_noun(),
                     join(group_numbers.first(group_numbers.size() - 1), ", "), group_numbers.back());
}

std::string_view get_hypothesis_text(const SummaryPoint& point, Randomization null_model) {
  if (null_model == Randomization::stratified_permutation)
    return point.grid.has_modules() ? "more exclusive than chance" : "altered together more often than chance";
  if (null_model == Randomization::fixed_margins)
    return point.grid.has_modules() ? "more exclusive than if every gene followed mutation burden"
                                    : "altered together more often than if every gene followed mutation burden";
  if (!point.grid.has_modules()) return "more correlated than the best pair of a replicate";
  return "altered in more samples than chance, the most frequent gene aside";
}

/// Empty unless the exclusivity of module `group` rests on only some of its genes.
std::string format_exclusive_genes(const SummaryPoint& point, std::size_t group) {
  if (point.groups.find("exclusive_genes") == nullptr) return {};
  const Genes& genes = point.groups.get_gene_lists("exclusive_genes")[group];
  if (genes.empty() || genes == point.groups.get_gene_lists("genes")[group]) return {};
  return std::format("    In module {} the evidence comes from {}.\n", group + 1, point.study.genes.join_names(genes));
}

std::string format_verdict(const SummaryPoint& point, Randomization null_model, const TestResult& test_result) {
  const std::vector<std::size_t> significant_groups = find_significant_groups(test_result.p);
  std::string text = std::format("    {} {} (p <= {}).\n", format_subject(point, significant_groups),
                                 get_hypothesis_text(point, null_model), significance_level);
  if (significant_groups.empty()) return text;
  if (null_model == Randomization::fixed_margins)
    text += "    Independent drivers can also pass that test; stratified_permutation is the one to report.\n";
  if (null_model != Randomization::stratified_permutation) return text;
  for (const std::size_t number : significant_groups | std::views::take(max_displayed_group_count))
    text += format_exclusive_genes(point, number - 1);
  if (point.study.cancer_types.empty())
    text += "    A mix of cancer types could explain that. If the cohort has several, give cohort.cancer_types.\n";
  return text;
}

std::string format_grid_significance(const SummaryPoint& point, const TestResult& test_result) {
  const std::size_t point_count = point.grid.points.size();
  const std::string prefix = "    Allowing for the whole grid (p_grid), ";
  if (test_result.significant_points.empty())
    return prefix + std::format("no {} is significant{}.\n", point.get_group_noun(),
                                point_count > 1 ? std::format(" at any of the {} points", point_count) : "");
  const std::string baseline_description =
      format_subject(point,
                     point.is_degenerate() ? std::vector<std::size_t>{} : find_significant_groups(test_result.p_grid)) +
      " significant";
  if (point_count == 1) return prefix + baseline_description + ".\n";
  const std::size_t significant_point_count = test_result.significant_points.size();
  return prefix + std::format("{} here; {} of the {} points {} a significant {}.\n", baseline_description,
                              significant_point_count, point_count, significant_point_count == 1 ? "has" : "have",
                              point.get_group_noun());
}

}  // namespace

std::string format_test_result(const SummaryPoint& point, Randomization null_model, const TestResult& test_result) {
  if (test_result.replicate_count == 0 || (point.groups.get_row_count() == 0 && test_result.significant_points.empty()))
    return {};
  const double min_p = compute_permutation_p(0, test_result.replicate_count);
  std::string text = std::format("  Against {} ({}; the smallest possible p is {:.3g}):", get_name(null_model),
                                 format_count(test_result.replicate_count, "replicate"), min_p);
  if (min_p > significance_level)
    return text + std::format(" too few replicates for any p to reach {}.\n", significance_level);
  text += point.is_degenerate() ? " no verdict at a degenerate cut.\n"
                                : '\n' + format_verdict(point, null_model, test_result);
  if (std::ranges::count(point.observed.get_grids(), point.grid.method, &Grid::method) > 1 ||
      point.grid.points.size() > 1)
    text += format_grid_significance(point, test_result);
  if (point.is_degenerate() || test_result.point_test_descriptions.empty()) return text;
  return text + std::format("    The point as a whole: {}.\n", join(test_result.point_test_descriptions, ", "));
}

}  // namespace driversweep::analysis
