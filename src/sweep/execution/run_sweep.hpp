#pragma once

#include <filesystem>
#include <string>

#include "sweep/planning/pending_tasks.hpp"

namespace driversweep::sweep {

struct RunOptions {
  std::filesystem::path output_path;
  bool should_overwrite = false;
  SweepPartition partition{};
  /// True if the process belongs to a host, such as a Python interpreter: the run neither handles signals nor exits.
  bool is_embedded = false;
};

struct SweepRunResult {
  std::size_t failed_count = 0;   ///< The number of failed tasks, which the next run retries.
  std::string first_error{};      ///< Empty if the failures were in another partition.
  std::size_t point_count = 0;    ///< The number of points in the sweep.
  bool is_merged = false;         ///< False for a partition that did not finish last.
  bool has_earlier_runs = false;  ///< True if the results include earlier runs, whose study may have more inputs.
};

/// Runs the pending tasks on all ranks of run_on_first_rank(), then merges and analyses the results. Reports progress
/// on standard error. Throws InputError before any task runs. Exits the process on a stop signal or if a shard cannot
/// be saved. An embedded run throws instead, and on cancellation saves the finished tasks and throws CancellationError.
[[nodiscard]] SweepRunResult run_sweep(const Sweep& sweep, const Study& study, const RunOptions& options);

}  // namespace driversweep::sweep
