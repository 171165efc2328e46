#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "methods/exclusive_sets/exclusive_sets.hpp"
#include "methods/exclusive_sets/sample_sets.hpp"

namespace driversweep::methods::exclusive_sets {

/// The names of a study's events.
struct EventNames {
  explicit EventNames(const Study& study);

  std::vector<std::string> names;  ///< Parallel to Study::events.
  /// The events by name, without those that have no gene in Study::heat_genes.
  std::vector<EventId> eligible_events;
};

/// The alterations of one dataset that a search chooses from, numbered in the order of their names.
class Candidates {
 public:
  /// `study` and `event_names` must outlive this object.
  Candidates(const Study& study, const EventNames& event_names, const Dataset& dataset, const CommonOptions& options);

  [[nodiscard]] const SampleSets& get_sample_sets() const { return sample_sets_; }
  [[nodiscard]] Genes collect_universe() const;
  /// The names of the events of `candidate`, joined by "/".
  [[nodiscard]] std::string format_name(std::uint32_t candidate) const;
  /// The genes of `candidate`, sorted.
  [[nodiscard]] Genes collect_genes(std::uint32_t candidate) const;
  /// The gene that represents `candidate` in gene-level scores: its most frequently altered one, then the first by
  /// name.
  [[nodiscard]] GeneId find_main_gene(std::uint32_t candidate) const;

 private:
  enum class CandidateId : std::uint32_t {};
  /// An index into EventNames::eligible_events.
  enum class NameRank : std::uint32_t {};

  [[nodiscard]] std::size_t get_event_index(NameRank rank) const {
    return to_index(event_names_.eligible_events[to_index(rank)]);
  }

  const Study& study_;
  const EventNames& event_names_;
  std::shared_ptr<const Cohort> cohort_;
  std::shared_ptr<const EventSamples> event_samples_;  ///< Owns the samples that `sample_sets_` refers to.
  SampleSets sample_sets_;
  SparseRows<CandidateId, NameRank> events_by_candidate_;
};

}  // namespace driversweep::methods::exclusive_sets
