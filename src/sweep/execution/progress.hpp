#pragma once

#include <chrono>
#include <string>

namespace driversweep::sweep {

/// Reports the progress of one phase on standard error: a bar on a terminal, plain lines in a log.
class ProgressReporter {
 public:
  /// `item_label` names the counted unit. `initial_count` of `total_count` items were already complete.
  /// The first `warmup_count` items to complete are not representative, and the time estimate excludes them.
  ProgressReporter(std::string item_label, std::size_t initial_count, std::size_t total_count,
                   std::size_t warmup_count = 0);
  ProgressReporter(ProgressReporter&&) = delete;
  /// Erases the progress bar.
  ~ProgressReporter();

  /// `completed_count` excludes `initial_count`. Output is rate-limited, so frequent calls are cheap.
  void update(std::size_t completed_count);

 private:
  using Clock = std::chrono::steady_clock;

  std::string item_label_;
  std::size_t initial_count_;
  std::size_t total_count_;
  std::size_t warmup_count_;
  bool is_terminal_;
  Clock::time_point start_time_ = Clock::now();
  Clock::time_point last_update_time_ = start_time_;
  Clock::time_point warmup_end_time_ = start_time_;
};

}  // namespace driversweep::sweep
