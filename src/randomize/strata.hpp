#pragma once

#include <cstdint>
#include <vector>

#include "randomize/block_matrix.hpp"

namespace driversweep::randomize {

enum class StratumId : std::uint32_t {};

/// The strata of `stratified_permutation`. Each patient is in one stratum for copy number, and in another for mutations
/// and fusions. The patients of a stratum have one cancer type and a similar burden, and either all or none of them
/// have several samples.
///
/// A patient's burden is the number of its background lesions. Within a cancer type, the background is all copy-number
/// blocks, the rare mutation blocks, and the other mutation blocks whose frequency rises with the mutation count.
/// In a stratum of burden 0, all lesions are background: see find_conditioned_strata().
class Strata {
 public:
  explicit Strata(const BlockMatrix& matrix);

  [[nodiscard]] std::size_t size() const { return patients_.get_row_count(); }
  [[nodiscard]] std::span<const SampleId> get_patients(StratumId stratum) const { return patients_[stratum]; }
  [[nodiscard]] StratumId get_stratum(SampleId patient, bool is_copy_number) const {
    return stratum_by_patient_[2 * to_index(patient) + (is_copy_number ? 1 : 0)];
  }
  [[nodiscard]] bool is_background(BlockId block, StratumId stratum) const {
    return is_conditioned_[to_index(stratum)] ||
           !is_independent_[to_index(block) * type_count_ + type_by_stratum_[to_index(stratum)]];
  }

  /// Fixed burdens make background blocks dependent. Two with the rates p and q in `stratum` have a covariance of about
  /// this factor times p (1 - p) q (1 - q). It is fitted to the sum of all their overlaps, which replicates preserve.
  [[nodiscard]] double get_covariance_factor(StratumId stratum) const { return covariance_factors_[to_index(stratum)]; }

 private:
  void assign_strata(const BlockMatrix& matrix, std::span<const std::uint32_t> burdens);
  void find_conditioned_strata(const BlockMatrix& matrix, std::span<const std::uint32_t> burdens);
  void compute_covariance_factors(const BlockMatrix& matrix);

  std::size_t type_count_;
  std::vector<bool> is_independent_;           ///< By block, then by type index.
  std::vector<StratumId> stratum_by_patient_;  ///< By patient: mutations, then copy number.
  SparseRows<StratumId, SampleId> patients_;
  std::vector<std::size_t> type_by_stratum_;
  std::vector<bool> is_conditioned_;  ///< By stratum: whether all its lesions are background.
  std::vector<double> covariance_factors_;
};

}  // namespace driversweep::randomize
