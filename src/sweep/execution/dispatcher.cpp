#include "sweep/execution/dispatcher.hpp"

#include <algorithm>
#include <cmath>

namespace driversweep::sweep {

Dispatcher::Dispatcher(std::span<const Task> tasks, int rank_count)
    : tasks_{tasks}, outstanding_counts_(static_cast<std::size_t>(rank_count)) {}

std::optional<Assignment> Dispatcher::take_next_assignment() {
  if (next_index_ == tasks_.size()) return std::nullopt;
  ++next_index_;
  return Assignment{next_index_ - 1, tasks_[next_index_ - 1]};
}

std::size_t Dispatcher::compute_prefetch_count() const {
  // A round trip takes a few milliseconds, which matters only for short tasks.
  constexpr double long_task_seconds = 1;
  constexpr double prefetch_seconds = 0.02;
  constexpr double max_prefetch_count = 512;
  if (!mean_task_seconds_ || *mean_task_seconds_ > long_task_seconds) return 0;
  const double target_count = std::min(std::ceil(prefetch_seconds / *mean_task_seconds_), max_prefetch_count);
  // Near the end of the phase, limit prefetching so that no rank idles while another has queued tasks.
  return std::min(static_cast<std::size_t>(target_count),
                  (tasks_.size() - next_index_) / (2 * outstanding_counts_.size()));
}

std::vector<Assignment> Dispatcher::assign_tasks(int rank) {
  std::size_t& outstanding_count = outstanding_counts_[static_cast<std::size_t>(rank)];
  const std::size_t target_count = 1 + compute_prefetch_count();
  std::vector<Assignment> assignments;
  // Refill only when half of the assignments are complete, to reduce the message count.
  if (2 * outstanding_count > target_count) return assignments;
  for (; outstanding_count < target_count && next_index_ < tasks_.size(); ++outstanding_count)
    assignments.push_back(*take_next_assignment());
  return assignments;
}

const Task& Dispatcher::complete_task(int rank, const TaskResponse& response) {
  if (rank > 0) --outstanding_counts_[static_cast<std::size_t>(rank)];
  ++finished_count_;
  const double seconds = response.result.seconds;
  mean_task_seconds_ = std::lerp(mean_task_seconds_.value_or(seconds), seconds, 0.1);
  return tasks_[response.task_index];
}

}  // namespace driversweep::sweep
