#include "sweep/execution/signals.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <string_view>

namespace driversweep::sweep {
namespace {

std::atomic<bool> has_stop_signal = false;

void install_stop_handler(void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGTERM, SIGINT, SIGUSR1}) sigaction(signal, &action, nullptr);
}

}  // namespace

void exit_on_stop_signal() {
  install_stop_handler([](int) {
    constexpr std::string_view message = "Stopped before any task had run.\n";
    [[maybe_unused]] const ssize_t written_count = write(STDERR_FILENO, message.data(), message.size());
    _exit(stopped_exit_status);
  });
}

void defer_stop_signals() {
  install_stop_handler([](int) { has_stop_signal = true; });
}

bool is_stop_requested() { return has_stop_signal; }

}  // namespace driversweep::sweep
