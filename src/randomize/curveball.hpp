#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "core/random.hpp"
#include "driversweep/core/cohort.hpp"

namespace driversweep::randomize {

/// Curveball trades (Strona et al. 2014) between samples of one cancer type. They preserve each sample's count and each
/// gene's count per type, and converge to the uniform distribution over the cohorts with those margins.
class Curveball {
 public:
  /// Enough rounds for the Markov chain to mix, as measured by bench/replicates.py.
  static constexpr std::size_t mixing_round_count = 12;

  explicit Curveball(const Cohort& cohort);

  /// In each round, every sample initiates one trade. Each cancer type has a separate random stream, keyed by
  /// `purpose`, its name and `index`, so its result is independent of the other types.
  void run_trades(std::span<const std::string> type_names, std::uint64_t seed, const std::string& purpose,
                  std::uint64_t index, std::size_t round_count = mixing_round_count);

  /// The genes of each sample, unsorted.
  [[nodiscard]] const SparseRows<SampleId, GeneId>& get_genes_by_sample() const { return genes_by_sample_; }
  [[nodiscard]] Cohort to_cohort() const;

 private:
  void trade_samples(std::span<const SampleId> samples, RandomStream& random, std::size_t round_count);
  /// Returns a value that does not occur in `marks_`, so that trades need not clear `marks_`.
  [[nodiscard]] std::uint8_t allocate_mark();
  [[nodiscard]] std::span<GeneId> get_row(SampleId sample);

  SparseRows<SampleId, GeneId> genes_by_sample_;
  std::vector<std::int32_t> cancer_type_;
  std::map<std::int32_t, std::vector<SampleId>> altered_samples_;  ///< By type.
  std::vector<std::uint8_t> marks_;                                ///< By gene.
  std::uint8_t last_mark_ = 0;
};

}  // namespace driversweep::randomize
