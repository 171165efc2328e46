#include "sweep/planning/plan.hpp"

#include <cmath>
#include <format>
#include <iostream>

#include "cli/checked_sweep.hpp"
#include "cli/commands.hpp"
#include "sweep/planning/duration.hpp"
#include "sweep/planning/pending_tasks.hpp"

namespace driversweep::cli {
namespace {

/// Formats `value` in fixed notation, with decimals only as needed for two significant digits.
std::string format_estimate(double value) {
  const int decimal_count = value > 0 ? std::max(0, 1 - static_cast<int>(std::floor(std::log10(value)))) : 0;
  return std::format("{:.{}f}", value, decimal_count);
}

ExitStatus print_plan(const Arguments& arguments) {
  const auto [sweep, study] = CheckedSweep{arguments};
  const std::vector<sweep::Task> tasks =
      arguments.has_value("--output") ? sweep::find_pending_tasks(arguments.get_string("--output"), sweep, study).tasks
                                      : sweep::list_tasks(sweep, study);
  const sweep::Plan plan = sweep::make_plan(sweep, study, tasks);
  constexpr const char* row_format = "{:<21}{:<19}{:>11}{:>11}{:>12}\n";
  std::cout << std::format(row_format, "method", "work", "points", "tasks", "core time");
  for (const sweep::PlanLine& line : plan.lines)
    std::cout << std::format(row_format, line.method, line.work_kind, line.point_count, line.task_count,
                             sweep::format_duration(line.core_seconds));
  std::cout << std::format(
      "\npoints           {}\n"
      "tasks            {}\n"
      "core-hours       {} ({} on one core)\n"
      "memory per rank  {} MB\n"
      "disk             {} MB ({} MB more during the run)\n",
      plan.point_count, plan.task_count, format_estimate(plan.core_seconds / 3600),
      sweep::format_duration(plan.core_seconds), format_estimate(plan.megabytes_per_rank),
      format_estimate(plan.disk_bytes / 1e6), format_estimate(plan.shard_bytes / 1e6));
  std::cerr << std::format("Estimated from {} of the tasks, timed on this machine.\n", plan.timed_task_count);
  return ExitStatus::success;
}

}  // namespace

Command make_plan_command() {
  return {.name = "plan",
          .summary = "Check a sweep and its inputs, and estimate what it costs",
          .details = "It runs a few tasks of each kind, and writes nothing.",
          .examples = {"driversweep plan sweep.toml", "driversweep plan sweep.toml --replicates 9999"},
          .options = {{.name = "--output",
                       .help = "Count only what these results lack",
                       .placeholder = "FILE",
                       .short_name = 'o'}},
          .sweep_scope = SweepScope::full,
          .run = print_plan};
}

}  // namespace driversweep::cli
