#include "analysis/groups/group_comparison.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <ranges>
#include <utility>

#include "core/gene_events.hpp"
#include "randomize/burden_intervals.hpp"

namespace driversweep::analysis {

namespace {

/// The most frequent events other than copy number: five, or a fifth of them if that is fewer.
std::vector<EventId> find_leading_events(const Study& study) {
  constexpr std::size_t max_count = 5;
  std::vector<EventId> events;
  for (const auto& [index, event] : std::views::enumerate(study.events))
    if (!is_copy_number(event.kind)) events.push_back(static_cast<EventId>(index));
  std::ranges::stable_sort(events, std::greater{}, [&](EventId event) { return study.event_samples[event].size(); });
  events.resize(std::min(max_count, events.size() / max_count));
  return events;
}

}  // namespace

GroupComparison::GroupComparison(const Study& study)
    : study_{&study},
      patients_(study.samples.size() + study.hypermutated.names.size()),
      events_by_gene_{list_events_by_gene(study)},
      leading_events_{find_leading_events(study)} {
  for (const auto& [index, event] : std::views::enumerate(study.events))
    for (const SampleId sample : study.event_samples[static_cast<EventId>(index)])
      ++patients_[to_index(sample)].burden[is_copy_number(event.kind) ? 1 : 0];
  for (const EventId event : leading_events_)
    for (const SampleId sample : study.event_samples[event]) ++patients_[to_index(sample)].leading_count;
  for (const SampleGroup& group : study.groups) patient_count_ += group.compared_samples.size();
  interval_width_ = randomize::compute_burden_interval_width(patient_count_);

  std::vector<std::int32_t> cancer_types = study.cohort.cancer_type;
  cancer_types.append_range(study.hypermutated.cohort.cancer_type);
  for (const auto& [group_index, group] : std::views::enumerate(study.groups)) {
    for (const SampleId sample : group.compared_samples) {
      Patient& patient = patients_[to_index(sample)];
      patient.group = static_cast<std::int32_t>(group_index);
      patient.cancer_type = cancer_types[to_index(sample)];
      patient.strata = {
          find_or_add_stratum(patient.cancer_type, patient.burden),
          find_or_add_stratum(patient.cancer_type, {patient.burden[0] - patient.leading_count, patient.burden[1]})};
      for (std::size_t basis = 0; basis < basis_count; ++basis)
        ++group_sizes_[patient.strata[basis]][basis][group_index];
    }
  }
}

std::uint32_t GroupComparison::find_or_add_stratum(std::int32_t cancer_type, const Burden& burden) {
  const auto get_interval = [&](std::uint32_t count) { return static_cast<int>(std::log1p(count) / interval_width_); };
  const auto [entry, is_new] = strata_.try_emplace({cancer_type, get_interval(burden[0]), get_interval(burden[1])},
                                                   static_cast<std::uint32_t>(strata_.size()));
  if (is_new) group_sizes_.emplace_back().fill(std::vector<std::uint32_t>(study_->groups.size()));
  return entry->second;
}

void GroupComparison::select_altered_samples(std::span<const GeneId> genes) {
  for (const SampleId sample : altered_samples_) {
    patients_[to_index(sample)].tested_burden = {};
    patients_[to_index(sample)].tested_leading_count = 0;
  }
  altered_samples_.clear();
  std::vector<EventId> events;
  for (const GeneId gene : genes) events.append_range(events_by_gene_[to_index(gene)]);
  sort_unique(events);
  for (const EventId event : events) {
    const std::size_t kind_index = is_copy_number(study_->events[to_index(event)].kind) ? 1 : 0;
    const bool is_leading = std::ranges::contains(leading_events_, event);
    for (const SampleId sample : study_->event_samples[event]) {
      Patient& patient = patients_[to_index(sample)];
      if (patient.group < 0) continue;
      if (patient.tested_burden == Burden{}) altered_samples_.push_back(sample);
      ++patient.tested_burden[kind_index];
      patient.tested_leading_count += is_leading ? 1 : 0;
    }
  }
}

std::size_t GroupComparison::count_altered_patients(GeneId gene) {
  select_altered_samples({&gene, 1});
  return altered_samples_.size();
}

std::vector<OddsRatioTest> GroupComparison::test_groups(BurdenBasis basis,
                                                        std::span<const std::uint32_t> altered_strata) const {
  // Ordered by stratum: the altered patients that each one gains (+1), and those that it has in `group_sizes_` (-1).
  struct Change {
    std::uint32_t stratum;
    std::int32_t group;
    int count;
  };
  std::vector<Change> changes;
  for (const auto [sample, stratum] : std::views::zip(altered_samples_, altered_strata)) {
    const Patient& patient = patients_[to_index(sample)];
    changes.push_back({stratum, patient.group, 1});
    changes.push_back({patient.strata[to_index(basis)], patient.group, -1});
  }
  std::ranges::sort(changes, {}, &Change::stratum);

  // Of two groups, the second has the inverse test of the first.
  const std::size_t group_count = study_->groups.size();
  std::vector<std::vector<StratumCounts>> tables(group_count == 2 ? 1 : group_count);
  std::vector<std::uint32_t> sizes;
  std::vector<std::uint32_t> altered_counts;
  for (const auto stratum_changes :
       changes | std::views::chunk_by([](const Change& a, const Change& b) { return a.stratum == b.stratum; })) {
    sizes = group_sizes_[stratum_changes.front().stratum][to_index(basis)];
    altered_counts.assign(group_count, 0);
    for (const Change& change : stratum_changes) {
      sizes[change.group] += change.count;
      altered_counts[change.group] += change.count > 0 ? 1 : 0;
    }
    const std::uint32_t patient_count = std::ranges::fold_left(sizes, 0U, std::plus{});
    const std::uint32_t altered_count = std::ranges::fold_left(altered_counts, 0U, std::plus{});
    for (std::size_t group = 0; group < tables.size(); ++group)
      tables[group].push_back({patient_count, sizes[group], altered_count, altered_counts[group]});
  }
  auto tests = tables | std::views::transform(test_common_odds_ratio) | std::ranges::to<std::vector>();
  if (group_count == 2) tests.push_back(tests.front().get_inverse());
  return tests;
}

std::vector<GroupTest> GroupComparison::test_genes(std::span<const GeneId> genes) {
  select_altered_samples(genes);
  std::vector<GroupTest> results(study_->groups.size());
  std::vector<std::uint32_t> total_strata;
  std::vector<std::uint32_t> remainder_strata;
  std::vector<std::uint32_t> passenger_strata;
  for (const SampleId sample : altered_samples_) {
    const Patient& patient = patients_[to_index(sample)];
    const auto [mutation_count, copy_number_count] = patient.burden;
    ++results[patient.group].altered_count;
    total_strata.push_back(patient.strata[to_index(BurdenBasis::all_events)]);
    remainder_strata.push_back(
        find_or_add_stratum(patient.cancer_type,
                            {mutation_count - patient.tested_burden[0], copy_number_count - patient.tested_burden[1]}));
    passenger_strata.push_back(find_or_add_stratum(
        patient.cancer_type,
        {mutation_count - patient.leading_count + patient.tested_leading_count, copy_number_count}));
  }
  const std::vector<OddsRatioTest> total_tests = test_groups(BurdenBasis::all_events, total_strata);
  const std::vector<OddsRatioTest> remainder_tests =
      remainder_strata == total_strata ? total_tests : test_groups(BurdenBasis::all_events, remainder_strata);
  const std::vector<OddsRatioTest> passenger_tests = test_groups(BurdenBasis::without_leading_events, passenger_strata);
  for (const auto [group, result] : std::views::enumerate(results)) {
    result.rest_altered_count = altered_samples_.size() - result.altered_count;
    result.test = combine_conservatively(combine_conservatively(total_tests[group], remainder_tests[group]),
                                         passenger_tests[group]);
  }
  return results;
}

}  // namespace driversweep::analysis
