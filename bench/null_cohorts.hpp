#pragma once

// Null cohorts with the gene frequencies, burdens and copy-number profiles of a real cohort. They share no code with
// the null models that they test.

#include <algorithm>
#include <cstdint>
#include <map>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

#include "core/random.hpp"
#include "driversweep/core/sorted.hpp"
#include "driversweep/core/study.hpp"

namespace driversweep::calibration {

struct NullCohortOptions {
  /// The most frequent genes go to uniformly drawn samples; all other records are drawn in proportion to burden.
  std::size_t driver_count = 5;
  /// If false, each chromosome's calls are permuted uniformly. If true, a sample copies each chromosome from a sample
  /// with a similar number of calls, so chromosomes are independent only given the sample's instability.
  bool keeps_instability = false;
  /// If true, every third sample gets a second one from the same patient, which shares 70% of its mutations.
  bool has_repeated_patients = false;
};

class NullCohortMaker {
 public:
  /// `source` has mutation records. `true_chromosomes` is by gene; copy-number events with chromosome 0 in it are
  /// dropped. The cohorts locate events only as `source` does.
  NullCohortMaker(const Study& source, std::vector<Chromosome> true_chromosomes, const NullCohortOptions& options)
      : source_{source}, true_chromosomes_{std::move(true_chromosomes)}, options_{options} {
    std::vector<std::size_t> record_counts(source.genes.size());
    for (const Mutation& record : source.mutations)
      if (to_index(record.sample) < sample_count_ &&
          (records_.empty() || records_.back().sample != record.sample || records_.back().gene != record.gene)) {
        records_.push_back(record);
        ++record_counts[to_index(record.gene)];
        if (sequenced_samples_.empty() || sequenced_samples_.back() != record.sample)
          sequenced_samples_.push_back(record.sample);
      }
    for (std::size_t driver = 0; driver < options.driver_count; ++driver) {
      const auto maximum = std::ranges::max_element(record_counts);
      drivers_.push_back(static_cast<GeneId>(maximum - record_counts.begin()));
      *maximum = 0;
    }
    std::vector<std::size_t> call_counts(sample_count_);
    for (const SampleId sample : source.copy_number.entries) ++call_counts[to_index(sample)];
    for (std::size_t sample = 0; sample < sample_count_; ++sample)
      if (call_counts[sample] > 0) profiled_samples_.push_back(to_sample_id(sample));
    std::ranges::stable_sort(profiled_samples_, {}, [&](SampleId sample) { return call_counts[to_index(sample)]; });
  }

  [[nodiscard]] Study make_cohort(std::uint64_t seed) const {
    RandomStream random{seed, "null cohort"};
    Study study = source_;
    study.hypermutated = {};
    study.patients.clear();
    study.events.clear();
    study.event_samples = {};
    const std::size_t copy_count = options_.has_repeated_patients ? sample_count_ / 3 : 0;
    for (std::size_t sample = 0; copy_count > 0 && sample < sample_count_ + copy_count; ++sample)
      study.patients.push_back(
          static_cast<std::uint32_t>(sample < sample_count_ ? sample : 3 * (sample - sample_count_)));
    study.cancer_types.clear();
    study.cohort.cancer_type.assign(sample_count_ + copy_count, Cohort::no_type);
    study.mutations = draw_records(random);
    if (copy_count > 0) split_records(study.mutations, random);
    std::ranges::sort(study.mutations);

    std::vector<std::vector<SampleId>> altered(source_.genes.size());
    std::vector<std::vector<SampleId>> copy_number(source_.genes.size());
    for (const Mutation& record : study.mutations)
      if (record.variant_class != VariantClass::silent) altered[to_index(record.gene)].push_back(record.sample);
    const auto add_event = [&](Event event, std::vector<SampleId>& samples) {
      sort_unique(samples);
      study.events.push_back(std::move(event));
      study.event_samples.push_row(samples);
    };
    for (const auto [gene, samples] : std::views::enumerate(altered))
      if (!samples.empty()) add_event({EventKind::mutation, {static_cast<GeneId>(gene)}}, samples);
    for (auto& [event, samples] : draw_copy_number(random)) {
      for (const GeneId gene : event->genes) {
        altered[to_index(gene)].append_range(samples);
        copy_number[to_index(gene)].append_range(samples);
      }
      add_event(*event, samples);
    }
    study.cohort.altered = to_alterations(std::move(altered));
    study.copy_number = to_alterations(std::move(copy_number));
    return study;
  }

 private:
  static Alterations to_alterations(std::vector<std::vector<SampleId>> rows) {
    Alterations alterations;
    for (std::vector<SampleId>& row : rows) {
      sort_unique(row);
      alterations.push_row(row);
    }
    return alterations;
  }

  [[nodiscard]] std::vector<Mutation> draw_records(RandomStream& random) const {
    std::map<GeneId, std::vector<SampleId>> unused_samples;
    for (const GeneId driver : drivers_) random.shuffle(unused_samples[driver] = sequenced_samples_);
    std::vector<Mutation> records = records_;
    for (Mutation& record : records) {
      if (const auto driver = unused_samples.find(record.gene); driver != unused_samples.end()) {
        record.sample = driver->second.back();
        driver->second.pop_back();
      } else {
        record.sample = records_[random.draw_below(records_.size())].sample;
      }
    }
    return records;
  }

  [[nodiscard]] bool has_second_sample(SampleId sample) const {
    return options_.has_repeated_patients && to_index(sample) % 3 == 0 && to_index(sample) / 3 < sample_count_ / 3;
  }
  [[nodiscard]] SampleId get_second_sample(SampleId sample) const {
    return to_sample_id(sample_count_ + to_index(sample) / 3);
  }

  void split_records(std::vector<Mutation>& records, RandomStream& random) const {
    for (const std::size_t index : std::views::iota(0UZ, records.size())) {
      if (!has_second_sample(records[index].sample)) continue;
      const double draw = random.draw_uniform();
      if (draw < 0.7) records.push_back(records[index]);
      if (draw < 0.85) records[index].sample = get_second_sample(records[index].sample);
    }
  }

  /// For each source sample, the samples that receive its calls on one chromosome.
  [[nodiscard]] std::vector<std::vector<SampleId>> draw_recipients(RandomStream& random) const {
    std::vector<SampleId> donors = profiled_samples_;
    const std::size_t window_size = options_.keeps_instability ? 20 : std::max(1UZ, donors.size());
    for (const auto window : donors | std::views::chunk(window_size)) random.shuffle(std::span{window});
    std::vector<std::vector<SampleId>> recipients(sample_count_ + source_.hypermutated.names.size());
    for (const auto [donor, sample] : std::views::zip(donors, profiled_samples_)) {
      recipients[to_index(donor)].push_back(sample);
      if (has_second_sample(sample)) recipients[to_index(donor)].push_back(get_second_sample(sample));
    }
    return recipients;
  }

  [[nodiscard]] std::vector<std::pair<const Event*, std::vector<SampleId>>> draw_copy_number(
      RandomStream& random) const {
    std::map<Chromosome, std::vector<std::vector<SampleId>>> recipients_by_chromosome;
    std::vector<std::pair<const Event*, std::vector<SampleId>>> events;
    for (const auto [index, event] : std::views::enumerate(source_.events)) {
      const Chromosome chromosome = true_chromosomes_[to_index(event.genes.front())];
      if (!is_copy_number(event.kind) || chromosome == 0) continue;
      auto& recipients = recipients_by_chromosome[chromosome];
      if (recipients.empty()) recipients = draw_recipients(random);
      std::vector<SampleId>& samples = events.emplace_back(&event, std::vector<SampleId>{}).second;
      for (const SampleId donor : source_.event_samples[static_cast<EventId>(index)])
        samples.append_range(recipients[to_index(donor)]);
    }
    return events;
  }

  const Study& source_;
  std::vector<Chromosome> true_chromosomes_;
  NullCohortOptions options_;
  std::size_t sample_count_ = source_.samples.size();
  std::vector<Mutation> records_;  ///< One for each gene and sample, silent ones included.
  std::vector<SampleId> sequenced_samples_;
  std::vector<SampleId> profiled_samples_;  ///< Those with a copy-number call, in ascending order of their number.
  Genes drivers_;
};

}  // namespace driversweep::calibration
