#include "sweep/execution/messages.hpp"

#include "store/bytes.hpp"

namespace driversweep::sweep {

TaskResponse execute_assignment(const Assignment& assignment, Executor& executor, const StartSets& starts, int rank) {
  const auto start_set = starts.find(assignment.task.start_set_id);
  store::TaskResult result =
      executor.execute(assignment.task, start_set == starts.end() ? std::span<const Tables>{} : start_set->second);
  result.rank = rank;
  return {assignment.task_index, store::pack_result(result)};
}

std::string encode_message(const Sweep& sweep, const Study& study) { return store::to_bytes(sweep, study); }
std::string encode_message(const StartSets& starts) { return store::to_bytes(starts); }
std::string encode_message(const std::vector<Assignment>& assignments) { return store::to_bytes(assignments); }
std::string encode_message(const TaskResponse& response) { return store::to_bytes(response); }

void decode_message(std::string bytes, Sweep& sweep, Study& study) {
  store::from_bytes(std::move(bytes), sweep, study);
}
void decode_message(std::string bytes, StartSets& starts) { store::from_bytes(std::move(bytes), starts); }
void decode_message(std::string bytes, std::vector<Assignment>& assignments) {
  store::from_bytes(std::move(bytes), assignments);
}
void decode_message(std::string bytes, TaskResponse& response) { store::from_bytes(std::move(bytes), response); }

}  // namespace driversweep::sweep
