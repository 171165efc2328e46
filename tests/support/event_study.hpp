#pragma once

#include <format>
#include <ranges>
#include <vector>

#include "driversweep/core/study.hpp"
#include "randomize/event_rows.hpp"

namespace driversweep::testing {

struct EventCalls {
  Event event;
  std::vector<std::size_t> samples;  ///< Sorted.
};

/// A study without cancer types or networks, whose genes are named G000, G001 and so on.
inline Study make_event_study(std::size_t gene_count, std::size_t sample_count, const std::vector<EventCalls>& calls) {
  const auto make_names = [](char prefix, std::size_t count) {
    return std::views::iota(0UZ, count) |
           std::views::transform([=](std::size_t index) { return std::format("{}{:03}", prefix, index); }) |
           std::ranges::to<std::vector>();
  };
  Study study;
  study.genes = GeneNames{make_names('G', gene_count)};
  study.samples = SampleNames{make_names('S', sample_count)};
  study.cohort.cancer_type.assign(sample_count, Cohort::no_type);
  for (const auto& [event, samples] : calls) {
    study.events.push_back(event);
    study.event_samples.push_row(samples | std::views::transform(to_sample_id) | std::ranges::to<std::vector>());
  }
  study.cohort.altered =
      randomize::unite_events(randomize::get_event_genes(study).get_transpose(gene_count), study.event_samples);
  return study;
}

/// Appends a copy of every `step`-th sample, from the same patient. A patient's index is that of the first sample.
inline Study repeat_samples(Study study, std::size_t step) {
  const auto indices = std::views::iota(0U, static_cast<std::uint32_t>(study.cohort.get_sample_count()));
  study.patients.assign_range(indices);
  study.patients.append_range(indices | std::views::stride(step));
  const auto samples = study.patients | std::views::transform(to_sample_id) | std::ranges::to<std::vector>();
  study.cohort = select_samples(study.cohort, samples);
  study.event_samples = randomize::select_event_samples(study.event_samples, samples);
  return study;
}

}  // namespace driversweep::testing
