#pragma once

// SIGTERM, SIGINT and SIGUSR1 request that a run stop.
namespace driversweep::sweep {

/// The exit status of an interrupted run whose finished tasks are saved.
inline constexpr int stopped_exit_status = 3;

/// Installs handlers that exit with stopped_exit_status. Use while there is nothing to save.
void exit_on_stop_signal();

/// Installs handlers that only set the flag that is_stop_requested() returns.
void defer_stop_signals();
[[nodiscard]] bool is_stop_requested();

}  // namespace driversweep::sweep
