#pragma once

#include <cstdint>
#include <string>

#include "driversweep/core/table.hpp"

namespace driversweep::store {

/// The result of one task, without coordinates.
struct TaskResult {
  Tables point_tables;  ///< Each has an ascending column `point`: the index into the task's points.
  Tables task_tables;   ///< Task-level tables; the only output of a random start.
  std::string error;    ///< The error message if the task failed, in which case there are no tables.
  std::int64_t rank = 0;
  double seconds = 0;
  double peak_megabytes = 0;  ///< Peak resident memory of the process.
  std::int64_t solve_count = 0;

  void serialize(auto& archive) {
    archive(point_tables, task_tables, error, rank, seconds, peak_megabytes, solve_count);
  }
};

/// A serialized TaskResult, for messages and shards. Rank 0 deserializes it only during the merge.
struct PackedResult {
  std::string bytes;
  std::string error;
  double seconds = 0;

  void serialize(auto& archive) { archive(bytes, error, seconds); }
};

[[nodiscard]] PackedResult pack_result(const TaskResult& result);

}  // namespace driversweep::store
