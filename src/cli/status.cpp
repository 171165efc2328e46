
#include <algorithm>
#include <format>
#include <iostream>

#include "cli/commands.hpp"
#include "cli/quote_path.hpp"
#include "sweep/planning/duration.hpp"
#include "sweep/planning/sweep_status.hpp"

namespace driversweep::cli {
namespace {

std::string_view get_state_name(const sweep::SweepStatus& status) {
  if (status.is_running) return "running";
  if (!status.is_merged || status.remaining_count > 0) return "stopped";
  return status.failed_count > 0 ? "failed" : "complete";
}

ExitStatus print_status(const Arguments& arguments) {
  const sweep::SweepStatus status = sweep::read_sweep_status(arguments.get_string("RESULTS.h5"));
  std::cout << std::format("state   {}\ndone    {}\nleft    {}\nfailed  {}\n", get_state_name(status),
                           status.completed_count, status.remaining_count, status.failed_count);
  if (status.remaining_count > 0 && status.remaining_core_seconds) {
    const std::size_t rank_count = std::clamp<std::size_t>(status.active_rank_count, 1, status.remaining_count);
    std::cout << std::format("time    about {} left on {}\n",
                             sweep::format_duration(*status.remaining_core_seconds / static_cast<double>(rank_count)),
                             rank_count > 1 ? std::format("{} ranks", rank_count) : "one rank");
  }
  if (status.failed_count > 0)
    std::cerr << "The column error has each cause: driversweep export " +
                     quote_path(arguments.get_string("RESULTS.h5")) + " tasks\n";
  if (!status.is_running && get_state_name(status) != "complete")
    std::cerr << "Run the same command again to resume.\n";
  return ExitStatus::success;
}

}  // namespace

Command make_status_command() {
  return {.name = "status",
          .summary = "Show how many tasks are done, left and failed, and the time left",
          .details = "It counts what has been saved, and is safe while the sweep runs.",
          .examples = {"driversweep status results.h5"},
          .options = {{.name = "RESULTS.h5", .help = "The results file", .is_required = true}},
          .run = print_status};
}

}  // namespace driversweep::cli
