#include "cli/commands.hpp"

#include "cli/sweep_flags.hpp"

namespace driversweep::cli {

std::vector<Command> make_commands() {
  std::vector<Command> commands{make_run_command(),     make_plan_command(),     make_submit_command(),
                                make_status_command(),  make_export_command(),   make_report_command(),
                                make_plot_command(),    make_evaluate_command(), make_interactions_command(),
                                make_inspect_command(), make_simulate_command(), make_manual_command()};
  for (Command& command : commands) {
    const std::vector<Option> shared_options = make_sweep_options(command.sweep_scope);
    command.options.insert(command.options.end(), shared_options.begin(), shared_options.end());
  }
  return commands;
}

}  // namespace driversweep::cli
