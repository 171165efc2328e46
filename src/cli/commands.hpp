#pragma once

#include <vector>

#include "cli/command.hpp"

namespace driversweep::cli {

inline constexpr const char* program_summary =
    "Find cancer driver modules and pathways, and tell which survive a change of parameters, network or chance";
inline constexpr const char* exit_status_help =
    "Exit status: 0 done; 1 a failure; 2 bad usage or input; 3 stopped early, with the finished work saved.";

// make_NAME_command is defined in NAME.cpp.
[[nodiscard]] Command make_run_command();
[[nodiscard]] Command make_plan_command();
[[nodiscard]] Command make_submit_command();
[[nodiscard]] Command make_status_command();
[[nodiscard]] Command make_export_command();
[[nodiscard]] Command make_report_command();
[[nodiscard]] Command make_plot_command();
[[nodiscard]] Command make_evaluate_command();
[[nodiscard]] Command make_interactions_command();
[[nodiscard]] Command make_inspect_command();
[[nodiscard]] Command make_simulate_command();
[[nodiscard]] Command make_manual_command();

/// Every command, in the order of the help, with its sweep flags among its options.
[[nodiscard]] std::vector<Command> make_commands();

}  // namespace driversweep::cli
