#include "io/study/panels.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <ranges>

namespace driversweep::io {
namespace {

/// The genes of each panel used by the cohort. For a panel without a file, these are the genes altered in its samples,
/// a subset of the true panel. `is_mixed` is true if samples use different panels.
struct UsedPanels {
  std::map<std::string, Genes> genes;
  std::map<std::string, Genes> fusion_genes;  ///< The fusion partners called in each panel's samples.
  bool is_mixed = false;
};

UsedPanels collect_used_panels(LoadContext& context, const Panels& panels, Calls& calls,
                               std::span<const std::uint32_t> samples) {
  UsedPanels used_panels;
  for (const auto& assay : panels.assays) {
    std::size_t panel_sample_count = 0;
    for (const std::uint32_t sample : samples) {
      const auto name = assay.find(sample);
      if (name == assay.end() || is_missing(name->second) ||
          is_in_token_list(to_upper_case(name->second), "WXS WES WGS WXS/WGS"))
        continue;
      ++panel_sample_count;
      Genes& genes = used_panels.genes[name->second];
      Genes& fusion_genes = used_panels.fusion_genes[name->second];
      for (const std::uint32_t event_index : calls[sample].group_events)
        if (const Event& event = calls.group_events[event_index]; event.kind == EventKind::fusion)
          fusion_genes.append_range(event.genes);
      const auto definition = panels.genes.find(name->second);
      if (definition == panels.genes.end()) {
        for (const auto& called_genes : calls[sample].genes) genes.append_range(called_genes);
      } else if (genes.empty()) {
        genes = definition->second;
      }
    }
    used_panels.is_mixed = used_panels.is_mixed || used_panels.genes.size() > 1 ||
                           (panel_sample_count > 0 && panel_sample_count < samples.size());
  }
  for (auto& [name, genes] : used_panels.genes) {
    sort_unique(genes);
    if (used_panels.is_mixed && !panels.genes.contains(name))
      context.audit
          .get_warning_counter(
              cohort_label,
              "{panel has|panels have} no data_gene_panel file, so only the genes altered there count as sequenced")
          .add(name);
  }
  return used_panels;
}

/// A panel detects a fusion through one partner. So a gene that is off some panel is still assayed for fusions if each
/// panel either covers it or has called it.
Genes find_common_fusion_genes(const UsedPanels& used_panels) {
  Genes genes = used_panels.fusion_genes | std::views::values | std::views::join | std::ranges::to<Genes>();
  sort_unique(genes);
  for (auto [name, called_genes] : used_panels.fusion_genes) {
    called_genes.append_range(used_panels.genes.at(name));
    sort_unique(called_genes);
    std::erase_if(genes, [&](GeneId gene) { return !std::ranges::binary_search(called_genes, gene); });
  }
  return genes;
}

/// Reports the genes with the most dropped calls, since a panel and a MAF may use different symbols for one gene.
void drop_uncovered_calls(LoadContext& context, const Genes& covered_genes, const Genes& fusion_genes, Calls& calls,
                          std::span<const std::uint32_t> samples, std::span<const std::uint32_t> hypermutated_samples) {
  std::map<std::string_view, std::int64_t> dropped_counts;
  const auto is_uncovered = [&](GeneId gene) { return !std::ranges::binary_search(covered_genes, gene); };
  std::size_t dropped_count = 0;
  const auto is_uncovered_in = [&](const Event& event) {
    return [&](GeneId gene) {
      return event.kind == EventKind::fusion ? !std::ranges::binary_search(fusion_genes, gene) : is_uncovered(gene);
    };
  };
  const auto count_uncovered = [&](const std::vector<GeneId>& genes, const auto& is_dropped) {
    for (const GeneId gene : genes | std::views::filter(is_dropped)) {
      ++dropped_counts[context.genes.get_names()[to_index(gene)]];
      ++dropped_count;
    }
  };
  for (const std::uint32_t sample : samples) {
    for (const auto& genes : calls[sample].genes) count_uncovered(genes, is_uncovered);
    for (const std::uint32_t event_index : calls[sample].group_events)
      count_uncovered(calls.group_events[event_index].genes, is_uncovered_in(calls.group_events[event_index]));
  }
  for (const std::uint32_t sample : std::array{samples, hypermutated_samples} | std::views::join) {
    for (auto& genes : calls[sample].genes) std::erase_if(genes, is_uncovered);
    std::erase_if(calls[sample].records, [&](const Mutation& record) { return is_uncovered(record.gene); });
  }
  for (Event& event : calls.group_events) std::erase_if(event.genes, is_uncovered_in(event));
  if (dropped_count == 0) return;
  std::vector<std::pair<std::string_view, std::int64_t>> top_genes{dropped_counts.begin(), dropped_counts.end()};
  std::ranges::stable_sort(top_genes, std::greater{}, [](const auto& entry) { return entry.second; });
  top_genes.resize(std::min<std::size_t>(top_genes.size(), 5));
  std::string examples;
  for (const auto& [gene, count] : top_genes)
    examples += std::format("{}{} {}", examples.empty() ? "" : ", ", gene, count);
  context.audit.add_entry(
      {cohort_label,
       "{alteration|alterations} dropped: the gene is not on every panel; if it was renamed, give cohort.aliases",
       static_cast<std::int64_t>(dropped_count), examples, false});
}

}  // namespace

std::optional<Genes> restrict_to_panels(LoadContext& context, const Panels& panels, Calls& calls,
                                        std::span<const std::uint32_t> samples,
                                        std::span<const std::uint32_t> hypermutated_samples) {
  const UsedPanels used_panels = collect_used_panels(context, panels, calls, samples);
  if (used_panels.genes.empty()) return std::nullopt;
  Genes common_genes = used_panels.genes.begin()->second;
  for (const auto& panel : used_panels.genes)
    std::erase_if(common_genes, [&](GeneId gene) { return !std::ranges::binary_search(panel.second, gene); });
  if (!used_panels.is_mixed) return common_genes;
  if (common_genes.empty())
    throw InputError{
        "no gene is on every sequencing panel of the cohort; limit it to fewer panels with cohort.samples"};

  std::string names;
  for (const auto& panel : used_panels.genes) names += (names.empty() ? "" : ", ") + sanitize_text(panel.first);
  context.audit.add_entry({cohort_label, "{gene is|genes are} on every sequencing panel; other genes are left out",
                           std::ssize(common_genes), names, true});
  Genes assayed_genes = find_common_fusion_genes(used_panels);
  assayed_genes.append_range(common_genes);
  sort_unique(assayed_genes);
  Counter& fusion_counter = context.audit.get_counter(
      cohort_label, "{gene is|genes are} kept for fusions only: every panel covers or calls it");
  for (const GeneId gene : assayed_genes)
    if (!std::ranges::binary_search(common_genes, gene)) fusion_counter.add(context.genes.get_names()[to_index(gene)]);
  drop_uncovered_calls(context, common_genes, assayed_genes, calls, samples, hypermutated_samples);
  return assayed_genes;
}

}  // namespace driversweep::io
