#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "driversweep/core/dataset.hpp"
#include "driversweep/core/study.hpp"
#include "randomize/patients.hpp"

namespace driversweep::randomize {

/// A block is a set of events that null models move together: see find_linked_events(). Its id is a GeneId, because it
/// is a row of a Cohort in which each block occurs once.
using BlockId = GeneId;

/// A lesion is all that one patient carries of one block. Its id is an index into the entries of
/// BlockMatrix::get_carriers().
enum class LesionId : std::uint32_t {};

/// A replicate, as the patients that receive each observed lesion. No patient receives two lesions of one block.
using LesionTargets = SparseRows<LesionId, SampleId>;

/// The targets in which lesion i moves to `patients[i]`.
[[nodiscard]] LesionTargets make_lesion_targets(std::vector<SampleId> patients);

/// An observed cohort as a matrix of blocks by patients, on which the null models operate.
class BlockMatrix {
 public:
  /// `dataset` may be a replicate: only its `observed_cohort` and `observed_samples` are read.
  BlockMatrix(const Study& study, const Dataset& dataset);

  /// The patients of each block. Blocks are in the order of their first genes; a patient has the cancer type of the
  /// first sample.
  [[nodiscard]] const Cohort& get_carriers() const { return carriers_; }
  [[nodiscard]] const Patients& get_patients() const { return patients_; }
  [[nodiscard]] const SparseRows<GeneId, EventId>& get_events_by_gene() const { return events_by_gene_; }
  [[nodiscard]] BlockId get_block(EventId event) const { return block_by_event_[to_index(event)]; }
  [[nodiscard]] bool is_copy_number(BlockId block) const { return is_copy_number_[to_index(block)] != 0; }
  /// The number of distinct events in each lesion.
  [[nodiscard]] std::span<const std::uint32_t> get_lesion_sizes() const { return lesion_sizes_; }
  /// Returns false if the lesions of `block` are interchangeable: it has one event, and each patient has one sample.
  [[nodiscard]] bool has_distinct_lesions(BlockId block) const;

  /// The samples of each event in the replicate `targets`. The samples of a source and a target patient are matched
  /// cyclically, so an event that all samples of the source share is in all samples of the target.
  [[nodiscard]] EventSamples move_lesions(const LesionTargets& targets) const;

 private:
  void assign_blocks(const Study& study);
  void add_block_row(std::span<const EventId> events, std::vector<std::uint32_t>& lesion_by_patient);

  Patients patients_;
  EventSamples event_samples_;
  SparseRows<GeneId, EventId> events_by_gene_;
  SparseRows<BlockId, EventId> events_by_block_;
  std::vector<BlockId> block_by_event_;
  std::vector<std::uint8_t> is_copy_number_;  ///< By block.
  Cohort carriers_;
  std::vector<LesionId> lesion_by_call_;  ///< Parallel to the entries of `event_samples_`.
  std::vector<std::uint32_t> lesion_sizes_;
};

}  // namespace driversweep::randomize
