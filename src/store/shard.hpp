#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "store/task_index.hpp"
#include "store/task_result.hpp"

namespace driversweep::store {

/// Finished tasks that are saved together, in one file.
struct Shard {
  std::uint64_t run_checksum = 0;  ///< The checksum of the run description.
  std::uint32_t partition = 0;     ///< 1-based partition number of the run; 0 if unpartitioned.
  std::uint32_t rank_count = 1;
  TaskIndex index;

  std::string result_bytes;          ///< Cleared when the shard is saved.
  std::filesystem::path path;        ///< The shard file, once saved.
  std::uint64_t results_offset = 0;  ///< Byte offset of the results in `path`.

  void add_result(const TaskName& task, const PointList& points, const PackedResult& result);

  void serialize(auto& archive) { archive(run_checksum, partition, rank_count, index); }
};

}  // namespace driversweep::store
