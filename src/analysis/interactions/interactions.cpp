#include "analysis/interactions/interactions.hpp"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>
#include <format>
#include <ranges>
#include <span>
#include <string_view>
#include <tuple>
#include <utility>

#include "analysis/interactions/pair_tests.hpp"
#include "analysis/scores/hypothesis_tests.hpp"
#include "core/cohort_names.hpp"
#include "core/permutation_p.hpp"
#include "core/plural.hpp"
#include "driversweep/core/error.hpp"
#include "driversweep/core/schema.hpp"
#include "driversweep/randomize/datasets.hpp"

namespace driversweep::analysis {
namespace {

/// Sorts `tests` into the order of the table, and returns their q-values. Among equal p, such as those that underflow,
/// the larger |z| is first.
std::vector<double> rank_pair_tests(std::vector<PairTest>& tests) {
  boost::sort::pdqsort_branchless(tests.begin(), tests.end(), [](const PairTest& a, const PairTest& b) {
    if (a.result.p != b.result.p) return a.result.p < b.result.p;
    return std::tuple{std::abs(b.result.z), a.first_index, a.second_index} <
           std::tuple{std::abs(a.result.z), b.first_index, b.second_index};
  });
  const auto get_p = [](const PairTest& test) { return test.result.p; };
  std::vector<double> q =
      compute_q_values(tests | std::views::transform(get_p) | std::ranges::to<std::vector>(), tests.size());
  const auto significant_count = std::ranges::upper_bound(q, significance_level) - q.begin();
  std::vector<std::pair<PairTest, double>> significant_tests{
      std::from_range, std::views::zip(tests, q) | std::views::take(significant_count)};
  std::ranges::stable_partition(significant_tests, [](const auto& entry) { return entry.first.result.z < 0; });
  for (const auto [index, entry] : std::views::enumerate(significant_tests)) std::tie(tests[index], q[index]) = entry;
  return q;
}

Table make_interaction_table(const std::string& cohort, const GeneNames& names, std::span<const AlteredGene> genes,
                             std::vector<PairTest> tests) {
  std::vector<double> q = rank_pair_tests(tests);
  std::vector<Column> columns;
  const auto add_column = [&](std::string name, auto get_cell) {
    columns.push_back({std::move(name), tests | std::views::transform(get_cell) | std::ranges::to<std::vector>()});
  };
  add_column(schema::cohort, [&](const PairTest&) { return cohort; });
  add_column("gene_a", [&](const PairTest& test) -> const std::string& { return names[genes[test.first_index].gene]; });
  add_column("gene_b",
             [&](const PairTest& test) -> const std::string& { return names[genes[test.second_index].gene]; });
  add_column("both", [](const PairTest& test) { return to_integer(test.observed); });
  add_column("expected", [](const PairTest& test) { return test.result.expected; });
  add_column("z", [](const PairTest& test) { return test.result.z; });
  add_column("direction",
             [](const PairTest& test) { return std::string{test.result.z < 0 ? "exclusive" : "co-occurring"}; });
  add_column("p", [](const PairTest& test) { return test.result.p; });
  columns.push_back({"q", std::move(q)});
  add_column("altered_a", [&](const PairTest& test) { return to_integer(genes[test.first_index].patients.size()); });
  add_column("altered_b", [&](const PairTest& test) { return to_integer(genes[test.second_index].patients.size()); });
  add_column("linked", [](const PairTest& test) { return to_integer(test.linked_count); });
  return Table{std::move(columns)};
}

std::string format_gene_examples(const GeneNames& names, std::span<const GeneId> genes) {
  constexpr std::size_t max_example_count = 8;
  return names.join_names(genes.first(std::min(genes.size(), max_example_count))) +
         (genes.size() > max_example_count ? " ..." : "");
}

std::string describe_interactions(const Table& table, std::size_t gene_count, std::size_t patient_count) {
  std::size_t exclusive_count = 0;
  std::size_t cooccurring_count = 0;
  for (const auto [q, z] : std::views::zip(table.get_reals("q"), table.get_reals("z")))
    if (q <= significance_level) ++(z < 0 ? exclusive_count : cooccurring_count);
  return std::format("{} of {} genes in {}: {} exclusive and {} co-occurring at q <= {}",
                     format_count(table.get_row_count(), "pair"), gene_count, format_count(patient_count, "patient"),
                     exclusive_count, cooccurring_count, significance_level);
}

std::vector<std::string> describe_selection(const Study& study, const Cohort& cohort, const GeneSelection& selection,
                                            bool uses_whole_list) {
  std::vector<std::string> notes;
  const auto add_note = [&](const Genes& genes, std::string_view text) {
    if (!genes.empty())
      notes.push_back(std::format("{} {} ({})", format_count(genes.size(), "gene"), text,
                                  format_gene_examples(study.genes, genes)));
  };
  if (uses_whole_list && study.heat_genes) {
    Genes unaltered_genes = *study.heat_genes;
    std::erase_if(unaltered_genes, [&](GeneId gene) { return !cohort.altered[gene].empty(); });
    add_note(unaltered_genes, "of cohort.genes left out, as no patient has an alteration there");
  }
  add_note(selection.redundant_genes,
           std::format("left out, as {} more frequent genes have the same copy-number event; list such a gene in "
                       "cohort.genes to test it",
                       max_genes_per_event));
  Genes unlocated_genes;
  for (const AlteredGene& gene : selection.genes)
    if (std::ranges::any_of(gene.alterations, &GeneAlteration::lacks_chromosome)) unlocated_genes.push_back(gene.gene);
  add_note(unlocated_genes,
           "with copy-number calls on no known chromosome, which are tested only against mutations and fusions; give "
           "HGNC's table as cohort.aliases to locate them");
  return notes;
}

}  // namespace

Interactions test_interactions(const Study& study, const InteractionOptions& options) {
  const bool uses_whole_list =
      study.heat_genes && study.heat_genes->size() <= options.top_gene_count.value_or(max_interaction_gene_count);
  const std::size_t gene_count =
      options.top_gene_count.value_or(uses_whole_list ? max_interaction_gene_count : default_interaction_gene_count);
  if (gene_count < 2 || gene_count > max_interaction_gene_count)
    throw InputError{
        std::format("the number of genes to test is {}; give 2 to {}", gene_count, max_interaction_gene_count)};
  Interactions interactions;
  for (const std::optional<std::int32_t>& subcohort : options.cohorts) {
    randomize::DatasetFactory dataset_factory{study, 0};
    const Dataset dataset = dataset_factory.get_dataset({.subcohort = subcohort, .network = no_network});
    const randomize::StratifiedModel& model = dataset_factory.get_stratified_model(dataset);
    const GeneSelection selection = select_frequent_genes(study, dataset, model.matrix, gene_count);
    const std::string cohort = get_cohort_name(subcohort, study);
    std::vector<std::string> notes = describe_selection(study, *dataset.cohort, selection, uses_whole_list);
    if (selection.genes.size() < 2) {
      notes.emplace_back("no pair to test, as fewer than 2 genes are altered");
    } else {
      Table table =
          make_interaction_table(cohort, study.genes, selection.genes, test_gene_pairs(model, selection.genes));
      notes.push_back(describe_interactions(table, selection.genes.size(), model.matrix.get_patients().size()));
      if (interactions.table.get_row_count() == 0)
        interactions.table = std::move(table);
      else
        interactions.table.append(table);
    }
    for (const std::string& note : notes)
      interactions.notes.push_back(options.cohorts.size() > 1 ? std::format("Cohort {}: {}", cohort, note) : note);
  }
  return interactions;
}

}  // namespace driversweep::analysis
