#pragma once

#include "driversweep/core/error.hpp"
#include "driversweep/core/study.hpp"
#include "driversweep/io/input_files.hpp"

namespace driversweep::io {

/// Thrown by load_study if every sample exceeds `cohort.max_genes_per_sample`.
struct HypermutatedCohortError : InputError {
  using InputError::InputError;
};

/// Loads such a study with all its samples, for methods that model burden, and says so in the audit.
[[nodiscard]] Study load_hypermutated_study(InputFiles files);

}  // namespace driversweep::io
