#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/random.hpp"
#include "randomize/block_matrix.hpp"
#include "randomize/strata.hpp"

namespace driversweep::randomize {

/// Moves each lesion to a patient of the same stratum. The lesions of a block outside the background go to uniformly
/// drawn patients. Background lesions swap patients, so each patient keeps its burden: permuting them independently
/// would ignore that the strata were derived from them, and bias the overlaps.
class StratifiedPermutation {
 public:
  StratifiedPermutation(const BlockMatrix& matrix, const Strata& strata);

  [[nodiscard]] LesionTargets draw_targets(RandomStream& random) const;

 private:
  /// A cell of a stratum's matrix, whose rows are the blocks that occur in it and whose columns are its patients.
  struct Lesion {
    LesionId id;
    std::uint32_t row_offset;  ///< The row index times the column count.
    std::uint32_t column;
  };

  struct Stratum {
    std::vector<SampleId> patients;
    std::size_t cell_count = 0;
    std::size_t sweep_count = 0;
    std::vector<Lesion> independent_lesions;  ///< Sorted by row.
    /// By size class. Only lesions of one class swap, so a patient also keeps the extent of its copy-number changes.
    std::vector<std::vector<Lesion>> background_lesions;
  };

  static void permute_independent_lesions(const Stratum& stratum, RandomStream& random, std::span<SampleId> targets);
  static void swap_background_lesions(const Stratum& stratum, RandomStream& random, std::span<SampleId> targets);

  std::vector<Stratum> strata_;
  std::size_t lesion_count_;
};

}  // namespace driversweep::randomize
