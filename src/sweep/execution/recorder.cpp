#include "sweep/execution/recorder.hpp"

#include <algorithm>
#include <utility>

namespace driversweep::sweep {

using namespace std::chrono_literals;

ShardRecorder::ShardRecorder(store::ResultsStore& store, std::uint32_t rank_count)
    : store_{&store}, rank_count_{rank_count} {}

void ShardRecorder::add_result(const store::TaskName& task, const store::PointList& points,
                               const store::PackedResult& result) {
  current_shard_.add_result(task, points, result);
}

void ShardRecorder::start_save() {
  if (!is_saving_enabled_) return;
  finish_save();
  last_save_time_ = Clock::now();
  current_shard_.rank_count = rank_count_;
  pending_save_ = std::async(std::launch::async, [store = store_, shard = std::exchange(current_shard_, {})]() mutable {
    store->save_shard(shard);
    return std::move(shard);
  });
}

void ShardRecorder::finish_save() {
  if (pending_save_.valid()) saved_shards_.push_back(pending_save_.get());
}

void ShardRecorder::save_if_due() {
  if (pending_save_.valid() && pending_save_.wait_for(0s) == std::future_status::ready) finish_save();
  // An interval of 1/25 of the elapsed time bounds the work lost to a kill at 5%, including the save itself.
  const Clock::time_point now = Clock::now();
  const bool is_due = now - last_save_time_ >= std::clamp<Clock::duration>((now - start_time_) / 25, 1s, 50s);
  // The first save writes the run description for readers, even if no task has finished.
  const bool has_unsaved_data = !current_shard_.index.attempts.empty() || last_save_time_ == start_time_;
  constexpr std::size_t max_shard_bytes = 16 << 20;
  if ((is_due && has_unsaved_data && !pending_save_.valid()) || current_shard_.result_bytes.size() >= max_shard_bytes)
    start_save();
}

void ShardRecorder::flush() {
  start_save();
  finish_save();
}

std::vector<store::Shard> ShardRecorder::take_saved_shards() { return std::exchange(saved_shards_, {}); }

std::vector<store::Shard> ShardRecorder::take_all_shards() {
  finish_save();
  saved_shards_.push_back(current_shard_);
  return take_saved_shards();
}

}  // namespace driversweep::sweep
