#include "randomize/event_rows.hpp"

#include <algorithm>
#include <iterator>
#include <ranges>
#include <vector>

namespace driversweep::randomize {

EventSamples select_event_samples(const EventSamples& event_samples, std::span<const SampleId> samples) {
  std::size_t sample_count = 0;
  for (const std::span<const SampleId> ids : {samples, std::span{event_samples.entries}})
    if (!ids.empty()) sample_count = std::max(sample_count, to_index(std::ranges::max(ids)) + 1);
  if (std::ranges::equal(samples, std::views::iota(0UZ, sample_count), {}, to_index<SampleId>)) return event_samples;
  const auto events_by_sample = event_samples.get_transpose(sample_count);
  SparseRows<SampleId, EventId> selected;
  for (const SampleId sample : samples) selected.push_row(events_by_sample[sample]);
  return selected.get_transpose(event_samples.get_row_count());
}

SparseRows<EventId, GeneId> get_event_genes(const Study& study) {
  SparseRows<EventId, GeneId> genes_by_event;
  for (const Event& event : study.events) genes_by_event.push_row(event.genes);
  if (study.events.empty())
    for (const GeneId gene : std::views::iota(0UZ, study.cohort.get_gene_count()) | std::views::transform(to_gene_id))
      genes_by_event.push_row({&gene, 1});
  return genes_by_event;
}

EventSamples get_event_samples(const Study& study, const Cohort& cohort, std::span<const SampleId> study_samples) {
  if (study.events.empty()) return {cohort.altered.offsets, cohort.altered.entries};
  return select_event_samples(study.event_samples, study_samples);
}

Alterations unite_events(const SparseRows<GeneId, EventId>& events_by_gene, const EventSamples& event_samples) {
  Alterations altered;
  altered.entries.reserve(event_samples.entries.size());
  altered.offsets.reserve(events_by_gene.offsets.size());
  std::vector<SampleId> united_samples;
  std::vector<SampleId> buffer;
  for (std::size_t gene = 0; gene < events_by_gene.get_row_count(); ++gene) {
    std::span<const SampleId> row;
    for (const EventId event : events_by_gene[to_gene_id(gene)]) {
      if (row.empty()) {
        row = event_samples[event];
        continue;
      }
      buffer.resize(row.size() + event_samples[event].size());
      buffer.erase(std::ranges::set_union(row, event_samples[event], buffer.begin()).out, buffer.end());
      united_samples.swap(buffer);
      row = united_samples;
    }
    altered.push_row(row);
  }
  return altered;
}

}  // namespace driversweep::randomize
