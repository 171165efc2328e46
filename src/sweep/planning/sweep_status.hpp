#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>

namespace driversweep::sweep {

/// The progress of the latest sweep of a results file, based on its saved tasks.
struct SweepStatus {
  bool is_running = false;
  bool is_merged = false;  ///< True if the results file contains all saved tasks.
  std::size_t completed_count = 0;
  std::size_t remaining_count = 0;  ///< Excludes failed tasks.
  std::size_t failed_count = 0;
  std::size_t active_rank_count = 0;
  std::optional<double> remaining_core_seconds;  ///< nullopt until a task has been timed.
};

/// Read-only and safe during a run. Throws InputError if `results_path` has no results.
[[nodiscard]] SweepStatus read_sweep_status(const std::filesystem::path& results_path);

}  // namespace driversweep::sweep
