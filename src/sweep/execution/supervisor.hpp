#pragma once

#include <condition_variable>
#include <exception>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <thread>

#include "sweep/execution/channel.hpp"
#include "sweep/execution/dispatcher.hpp"
#include "sweep/execution/progress.hpp"
#include "sweep/execution/recorder.hpp"

namespace driversweep::sweep {

/// Background thread of rank 0: assigns tasks to the other ranks, saves results and reports progress while the main
/// thread executes a task or merges. It terminates the job on a stop signal or a failed save; if
/// `is_embedded`, it ignores signals, and the main thread's next call rethrows the failure.
class Supervisor {
 public:
  struct TaskCounter {
    std::size_t succeeded_count = 0;
    std::size_t failed_count = 0;
    std::string first_error;
  };

  /// The arguments must outlive this object.
  Supervisor(const Sweep& sweep, const Study& study, store::ResultsStore& store, bool is_embedded);
  Supervisor(Supervisor&&) = delete;
  /// During stack unwinding, tries to save the unsaved results.
  ~Supervisor();

  [[nodiscard]] int get_rank_count() const { return channel_ == nullptr ? 1 : channel_->size(); }
  /// Broadcasts `encode_message(values...)` to the other ranks.
  void broadcast_values(Tag tag, const auto&... values) {
    if (channel_ != nullptr) broadcast_bytes(tag, encode_message(values...));
  }

  /// Starts dispatching `tasks`, which must outlive the phase. See ProgressReporter for `item_label` and
  /// `initial_count`.
  void begin_phase(std::span<const Task> tasks, std::string item_label, std::size_t initial_count);
  /// Ends the phase and returns true if all its tasks have finished.
  [[nodiscard]] bool try_end_phase();
  /// The next task for rank 0, or nullopt after waiting up to 100 ms for the phase to complete.
  [[nodiscard]] std::optional<Assignment> take_task();
  void complete_local_task(const TaskResponse& response);

  /// Calls `callback` with the recorder while holding `mutex_`.
  decltype(auto) access_recorder(auto callback) {
    const std::scoped_lock lock{mutex_};
    rethrow_event_loop_error();
    return callback(recorder_);
  }
  /// Call only between phases.
  [[nodiscard]] const TaskCounter& get_task_counter() const { return task_counter_; }

 private:
  void broadcast_bytes(Tag tag, std::string bytes);
  void record_response(int rank, const TaskResponse& response);
  void send_assignments(int rank);
  [[nodiscard]] bool receive_messages();
  void run_event_loop();
  void rethrow_event_loop_error() const;
  [[noreturn]] void terminate_job(int status, const std::string& message);

  const Sweep* sweep_;
  const Study* study_;
  store::ResultsStore* store_;
  bool is_embedded_;
  Channel* channel_ = get_active_channel();
  int initial_exception_count_ = std::uncaught_exceptions();

  std::mutex mutex_;
  std::condition_variable shutdown_condition_;
  std::condition_variable phase_complete_condition_;
  ShardRecorder recorder_;
  std::optional<Dispatcher> dispatcher_;
  std::optional<ProgressReporter> progress_;
  std::optional<Assignment> reserved_assignment_;  ///< This rank's first task of the phase.
  TaskCounter task_counter_;
  std::exception_ptr event_loop_error_;
  bool has_remote_stop_signal_ = false;
  bool is_shutting_down_ = false;
  std::thread event_thread_;
};

}  // namespace driversweep::sweep
