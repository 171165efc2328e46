#pragma once

#include "randomize/block_matrix.hpp"
#include "randomize/strata.hpp"

namespace driversweep::randomize {

/// The structure that `stratified_permutation` preserves. It is the same for a cohort and all its replicates.
struct StratifiedModel {
  BlockMatrix matrix;
  Strata strata{matrix};

  /// `dataset` may be a replicate.
  StratifiedModel(const Study& study, const Dataset& dataset) : matrix{study, dataset} {}
};

}  // namespace driversweep::randomize
