#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "analysis/groups/exact_odds_ratio.hpp"
#include "driversweep/core/study.hpp"

namespace driversweep::analysis {

/// One gene set in one group, against all other groups.
struct GroupTest {
  std::size_t altered_count = 0;
  std::size_t rest_altered_count = 0;
  OddsRatioTest test;
};

/// Tests whether gene sets are altered more or less often in each of Study::groups, within strata of one cancer type
/// and similar burdens of mutations and of copy-number events.
///
/// Each test runs with three definitions of burden, and the three are combined conservatively. Each is exact under one
/// null hypothesis, in which the groups depend:
/// - on the count of all events: that count;
/// - on the mutation rate, which the tested genes ignore: the count without the tested events;
/// - on the mutation rate, which the tested genes follow: a count of passengers that includes them, since it is
///   sufficient for the rate. It omits the other leading events, the most frequent mutations, which are mostly drivers.
class GroupComparison {
 public:
  /// `study` must outlive this object.
  explicit GroupComparison(const Study& study);

  /// The number of compared samples in all groups.
  [[nodiscard]] std::size_t get_patient_count() const { return patient_count_; }
  /// The number of compared samples in which `gene` is altered.
  [[nodiscard]] std::size_t count_altered_patients(GeneId gene);
  /// One test for each of Study::groups. A sample is altered if any of `genes` is.
  [[nodiscard]] std::vector<GroupTest> test_genes(std::span<const GeneId> genes);

 private:
  /// Counts of events: mutations and fusions, then copy number.
  using Burden = std::array<std::uint32_t, 2>;
  /// What a patient's stratum counts if no tested event alters the patient.
  enum class BurdenBasis : std::uint8_t { all_events, without_leading_events };
  static constexpr std::size_t basis_count = 2;

  struct Patient {
    std::int32_t group = -1;  ///< Negative for a sample that is not compared.
    std::int32_t cancer_type = Cohort::no_type;
    Burden burden{};
    Burden tested_burden{};           ///< The part of `burden` in the current gene set.
    std::uint32_t leading_count = 0;  ///< The leading events in `burden`.
    std::uint32_t tested_leading_count = 0;
    std::array<std::uint32_t, basis_count> strata{};  ///< By BurdenBasis.
  };

  [[nodiscard]] std::uint32_t find_or_add_stratum(std::int32_t cancer_type, const Burden& burden);
  /// Sets `altered_samples_` and their `tested_burden` and `tested_leading_count`.
  void select_altered_samples(std::span<const GeneId> genes);
  /// `altered_strata` is parallel to `altered_samples_`.
  [[nodiscard]] std::vector<OddsRatioTest> test_groups(BurdenBasis basis,
                                                       std::span<const std::uint32_t> altered_strata) const;

  const Study* study_;
  std::size_t patient_count_ = 0;
  double interval_width_ = 0;
  std::vector<Patient> patients_;  ///< By sample of the study, hypermutated ones included.
  std::vector<std::vector<EventId>> events_by_gene_;
  std::map<std::tuple<std::int32_t, int, int>, std::uint32_t> strata_;
  /// By stratum, then by BurdenBasis, then by group.
  std::vector<std::array<std::vector<std::uint32_t>, basis_count>> group_sizes_;
  std::vector<EventId> leading_events_;
  std::vector<SampleId> altered_samples_;
};

}  // namespace driversweep::analysis
