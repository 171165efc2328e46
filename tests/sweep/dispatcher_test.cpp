#include "sweep/execution/dispatcher.hpp"

#include <algorithm>
#include <queue>

#include "core/random.hpp"
#include "support/catch.hpp"

namespace driversweep::sweep {
namespace {

TEST_CASE("on a simulated cluster each task runs once, and rank utilization is high") {
  const int rank_count = GENERATE(3, 1024);
  const double mean_seconds = GENERATE(0.002, 0.1, 5.0);
  CAPTURE(rank_count, mean_seconds);
  constexpr double round_trip_seconds = 0.004;
  const std::vector<Task> tasks(static_cast<std::size_t>(rank_count) * (rank_count > 3 ? 40 : 400));
  Dispatcher dispatcher{tasks, rank_count};
  RandomStream random{1, "dispatch"};

  using Event = std::tuple<double, int, std::uint64_t, double>;  // Completion time, rank, task index, duration.
  std::priority_queue<Event, std::vector<Event>, std::greater<>> completions;
  std::vector<double> idle_times(static_cast<std::size_t>(rank_count));
  std::vector<int> run_counts(tasks.size());
  double current_time = 0;
  double total_work_seconds = 0;
  const auto assign_tasks = [&](int rank) {
    for (const Assignment& assignment : dispatcher.assign_tasks(rank)) {
      const double seconds = mean_seconds * (0.5 + random.draw_uniform());
      double& idle_time = idle_times[static_cast<std::size_t>(rank)];
      idle_time = std::max(idle_time, current_time + round_trip_seconds) + seconds;
      completions.emplace(idle_time, rank, assignment.task_index, seconds);
      total_work_seconds += seconds;
    }
  };
  for (int rank = 1; rank < rank_count; ++rank) assign_tasks(rank);
  while (!completions.empty()) {
    const auto [completion_time, rank, task_index, seconds] = completions.top();
    completions.pop();
    current_time = completion_time;
    ++run_counts[task_index];
    dispatcher.complete_task(rank, {task_index, {.bytes = {}, .error = {}, .seconds = seconds}});
    assign_tasks(rank);
  }
  CHECK(dispatcher.is_complete());
  CHECK(std::ranges::count(run_counts, 1) == static_cast<std::ptrdiff_t>(tasks.size()));
  // Without prefetching, 2 ms tasks would give a rank utilization of 1/3.
  CHECK(total_work_seconds / (current_time * (rank_count - 1)) > (mean_seconds < round_trip_seconds ? 0.6 : 0.96));
}

}  // namespace
}  // namespace driversweep::sweep
