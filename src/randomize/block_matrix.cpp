#include "randomize/block_matrix.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

#include "driversweep/core/sorted.hpp"
#include "randomize/event_rows.hpp"
#include "randomize/linkage.hpp"

namespace driversweep::randomize {

LesionTargets make_lesion_targets(std::vector<SampleId> patients) {
  LesionTargets targets{std::vector<std::uint32_t>(patients.size() + 1), std::move(patients)};
  std::ranges::iota(targets.offsets, 0U);
  return targets;
}

BlockMatrix::BlockMatrix(const Study& study, const Dataset& dataset)
    : patients_{study, dataset.observed_samples},
      event_samples_{get_event_samples(study, *dataset.observed_cohort, dataset.observed_samples)},
      events_by_gene_{get_event_genes(study).get_transpose(study.cohort.get_gene_count())},
      lesion_by_call_(event_samples_.entries.size()) {
  assign_blocks(study);
  for (std::size_t patient = 0; patient < patients_.size(); ++patient)
    carriers_.cancer_type.push_back(
        dataset.observed_cohort->cancer_type[to_index(patients_.samples[to_sample_id(patient)].front())]);
  std::vector<std::uint32_t> lesion_by_patient(patients_.size());
  for (std::size_t block = 0; block < events_by_block_.get_row_count(); ++block)
    add_block_row(events_by_block_[to_gene_id(block)], lesion_by_patient);
}

void BlockMatrix::assign_blocks(const Study& study) {
  const std::vector<EventId> first_events = find_linked_events(study);
  std::vector<std::optional<BlockId>> block_by_first_event(event_samples_.get_row_count());
  const auto get_or_create_block = [&](EventId event) {
    std::optional<BlockId>& block =
        block_by_first_event[to_index(first_events.empty() ? event : first_events[to_index(event)])];
    if (!block) {
      block = to_gene_id(is_copy_number_.size());
      is_copy_number_.push_back(
          !study.events.empty() && driversweep::is_copy_number(study.events[to_index(event)].kind) ? 1 : 0);
    }
    return *block;
  };
  for (const EventId event : events_by_gene_.entries) get_or_create_block(event);
  SparseRows<EventId, BlockId> block_rows;
  for (std::size_t event = 0; event < event_samples_.get_row_count(); ++event) {
    const BlockId block = get_or_create_block(to_event_id(event));
    block_rows.push_row({&block, 1});
  }
  events_by_block_ = block_rows.get_transpose(is_copy_number_.size());
  block_by_event_ = std::move(block_rows.entries);
}

void BlockMatrix::add_block_row(std::span<const EventId> events, std::vector<std::uint32_t>& lesion_by_patient) {
  // `lesion_by_patient` holds the lesion id plus 1, so values above `first_lesion` belong to this block.
  const auto first_lesion = static_cast<std::uint32_t>(lesion_sizes_.size());
  std::vector<SampleId> row;
  for (const EventId event : events)
    for (const SampleId sample : event_samples_[event]) {
      const SampleId patient = patients_.get_patient(sample);
      if (std::exchange(lesion_by_patient[to_index(patient)], first_lesion + 1) <= first_lesion) row.push_back(patient);
    }
  sort_unique(row);
  carriers_.altered.push_row(row);
  for (const SampleId patient : row) {
    lesion_sizes_.push_back(0);
    lesion_by_patient[to_index(patient)] = static_cast<std::uint32_t>(lesion_sizes_.size());
  }
  std::vector<std::optional<EventId>> last_events(row.size());
  for (const EventId event : events)
    for (std::size_t call = event_samples_.offsets[to_index(event)]; const SampleId sample : event_samples_[event]) {
      const std::uint32_t lesion = lesion_by_patient[to_index(patients_.get_patient(sample))] - 1;
      lesion_by_call_[call++] = LesionId{lesion};
      if (std::exchange(last_events[lesion - first_lesion], event) != event) ++lesion_sizes_[lesion];
    }
}

bool BlockMatrix::has_distinct_lesions(BlockId block) const {
  return events_by_block_[block].size() > 1 || patients_.size() < patients_.patient_by_sample.size();
}

EventSamples BlockMatrix::move_lesions(const LesionTargets& targets) const {
  const std::size_t sample_count = patients_.patient_by_sample.size();
  const std::size_t event_count = event_samples_.get_row_count();
  EventSamples moved;
  moved.entries.reserve(event_samples_.entries.size());
  std::vector<std::size_t> last_event_by_sample(sample_count, event_count);
  const auto copy_call = [&](std::size_t event, SampleId sample, SampleId target_patient) {
    const std::span<const SampleId> source_samples = patients_.samples[patients_.get_patient(sample)];
    const std::span<const SampleId> target_samples = patients_.samples[target_patient];
    const auto source_index =
        static_cast<std::size_t>(std::ranges::find(source_samples, sample) - source_samples.begin());
    for (std::size_t index = source_index % target_samples.size(); index < target_samples.size();
         index += source_samples.size())
      if (std::exchange(last_event_by_sample[to_index(target_samples[index])], event) != event)
        moved.entries.push_back(target_samples[index]);
  };
  const bool has_repeated_patients = patients_.size() < sample_count;
  for (std::size_t event = 0; event < event_count; ++event) {
    for (std::size_t call = event_samples_.offsets[event]; call < event_samples_.offsets[event + 1]; ++call)
      for (const SampleId patient : targets[lesion_by_call_[call]]) {
        if (has_repeated_patients)
          copy_call(event, event_samples_.entries[call], patient);
        else
          moved.entries.push_back(patient);
      }
    moved.offsets.push_back(static_cast<std::uint32_t>(moved.entries.size()));
  }
  return moved.get_transpose(sample_count).get_transpose(event_count);  // Sorts the rows in linear time.
}

}  // namespace driversweep::randomize
