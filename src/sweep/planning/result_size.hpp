#pragma once

#include "driversweep/core/study.hpp"
#include "store/task_result.hpp"

namespace driversweep::sweep {

/// The storage cost of a task result, from a model fitted to runs on the pan-cancer example data.
struct ResultSize {
  double shard_bytes = 0;
  double merged_bytes = 0;
  double merge_seconds = 0;
};

[[nodiscard]] ResultSize estimate_result_size(const store::TaskResult& result);

/// The size of the cohort and the networks in a results file.
[[nodiscard]] double estimate_study_bytes(const Study& study);

}  // namespace driversweep::sweep
