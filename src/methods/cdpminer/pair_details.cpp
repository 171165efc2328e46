#include "methods/cdpminer/pair_details.hpp"

#include <algorithm>
#include <format>
#include <optional>
#include <ranges>
#include <vector>

#include "core/cohort_names.hpp"
#include "core/format.hpp"
#include "core/permutation_p.hpp"
#include "driversweep/core/dataset.hpp"
#include "driversweep/core/schema.hpp"

namespace driversweep::methods::cdpminer {
namespace {

constexpr std::size_t max_displayed_pair_count = 12;
constexpr std::size_t max_displayed_gene_count = 4;
/// A side is described as one gene if that gene is altered in this fraction of the side's samples.
constexpr double min_dominant_fraction = 0.9;

Cohort select_cohort(const Study& study, std::string_view name) {
  return select_samples(study.cohort, list_cohort_samples(find_subcohort(name, study), study));
}

/// The row of `tests` for the pair of `rank`, under the calibrated null model.
std::optional<std::size_t> find_test_row(const Table& tests, std::size_t rank) {
  for (std::size_t row = 0; row < tests.get_row_count(); ++row)
    if (tests.get_integers("rank")[row] == to_integer(rank) &&
        tests.get_texts("null_model")[row] == get_name(Randomization::stratified_permutation))
      return row;
  return std::nullopt;
}

std::string format_test_result(const Table& tests, std::size_t rank, double correlation) {
  const std::optional<std::size_t> row = find_test_row(tests, rank);
  if (!row) return correlation > 0 ? "untested" : "untested, and altered together no more often than chance";
  if (tests.get_reals("p_min")[*row] > significance_level) return "too few replicates to test";
  const double p = tests.get_reals("p")[*row];
  return std::format(
      "{} (p = {:.3g})",
      p <= significance_level && correlation > 0 ? "cooperating" : "not altered together more often than chance", p);
}

/// Such as "in 34% of samples: TP53 31%, ATM* 2% and 5 more". An asterisk marks a gene of `partner_genes`.
std::string format_side(Genes genes, const Genes& partner_genes, const Cohort& cohort, const GeneNames& names) {
  std::ranges::stable_sort(genes, std::greater{}, [&](GeneId gene) { return cohort.altered[gene].size(); });
  std::vector<bool> is_covered(cohort.get_sample_count());
  for (const GeneId gene : genes)
    for (const SampleId sample : cohort.altered[gene]) is_covered[to_index(sample)] = true;
  const double coverage =
      static_cast<double>(std::ranges::count(is_covered, true)) / static_cast<double>(is_covered.size());

  std::vector<std::string> descriptions;
  for (const GeneId gene : genes | std::views::take(max_displayed_gene_count))
    descriptions.push_back(std::format("{}{} {:.1f}%", names[gene],
                                       std::ranges::binary_search(partner_genes, gene) ? "*" : "",
                                       100 * cohort.get_frequency(gene)));
  std::string text = std::format("{:.1f}% of samples: {}", 100 * coverage, join(descriptions, ", "));
  if (genes.size() > descriptions.size()) text += std::format(" and {} more", genes.size() - descriptions.size());
  if (cohort.get_frequency(genes.front()) >= min_dominant_fraction * coverage)
    text += std::format(" ({}{} alone)", genes.size() == 1 ? "" : "almost ", names[genes.front()]);
  return text;
}

}  // namespace

std::string format_pair_details(const Tables& tables, const Study& study) {
  const Table& pairs = tables.at("pairs");
  if (pairs.get_row_count() == 0) return {};
  const Cohort cohort = select_cohort(study, pairs.get_cells(schema::cohort).front());
  std::string text = "  Each pair's terms and most frequently altered genes (* marks a gene of both pathways):\n";
  for (std::size_t row = 0; row < std::min(pairs.get_row_count(), max_displayed_pair_count); ++row) {
    const auto get_cell = [&](std::string_view name) { return pairs.get_reals(name)[row]; };
    text += std::format("  {:>4}  weight {:.2f} = link {:.2f} + coverage {:.2f} + driver {:.2f}; {}\n", row + 1,
                        get_cell("weight"), get_cell("link_term"), get_cell("coverage_term"), get_cell("driver_term"),
                        format_test_result(tables.at("significance"), row + 1, get_cell("correlation")));
    const Genes& genes_a = pairs.get_gene_lists("genes_a")[row];
    const Genes& genes_b = pairs.get_gene_lists("genes_b")[row];
    text += std::format("        {}, {}\n        {}, {}\n", pairs.get_texts("pathway_a")[row],
                        format_side(genes_a, genes_b, cohort, study.genes), pairs.get_texts("pathway_b")[row],
                        format_side(genes_b, genes_a, cohort, study.genes));
  }
  return text;
}

}  // namespace driversweep::methods::cdpminer
