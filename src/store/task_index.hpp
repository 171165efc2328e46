#pragma once

#include <compare>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "driversweep/core/dataset.hpp"
#include "driversweep/core/parameter.hpp"

namespace driversweep::store {

/// The configuration shared by a task and its replicates. It uses names instead of ids, so it is comparable across
/// runs.
struct TaskConfiguration {
  std::string method;
  std::string cohort;
  std::string network;
  std::optional<double> min_confidence;
  Settings settings;

  [[nodiscard]] auto to_tuple() const { return std::tie(method, cohort, network, min_confidence, settings.values); }
  bool operator<(const TaskConfiguration& other) const { return to_tuple() < other.to_tuple(); }
  void serialize(auto& archive) { archive(method, cohort, network, min_confidence, settings); }
};

/// For each point of a task, its parameters of Stage::point.
struct PointList {
  std::vector<Settings> points;

  bool operator<(const PointList& other) const;
  void serialize(auto& archive) { archive(points); }
};

/// Identifies the observed data or one replicate. Comparison follows table order.
struct Replicate {
  Randomization randomization = Randomization::none;
  std::uint32_t number = 0;

  auto operator<=>(const Replicate&) const = default;
  void serialize(auto& archive) { archive(randomization, number); }
};

/// Assigns consecutive ids to distinct values in insertion order. References to values stay valid.
template <class T>
class Dictionary {
 public:
  std::uint32_t add(const T& value) {
    const auto [iterator, is_inserted] = ids_.try_emplace(value, static_cast<std::uint32_t>(values_.size()));
    if (is_inserted) values_.push_back(value);
    return iterator->second;
  }

  [[nodiscard]] std::size_t size() const { return values_.size(); }
  [[nodiscard]] const T& operator[](std::size_t id) const { return values_.at(id); }

  void serialize(auto& archive) { archive(ids_, values_); }

 private:
  std::map<T, std::uint32_t> ids_;
  std::deque<T> values_;
};

/// Identifies a task by the id of its configuration in a Dictionary.
struct TaskKey {
  Replicate replicate;
  std::uint32_t configuration_id = 0;
  std::uint32_t start_number = 0;  ///< 1-based random start number; 0 for a task that solves points.

  auto operator<=>(const TaskKey&) const = default;
  void serialize(auto& archive) { archive(replicate, configuration_id, start_number); }
};

/// Identifies a task independently of any Dictionary.
struct TaskName {
  TaskConfiguration configuration;
  Replicate replicate;
  std::uint32_t start_number = 0;  ///< As in TaskKey.
};

/// One execution of a task. A task has several if it failed or its grid was extended.
struct TaskAttempt {
  TaskKey task;
  std::uint32_t point_list_id = 0;  ///< Id in a Dictionary of point lists.
  bool is_solved = true;            ///< True if it contains the results of those points, or of its random start.
  bool has_failed = false;  ///< True if it contains an error. In a results file, `is_solved` may be true as well.
  float seconds = 0;
  std::uint32_t source_index = 0;  ///< Index of the catalog source that contains it.
  std::uint64_t offset = 0;        ///< Byte offset in a shard's results, or row index in /tasks.
  std::uint64_t size = 0;
  std::uint64_t checksum = 0;

  void serialize(auto& archive) {
    archive(task, point_list_id, is_solved, has_failed, seconds, offset, size, checksum);
  }
};

/// The task attempts in one file.
struct TaskIndex {
  Dictionary<TaskConfiguration> configurations;
  Dictionary<PointList> point_lists;
  std::vector<TaskAttempt> attempts;

  void serialize(auto& archive) { archive(configurations, point_lists, attempts); }
};

}  // namespace driversweep::store
