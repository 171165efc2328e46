#pragma once

#include <atomic>
#include <exception>

// Cooperative cancellation, for a process that must outlive an interrupted command, such as a Python interpreter.
namespace driversweep {

class CancellationError : public std::exception {
 public:
  [[nodiscard]] const char* what() const noexcept override { return "the command was cancelled"; }
};

/// Any thread may set it. The program never does: it exits on a stop signal.
inline std::atomic<bool> is_cancellation_requested = false;

/// Costs one load. Call it in each iteration of a loop that may run for seconds.
inline void throw_if_cancelled() {
  if (is_cancellation_requested.load(std::memory_order_relaxed)) throw CancellationError{};
}

}  // namespace driversweep
