#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "randomize/simulate.hpp"
#include "store/shard.hpp"

namespace driversweep::test {

inline const Study& get_store_study() {
  static const Study study =
      randomize::simulate_study(
          {.sample_count = 40, .gene_count = 120, .module_count = 2, .pair_count = 1, .has_clinical_data = false})
          .study;
  return study;
}

/// A task on the observed data, with the task parameter `rate`.
inline store::TaskName make_rate_task(double rate) {
  return {{"toy", "all", get_store_study().networks[0].name, {}, {{{"rate", rate}}}}, {}};
}

/// One point for each value of the point parameter `size`.
inline store::PointList make_size_points(const std::vector<std::int64_t>& sizes) {
  store::PointList list;
  for (const std::int64_t size : sizes) list.points.push_back({{{"size", size}}});
  return list;
}

/// A result whose `solve_count` identifies it.
inline store::PackedResult make_marked_result(std::int64_t marker, const std::string& error = {}) {
  store::TaskResult result;
  result.solve_count = marker;
  result.error = error;
  return store::pack_result(result);
}

inline void flip_bit(const std::filesystem::path& path, std::uint64_t byte_offset) {
  std::fstream file{path, std::ios::binary | std::ios::in | std::ios::out};
  const int byte = file.seekg(static_cast<std::streamoff>(byte_offset)).get();
  file.seekp(static_cast<std::streamoff>(byte_offset)).put(static_cast<char>(byte ^ 1));
}

}  // namespace driversweep::test
