#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "analysis/significance/gene_set_tests.hpp"
#include "core/cohort_names.hpp"
#include "driversweep/core/study.hpp"
#include "driversweep/core/table.hpp"

namespace driversweep::analysis {

struct EvaluationOptions {
  std::uint64_t seed = 1;
  CohortSplit cohort_split = CohortSplit::none;
  ReplicateCounts replicate_counts{};  ///< Those that satisfy tests_fixed_sets() add their columns to `modules`.
  /// Called after each replicate with the number completed, of count_evaluation_replicates().
  std::function<void(std::size_t)> on_progress = [](std::size_t) {};
};

[[nodiscard]] std::size_t count_evaluation_replicates(const Study& study, const EvaluationOptions& options);

/// Scores Study::modules on each network, for the full cohort and for each subcohort of `options.cohort_split`.
/// Returns the tables of a sweep, with the coordinates `cohort`, `network` and `min_confidence`.
[[nodiscard]] Tables evaluate_modules(const Study& study, const EvaluationOptions& options);

}  // namespace driversweep::analysis
