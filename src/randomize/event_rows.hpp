#pragma once

#include <cstddef>
#include <span>

#include "driversweep/core/study.hpp"

namespace driversweep::randomize {

constexpr EventId to_event_id(std::size_t index) { return static_cast<EventId>(index); }

/// The event rows in which sample i is `samples[i]`. A sample may be listed more than once.
[[nodiscard]] EventSamples select_event_samples(const EventSamples& event_samples, std::span<const SampleId> samples);

/// The genes of each of Study::events. A study without events has one mutation event for each gene.
[[nodiscard]] SparseRows<EventId, GeneId> get_event_genes(const Study& study);

/// The rows of get_event_genes() in `cohort`, whose sample i has the id `study_samples[i]` in `study`.
[[nodiscard]] EventSamples get_event_samples(const Study& study, const Cohort& cohort,
                                             std::span<const SampleId> study_samples);

/// For each gene, the union of the samples of its events.
[[nodiscard]] Alterations unite_events(const SparseRows<GeneId, EventId>& events_by_gene,
                                       const EventSamples& event_samples);

}  // namespace driversweep::randomize
