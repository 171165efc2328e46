#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "analysis/scores/hypothesis_tests.hpp"
#include "analysis/scores/point_scores.hpp"
#include "driversweep/core/dataset.hpp"
#include "driversweep/core/study.hpp"
#include "randomize/block_matrix.hpp"

namespace driversweep::analysis {

/// Tests whether the samples that a group covers are enriched in each cancer type. Samples without a type are excluded,
/// as are all but the first sample of a patient, and a cohort with one type has no tests.
class CancerTypeTests {
 public:
  /// The burden-stratified tests and the `cancer_types` table are computed only if `matrix`, the blocks of the observed
  /// `dataset`, is not null.
  CancerTypeTests(const Study& study, const Dataset& dataset, const Hypergeometric& fisher,
                  const randomize::BlockMatrix* matrix);

  /// Tests the task's next distinct group.
  void add(std::span<const SampleId> covered_samples);

  void write(PointScores& point) const;

 private:
  static constexpr std::size_t decile_count = 10;
  using DecileArray = std::array<double, decile_count>;

  struct CancerTypeStatistics {
    std::size_t index = 0;  ///< Index into `type_names_`.
    std::size_t sample_count = 0;
    DecileArray fraction{};  ///< The type's fraction f of each decile's n samples.
    DecileArray variance{};  ///< f (1 - f) / (n - 1).
    DecileArray skew{};      ///< (1 - 2 f) / (n - 2).
  };

  struct Test {
    const CancerTypeStatistics* type;
    std::int64_t covered_count;
    double expected_count;
    double fisher_p;
    double p;
  };

  void stratify_by_burden(const randomize::BlockMatrix& matrix);
  [[nodiscard]] DecileArray count_by_decile(std::span<const SampleId> samples) const;
  void add_stratified_tests(std::span<const SampleId> covered_samples);
  [[nodiscard]] double compute_ctss(std::span<const std::uint32_t> groups) const;

  std::vector<std::int32_t> sample_types_;  ///< Cohort::no_type for an excluded sample.
  std::span<const std::string> type_names_;
  const Hypergeometric& fisher_;
  bool should_write_table_;
  std::vector<CancerTypeStatistics> types_;  ///< The types present in the cohort.
  std::size_t typed_sample_count_ = 0;
  std::vector<std::uint8_t> sample_deciles_;  ///< By sample; `decile_count` if it has no type.
  DecileArray decile_sizes_{};
  std::vector<std::size_t> counts_;   ///< Sample counts of the last add(): untyped samples, then each type.
  std::vector<double> log_fisher_p_;  ///< By group, then by type.
  std::vector<Test> tests_;           ///< By group, then by type.
};

}  // namespace driversweep::analysis
