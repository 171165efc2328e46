#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "sweep/planning/tasks.hpp"

// The messages between ranks and their serialization.
namespace driversweep::sweep {

/// For each Task::start_set, its starts in order, up to the first that failed.
using StartSets = std::map<std::uint32_t, std::vector<Tables>>;

/// A task and its index in the current phase.
struct Assignment {
  std::uint64_t task_index = 0;
  Task task;

  void serialize(auto& archive) { archive(task_index, task); }
};

struct TaskResponse {
  std::uint64_t task_index = 0;
  store::PackedResult result;

  void serialize(auto& archive) { archive(task_index, result); }
};

[[nodiscard]] TaskResponse execute_assignment(const Assignment& assignment, Executor& executor, const StartSets& starts,
                                              int rank);

[[nodiscard]] std::string encode_message(const Sweep& sweep, const Study& study);
[[nodiscard]] std::string encode_message(const StartSets& starts);
[[nodiscard]] std::string encode_message(const std::vector<Assignment>& assignments);
[[nodiscard]] std::string encode_message(const TaskResponse& response);

void decode_message(std::string bytes, Sweep& sweep, Study& study);
void decode_message(std::string bytes, StartSets& starts);
void decode_message(std::string bytes, std::vector<Assignment>& assignments);
void decode_message(std::string bytes, TaskResponse& response);

}  // namespace driversweep::sweep
