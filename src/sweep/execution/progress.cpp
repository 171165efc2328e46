#include "sweep/execution/progress.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <format>
#include <iostream>

#include "sweep/planning/duration.hpp"

namespace driversweep::sweep {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view clear_line_sequence = "\r\033[K";

bool is_stderr_terminal() {
  if (isatty(STDERR_FILENO) != 0) return true;
  if (std::getenv("OMPI_COMM_WORLD_SIZE") == nullptr) return false;
  // mpirun forwards a rank's stderr through a pipe, so test the parent's stderr.
  std::error_code ignored_error;
  const std::string parent_stderr_path =
      std::filesystem::read_symlink(std::format("/proc/{}/fd/2", getppid()), ignored_error);
  return parent_stderr_path.starts_with("/dev/pts/") || parent_stderr_path.starts_with("/dev/tty");
}

}  // namespace

ProgressReporter::ProgressReporter(std::string item_label, std::size_t initial_count, std::size_t total_count,
                                   std::size_t warmup_count)
    : item_label_{std::move(item_label)},
      initial_count_{initial_count},
      total_count_{total_count},
      warmup_count_{warmup_count},
      is_terminal_{is_stderr_terminal()} {}

ProgressReporter::~ProgressReporter() {
  if (is_terminal_ && last_update_time_ != start_time_) std::cerr << clear_line_sequence;
}

void ProgressReporter::update(std::size_t completed_count) {
  const Clock::time_point now = Clock::now();
  if (completed_count < warmup_count_) warmup_end_time_ = now;
  const Clock::duration update_interval =
      is_terminal_ ? 200ms : std::clamp<Clock::duration>((now - start_time_) / 4, 2s, 5min);
  if (now - last_update_time_ < update_interval) return;
  last_update_time_ = now;
  const std::size_t cumulative_count = initial_count_ + completed_count;
  std::string line = std::format("{} of {} {} ({}%)", cumulative_count, total_count_, item_label_,
                                 100 * cumulative_count / total_count_);
  if (completed_count > warmup_count_) {
    const double seconds_per_item = std::chrono::duration<double>{now - warmup_end_time_}.count() /
                                    static_cast<double>(completed_count - warmup_count_);
    line += ", " + format_duration(seconds_per_item * static_cast<double>(total_count_ - cumulative_count)) + " left";
  }
  constexpr std::size_t bar_width = 24;
  const std::string bar(bar_width * cumulative_count / total_count_, '#');
  std::cerr << (is_terminal_ ? std::format("{}[{:.<{}}] {}", clear_line_sequence, bar, bar_width, line) : line + "\n");
}

}  // namespace driversweep::sweep
