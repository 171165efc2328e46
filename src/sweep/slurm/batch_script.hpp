#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>

#include "sweep/planning/plan.hpp"

namespace driversweep::sweep {

/// sbatch options keyed by long name. A flag has an empty value.
using SlurmOptions = std::map<std::string, std::string>;

struct BatchJob {
  std::string program_path;  ///< Absolute, as is `results_path`.
  std::string results_path;
  std::string sweep_text;
  std::uint32_t partition_count = 1;  ///< A value above 1 creates a job array.
  SlurmOptions options{};
};

/// Parses sbatch `arguments` into `options`, overriding existing values. Throws InputError.
void add_sbatch_arguments(SlurmOptions& options, std::span<const std::string> arguments);

/// Adds defaults for unset options: rank count, time and memory from `compute_plan`, which is called only if needed,
/// and the options for requeueing. Throws InputError.
void add_default_options(BatchJob& job, const std::function<Plan()>& compute_plan);

/// Renders slurm/template.sbatch. The script embeds the sweep, so later edits do not affect a queued job.
[[nodiscard]] std::string render_batch_script(const BatchJob& job);

}  // namespace driversweep::sweep
