#include "analysis/scores/summary_lines.hpp"

#include <algorithm>
#include <format>
#include <ranges>

#include "core/format.hpp"
#include "core/plural.hpp"

namespace driversweep::analysis {

std::string format_reference_hits(const Table& points, std::size_t point, const Study& study) {
  const std::int64_t gene_count = points.get_integers("genes")[point];
  std::string text;
  for (const Reference& reference : study.references) {
    if (gene_count == 0 || points.find(reference.name + "_hits") == nullptr) continue;
    const std::int64_t hit_count = points.get_integers(reference.name + "_hits")[point];
    text += std::format("  Of the {}, {} {} in {}, against {} of as many genes chosen by frequency.\n",
                        format_count(static_cast<std::size_t>(gene_count), "gene"), hit_count,
                        hit_count == 1 ? "is" : "are", reference.name,
                        points.get_integers(reference.name + "_hits_by_frequency")[point]);
  }
  return text;
}

std::string format_hypermutation_loss(std::span<const Grid> grids, const Study& study) {
  constexpr std::size_t max_listed_count = 5;
  const Cohort& dropped = study.hypermutated.cohort;
  std::vector<std::string_view> titles;
  for (const Grid& grid : grids)
    if (grid.is_requested && !grid.method->inputs.uses_hypermutated_samples &&
        !std::ranges::contains(titles, grid.method->title))
      titles.push_back(grid.method->title);
  if (titles.empty() || dropped.get_sample_count() == 0) return {};

  Genes genes =
      std::views::iota(0UZ, dropped.get_gene_count()) | std::views::transform(to_gene_id) | std::ranges::to<Genes>();
  std::erase_if(genes, [&](GeneId gene) { return dropped.altered[gene].empty(); });
  const auto count_carriers = [&](GeneId gene) {
    return study.cohort.altered[gene].size() + dropped.altered[gene].size();
  };
  std::ranges::stable_sort(genes, std::greater{}, count_carriers);
  std::vector<std::string> losses;
  for (const GeneId gene : genes | std::views::take(max_listed_count))
    losses.push_back(std::format("{} {} of {}", study.genes[gene], dropped.altered[gene].size(), count_carriers(gene)));
  return std::format(
      "{} ran without {} of {}; to keep them, use --max-genes-per-sample inf.\n"
      "  Carriers lost from the most often altered genes: {}.\n",
      join(titles, ", "), format_count(dropped.get_sample_count(), "hypermutated sample"),
      study.cohort.get_sample_count() + dropped.get_sample_count(), join(losses, ", "));
}

}  // namespace driversweep::analysis
