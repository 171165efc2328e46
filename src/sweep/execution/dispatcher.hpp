#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sweep/execution/messages.hpp"

namespace driversweep::sweep {

/// Assigns the tasks of one phase to ranks, in order.
class Dispatcher {
 public:
  /// `tasks` must outlive this object.
  Dispatcher(std::span<const Task> tasks, int rank_count);

  /// For a rank that requests a task when idle, as rank 0 does.
  [[nodiscard]] std::optional<Assignment> take_next_assignment();
  /// The assignments to send to `rank` now. Short tasks are prefetched to hide message latency.
  [[nodiscard]] std::vector<Assignment> assign_tasks(int rank);
  /// Records `response` and returns its task.
  const Task& complete_task(int rank, const TaskResponse& response);

  [[nodiscard]] std::size_t get_finished_count() const { return finished_count_; }
  [[nodiscard]] bool is_complete() const { return finished_count_ == tasks_.size(); }

 private:
  [[nodiscard]] std::size_t compute_prefetch_count() const;

  std::span<const Task> tasks_;
  std::vector<std::size_t> outstanding_counts_;  ///< Per rank: the number of assigned tasks without a response.
  std::size_t next_index_ = 0;
  std::size_t finished_count_ = 0;
  std::optional<double> mean_task_seconds_;  ///< Exponential moving average of the task durations.
};

}  // namespace driversweep::sweep
