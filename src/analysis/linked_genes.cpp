#include "analysis/linked_genes.hpp"

#include <algorithm>
#include <format>
#include <map>
#include <optional>
#include <ranges>
#include <utility>
#include <vector>

#include "core/format.hpp"
#include "driversweep/core/sorted.hpp"
#include "randomize/event_rows.hpp"
#include "randomize/linkage.hpp"

namespace driversweep::analysis {
namespace {

/// Two events of one block and kind are one amplification or deletion if their samples have this Jaccard index.
constexpr double min_event_jaccard = 0.7;
constexpr double min_explained_fraction = 0.5;

/// Such as "17q12 amplification" or "deletion on chromosome 9".
std::string describe_event(const Event& event) {
  const std::string_view kind = event.kind == EventKind::amplification ? "amplification"
                                : event.kind == EventKind::deletion    ? "deletion"
                                                                       : "copy-number change";
  if (!event.name.empty()) return std::format("{} {}", event.name, kind);
  if (event.chromosome == 0) return std::string{kind};
  if (event.chromosome > 22) return std::format("{} on chromosome {}", kind, event.chromosome == 23 ? 'X' : 'Y');
  return std::format("{} on chromosome {}", kind, event.chromosome);
}

class NeighbourFinder {
 public:
  explicit NeighbourFinder(const Study& study) : study_{study} {
    for (const auto [event, block] : std::views::enumerate(blocks_))
      if (is_copy_number(study.events[static_cast<std::size_t>(event)].kind))
        events_by_block_[block].push_back(static_cast<EventId>(event));
  }

  /// Returns the row of `gene`, if it has one.
  std::optional<Row> find_row(GeneId gene) {
    for (const EventId id : events_by_gene_[gene]) {
      const Event& event = study_.events[to_index(id)];
      if (!is_copy_number(event.kind)) continue;
      // Study::cohort lacks the hypermutated samples, which are last in an event's row.
      const auto samples = study_.event_samples[id];
      const auto call_count = std::ranges::lower_bound(samples, to_sample_id(study_.samples.size())) - samples.begin();
      const double fraction = static_cast<double>(call_count) / static_cast<double>(count_samples(gene));
      if (call_count == 0 || fraction < min_explained_fraction) continue;
      const Genes genes = find_event_genes(id);
      const GeneId neighbour = *std::ranges::max_element(genes, {}, [&](GeneId other) { return count_samples(other); });
      if (neighbour == gene) continue;
      return Row{{"gene", study_.genes[gene]},
                 {"event", describe_event(event)},
                 {"neighbour", study_.genes[neighbour]},
                 {"event_genes", to_integer(genes.size())},
                 {"fraction", fraction}};
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] std::size_t count_samples(GeneId gene) const { return study_.cohort.altered[gene].size(); }

  /// The genes of `event`, and of the events with nearly the same samples.
  Genes find_event_genes(EventId event) {
    const auto samples = study_.event_samples[event];
    for (const SampleId sample : samples) is_carrier_[to_index(sample)] = 1;
    Genes genes;
    for (const EventId other : events_by_block_.at(blocks_[to_index(event)])) {
      const auto other_samples = study_.event_samples[other];
      const auto is_similar = [&](std::size_t shared_count) {
        return static_cast<double>(shared_count) >=
               min_event_jaccard * static_cast<double>(samples.size() + other_samples.size() - shared_count);
      };
      if (study_.events[to_index(other)].kind != study_.events[to_index(event)].kind ||
          !is_similar(std::min(samples.size(), other_samples.size())))
        continue;
      std::size_t shared_count = 0;
      for (const SampleId sample : other_samples) shared_count += is_carrier_[to_index(sample)];
      if (is_similar(shared_count)) genes.append_range(study_.events[to_index(other)].genes);
    }
    for (const SampleId sample : samples) is_carrier_[to_index(sample)] = 0;
    sort_unique(genes);
    return genes;
  }

  const Study& study_;
  std::vector<EventId> blocks_ = randomize::find_linked_events(study_);
  SparseRows<GeneId, EventId> events_by_gene_ = randomize::get_event_genes(study_).get_transpose(study_.genes.size());
  std::map<EventId, std::vector<EventId>> events_by_block_;
  std::vector<std::uint8_t> is_carrier_ =
      std::vector<std::uint8_t>(study_.samples.size() + study_.hypermutated.names.size());
};

}  // namespace

Table build_linked_genes_table(const Study& study, std::span<const GeneId> genes) {
  Table table;
  if (std::ranges::none_of(study.events, is_copy_number, &Event::kind)) return table;
  NeighbourFinder finder{study};
  for (const GeneId gene : genes)
    if (std::optional<Row> row = finder.find_row(gene)) table.add_row(std::move(*row));
  return table;
}

std::string format_linked_genes(const Table& linked_genes, std::span<const GeneId> genes, const GeneNames& names) {
  constexpr std::size_t max_line_count = 6;
  // (event, neighbour) and its genes, in the order of `genes`.
  std::vector<std::pair<std::pair<std::string, std::string>, std::vector<std::string>>> events;
  for (const GeneId gene : linked_genes.get_row_count() == 0 ? genes.first(0) : genes) {
    const auto row_genes = linked_genes.get_texts("gene");
    const auto row = static_cast<std::size_t>(std::ranges::find(row_genes, names[gene]) - row_genes.begin());
    if (row == row_genes.size()) continue;
    const std::pair key{linked_genes.get_texts("event")[row], linked_genes.get_texts("neighbour")[row]};
    auto event = std::ranges::find(events, key, [](const auto& entry) { return entry.first; });
    if (event == events.end()) event = events.insert(event, {key, {}});
    if (!std::ranges::contains(event->second, names[gene])) event->second.push_back(names[gene]);
  }
  std::string text = events.empty() ? "" : "  Altered mostly by an event that they share with a neighbour:\n";
  for (const auto& [key, event_genes] : events | std::views::take(max_line_count))
    text += std::format("    {}: {}, with {}\n", join(event_genes, ", "), key.first, key.second);
  if (events.size() > max_line_count)
    text += std::format("    and {} more in the table linked_genes.\n", events.size() - max_line_count);
  return text;
}

}  // namespace driversweep::analysis
