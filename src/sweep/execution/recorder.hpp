#pragma once

#include <chrono>
#include <future>
#include <vector>

#include "store/results_store.hpp"

namespace driversweep::sweep {

/// Collects results in a shard and periodically saves it in a background thread.
class ShardRecorder {
 public:
  /// `store` must outlive this object.
  ShardRecorder(store::ResultsStore& store, std::uint32_t rank_count);

  /// Nothing is saved before this call, so complete results are not marked as partial.
  void enable_saving() { is_saving_enabled_ = true; }
  void add_result(const store::TaskName& task, const store::PointList& points, const store::PackedResult& result);
  /// Starts a save if one is due. This and the following methods rethrow the error of a failed save.
  void save_if_due();
  /// Blocks until all results are saved.
  void flush();

  /// The shards that have been saved since the last call.
  [[nodiscard]] std::vector<store::Shard> take_saved_shards();
  /// The saved shards and a copy of the unsaved one, so that a short run never writes a shard.
  [[nodiscard]] std::vector<store::Shard> take_all_shards();

 private:
  using Clock = std::chrono::steady_clock;

  void start_save();
  void finish_save();

  store::ResultsStore* store_;
  std::uint32_t rank_count_;
  Clock::time_point start_time_ = Clock::now();
  Clock::time_point last_save_time_ = start_time_;
  bool is_saving_enabled_ = false;
  store::Shard current_shard_;
  std::vector<store::Shard> saved_shards_;
  std::future<store::Shard> pending_save_;
};

}  // namespace driversweep::sweep
