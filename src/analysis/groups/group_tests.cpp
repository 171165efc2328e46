#include "analysis/groups/group_tests.hpp"

#include <algorithm>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

#include "analysis/groups/group_comparison.hpp"
#include "analysis/scores/hypothesis_tests.hpp"
#include "core/cohort_names.hpp"
#include "driversweep/core/schema.hpp"

namespace driversweep::analysis {
namespace {

/// A gene is tested if it is altered in at least this number and this fraction of the patients. Rarer genes can hardly
/// reach significance, and would cost the others power.
constexpr std::size_t min_tested_patient_count = 5;
constexpr double min_tested_patient_fraction = 0.01;

/// The columns from `group` to `rest_altered`, for each of `gene_sets` and then each group. They are one family for q,
/// which gets 1 / `family_count` of the false discovery rate.
Table test_gene_set_family(const Study& study, GroupComparison& comparison, std::span<const Genes> gene_sets,
                           std::size_t family_count) {
  std::vector<GroupTest> tests;
  for (const Genes& genes : gene_sets) tests.append_range(comparison.test_genes(genes));
  std::vector<Column> columns;
  const auto add_column = [&](const char* name, const auto& get_cell) {
    const auto get_row_cell = [&](std::size_t row) {
      return get_cell(tests[row], study.groups[row % study.groups.size()]);
    };
    columns.push_back({name, std::views::iota(0UZ, tests.size()) | std::views::transform(get_row_cell) |
                                 std::ranges::to<std::vector>()});
  };
  add_column("group", [](const GroupTest&, const SampleGroup& group) { return group.name; });
  add_column("samples",
             [](const GroupTest&, const SampleGroup& group) { return to_integer(group.compared_samples.size()); });
  add_column("altered", [](const GroupTest& row, const SampleGroup&) { return to_integer(row.altered_count); });
  add_column("odds_ratio", [](const GroupTest& row, const SampleGroup&) { return row.test.odds_ratio; });
  add_column("odds_ratio_low", [](const GroupTest& row, const SampleGroup&) { return row.test.lower_limit; });
  add_column("odds_ratio_high", [](const GroupTest& row, const SampleGroup&) { return row.test.upper_limit; });
  add_column("p", [](const GroupTest& row, const SampleGroup&) { return row.test.get_p(); });
  columns.push_back(
      {"q", compute_q_values(std::get<std::vector<double>>(columns.back().values), family_count * tests.size())});
  add_column("rest_samples", [&](const GroupTest&, const SampleGroup& group) {
    return to_integer(comparison.get_patient_count() - group.compared_samples.size());
  });
  add_column("rest_altered",
             [](const GroupTest& row, const SampleGroup&) { return to_integer(row.rest_altered_count); });
  return Table{std::move(columns)};
}

std::vector<Genes> select_tested_genes(const Study& study, GroupComparison& comparison) {
  const double min_count = std::max<double>(
      min_tested_patient_count, min_tested_patient_fraction * static_cast<double>(comparison.get_patient_count()));
  std::vector<Genes> gene_sets;
  for (const GeneId gene : std::views::iota(0UZ, study.genes.size()) | std::views::transform(to_gene_id))
    if ((!study.heat_genes || std::ranges::binary_search(*study.heat_genes, gene)) &&
        static_cast<double>(comparison.count_altered_patients(gene)) >= min_count)
      gene_sets.push_back({gene});
  return gene_sets;
}

/// As test_genes_and_modules(), with the numbers of `modules` in the parallel `module_numbers`.
Table make_group_test_rows(const Study& study, std::span<const Genes> modules,
                           std::span<const std::int64_t> module_numbers) {
  GroupComparison comparison{study};
  const std::vector<Genes> tested_genes = select_tested_genes(study, comparison);
  std::vector<Genes> distinct_modules{std::from_range, modules};
  sort_unique(distinct_modules);

  const std::size_t group_count = study.groups.size();
  std::vector<std::string> gene_names;
  std::vector<Genes> gene_lists;
  for (const Genes& genes : tested_genes) {
    gene_names.insert(gene_names.end(), group_count, study.genes[genes.front()]);
    gene_lists.insert(gene_lists.end(), group_count, genes);
  }
  std::vector<std::int64_t> numbers(gene_names.size(), missing_integer);
  std::vector<std::size_t> module_rows;
  for (const auto [genes, number] : std::views::zip(modules, module_numbers)) {
    const auto index =
        static_cast<std::size_t>(std::ranges::lower_bound(distinct_modules, genes) - distinct_modules.begin());
    module_rows.append_range(std::views::iota(index * group_count, (index + 1) * group_count));
    numbers.insert(numbers.end(), group_count, number);
    gene_lists.insert(gene_lists.end(), group_count, genes);
  }
  gene_names.resize(numbers.size());

  const std::size_t family_count = tested_genes.empty() || modules.empty() ? 1 : 2;
  Table tests = test_gene_set_family(study, comparison, tested_genes, family_count);
  tests.append(test_gene_set_family(study, comparison, distinct_modules, family_count).select_rows(module_rows));
  std::vector<Column> columns{{"gene", std::move(gene_names)}, {"module", std::move(numbers)}};
  columns.append_range(std::move(tests).take_columns() | std::views::as_rvalue);
  columns.push_back({"genes", std::move(gene_lists)});
  return Table{std::move(columns)};
}

}  // namespace

Table test_genes_and_modules(const Study& study, std::span<const Genes> modules) {
  if (study.groups.empty()) return {};
  return make_group_test_rows(
      study, modules, std::views::iota(std::int64_t{1}, std::ssize(modules) + 1) | std::ranges::to<std::vector>());
}

Table build_group_tests_table(const Study& study, const ObservedResults& observed, const ObservedGroups& groups) {
  if (study.groups.empty()) return {};
  std::vector<Genes> modules;
  std::vector<std::int64_t> module_numbers;
  std::vector<std::size_t> row_points;
  for (std::size_t point = 0; point < observed.get_points().get_row_count(); ++point) {
    if (const Grid& grid = *observed.get_grid(point); !grid.has_modules() || grid.cohort != full_cohort_name) continue;
    modules.append_range(groups.get_groups(point));
    module_numbers.append_range(std::views::iota(std::int64_t{1}, std::ssize(groups.get_groups(point)) + 1));
    row_points.resize(modules.size() * study.groups.size(), point);
  }
  Table tests = make_group_test_rows(study, modules, module_numbers);

  // The rows of genes belong to no point.
  const std::size_t gene_row_count = tests.get_row_count() - row_points.size();
  Table coordinates = observed.prepend_coordinates({}, {});
  coordinates.append(
      Table{{{schema::cohort, std::vector(gene_row_count, std::string{full_cohort_name})},
             {schema::randomization, std::vector(gene_row_count, std::string{get_name(Randomization::none)})},
             {schema::replicate, std::vector<std::int64_t>(gene_row_count)}}});
  coordinates.append(observed.prepend_coordinates(row_points, {}));
  std::vector<Column> columns = std::move(coordinates).take_columns();
  columns.append_range(std::move(tests).take_columns() | std::views::as_rvalue);
  return Table{std::move(columns)};
}

}  // namespace driversweep::analysis
