#include "analysis/summary/group_lines.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <functional>
#include <ranges>
#include <utility>
#include <vector>

#include "analysis/summary/aligned_rows.hpp"
#include "core/format.hpp"
#include "core/permutation_p.hpp"
#include "core/plural.hpp"
#include "driversweep/core/schema.hpp"

namespace driversweep::analysis {
namespace {

/// The rows of genes, and of the modules that the summary shows.
Table read_summarized_tests(const TableSource& results, const ObservedResults& observed) {
  std::vector<std::int64_t> points{missing_integer};
  for (const Grid& grid : observed.get_grids())
    if (grid.is_requested) points.push_back(to_integer(grid.get_baseline_point()));
  Table tests;
  results.for_each_block("group_tests", {}, [&](const Table& block) {
    std::vector<std::size_t> rows;
    for (const auto [row, point] : std::views::enumerate(block.get_cells(schema::point)))
      if (std::ranges::contains(points, point)) rows.push_back(static_cast<std::size_t>(row));
    tests.append(block.select_rows(rows));
  });
  return tests;
}

/// Such as "KRAS", or "MEXCOwalk's module 2 (EGFR ERBB2)".
std::string format_tested_genes(const Table& tests, std::size_t row, const Study& study,
                                const ObservedResults& observed) {
  constexpr std::size_t max_listed_count = 4;
  const std::int64_t point = tests.get_cells(schema::point)[row];
  if (point == missing_integer) return tests.get_texts("gene")[row];
  Genes genes = tests.get_gene_lists("genes")[row];
  std::ranges::stable_sort(genes, std::greater{}, [&](GeneId gene) { return study.cohort.altered[gene].size(); });
  return std::format("{}'s module {} ({}{})", observed.get_grid(static_cast<std::size_t>(point))->method->title,
                     tests.get_integers("module")[row],
                     study.genes.join_names(std::span{genes}.first(std::min(genes.size(), max_listed_count))),
                     genes.size() > max_listed_count ? " ..." : "");
}

/// Formats `rows` of `tests`, the smallest p first.
std::string format_significant_tests(const Table& tests, std::vector<std::size_t> rows, std::size_t max_count,
                                     const Study& study, const ObservedResults& observed) {
  if (rows.empty()) return {};
  std::ranges::stable_sort(rows, {}, [&](std::size_t row) { return tests.get_reals("p")[row]; });
  std::vector<std::vector<std::string>> lines{{"altered", "the rest", "odds ratio", "95% interval", "q", ""}};
  for (const std::size_t row : rows | std::views::take(max_count)) {
    const auto format_percentage = [&](std::string_view altered, std::string_view samples) {
      return std::format("{:.0f}%", 100.0 * static_cast<double>(tests.get_integers(altered)[row]) /
                                        static_cast<double>(tests.get_integers(samples)[row]));
    };
    const auto format_ratio = [&](std::string_view column) {
      const double ratio = tests.get_reals(column)[row];
      return ratio < 10 ? std::format("{:.2g}", ratio) : std::format("{:.0f}", ratio);
    };
    lines.push_back(
        {format_percentage("altered", "samples"), format_percentage("rest_altered", "rest_samples"),
         format_ratio("odds_ratio"), format_ratio("odds_ratio_low") + " to " + format_ratio("odds_ratio_high"),
         std::format("{:.2g}", tests.get_reals("q")[row]),
         std::format("{} is {} frequent in {}", format_tested_genes(tests, row, study, observed),
                     tests.get_reals("odds_ratio")[row] > 1 ? "more" : "less", tests.get_texts("group")[row])});
  }
  lines.front().back() = "at the same burden";
  return format_aligned_rows(lines) +
         (rows.size() > max_count ? std::format("  and {} more, in the table group_tests.\n", rows.size() - max_count)
                                  : "");
}

}  // namespace

std::string format_group_tests(const TableSource& results, const Study& study, const ObservedResults& observed) {
  constexpr std::size_t max_gene_row_count = 12;
  constexpr std::size_t max_module_row_count = 6;
  if (study.groups.empty()) return {};
  const auto format_size = [](const SampleGroup& group) {
    return std::format("{} ({})", group.name, group.compared_samples.size());
  };
  std::string text = std::format("\nGroups{}, with their patients: {}.\n",
                                 study.group_column.empty() ? "" : " by " + study.group_column,
                                 join(study.groups | std::views::transform(format_size), ", "));
  const Table tests = read_summarized_tests(results, observed);
  if (tests.get_row_count() == 0) return text + "  No gene is altered in enough patients to be tested.\n";
  if (std::ranges::all_of(tests.get_reals("odds_ratio"), [](double ratio) { return std::isnan(ratio); }))
    return text + "  They cannot be compared: no two groups have patients of one cancer type and a similar burden.\n";

  std::vector<std::size_t> gene_rows;
  std::vector<std::size_t> module_rows;
  std::size_t gene_test_count = 0;
  for (std::size_t row = 0; row < tests.get_row_count(); ++row) {
    const bool is_gene = tests.get_cells(schema::point)[row] == missing_integer;
    gene_test_count += is_gene ? 1 : 0;
    // Of two groups, each has the inverse test of the other.
    const bool is_redundant = study.groups.size() == 2 && tests.get_reals("odds_ratio")[row] < 1;
    if (tests.get_reals("q")[row] <= significance_level && !is_redundant)
      (is_gene ? gene_rows : module_rows).push_back(row);
  }
  text += std::format("  Each against the rest, allowing for burden{}, in {} and {}: {} q <= {}.\n",
                      study.cancer_types.size() > 1 ? " and cancer type" : "",
                      format_count(gene_test_count / study.groups.size(), "gene"),
                      format_count((tests.get_row_count() - gene_test_count) / study.groups.size(), "module"),
                      gene_rows.empty() && module_rows.empty() ? "no difference has" : "these differences have",
                      significance_level);
  return text + format_significant_tests(tests, std::move(gene_rows), max_gene_row_count, study, observed) +
         format_significant_tests(tests, std::move(module_rows), max_module_row_count, study, observed);
}

}  // namespace driversweep::analysis
