#include "sweep/execution/supervisor.hpp"

#include <algorithm>
#include <cstdlib>
#include <format>
#include <iostream>

#include "core/format.hpp"
#include "sweep/execution/signals.hpp"
#include "sweep/planning/pending_tasks.hpp"

namespace driversweep::sweep {
namespace {

using namespace std::chrono_literals;

/// Above this rank count, rank 0 only dispatches and merges, and executes no tasks.
constexpr int dedicated_coordinator_threshold = 64;

/// The tasks on the observed data run first and take far longer than replicates. They are excluded from the time
/// estimate where replicates are the large majority.
std::size_t count_warmup_tasks(std::span<const Task> tasks) {
  constexpr std::size_t min_task_ratio = 10;
  const auto observed_count = static_cast<std::size_t>(
      std::ranges::count(tasks, Randomization::none, [](const Task& task) { return task.dataset_key.randomization; }));
  return min_task_ratio * observed_count <= tasks.size() ? observed_count : 0;
}

}  // namespace

Supervisor::Supervisor(const Sweep& sweep, const Study& study, store::ResultsStore& store, bool is_embedded)
    : sweep_{&sweep},
      study_{&study},
      store_{&store},
      is_embedded_{is_embedded},
      recorder_{store, static_cast<std::uint32_t>(get_rank_count())} {
  if (!is_embedded_) defer_stop_signals();
  event_thread_ = std::thread{[this] { run_event_loop(); }};
}

Supervisor::~Supervisor() {
  {
    const std::scoped_lock lock{mutex_};
    is_shutting_down_ = true;
  }
  shutdown_condition_.notify_one();
  event_thread_.join();
  if (std::uncaught_exceptions() == initial_exception_count_) return;
  try {
    recorder_.flush();
  } catch (const std::exception&) {
    std::cerr << "The tasks that ended last could not be saved.\n";
  }
}

void Supervisor::broadcast_bytes(Tag tag, std::string bytes) {
  const std::scoped_lock lock{mutex_};
  channel_->send_to_others(tag);
  channel_->broadcast(bytes);
}

void Supervisor::begin_phase(std::span<const Task> tasks, std::string item_label, std::size_t initial_count) {
  const std::scoped_lock lock{mutex_};
  recorder_.enable_saving();
  dispatcher_.emplace(tasks, get_rank_count());
  progress_.emplace(std::move(item_label), initial_count, initial_count + tasks.size(), count_warmup_tasks(tasks));
  if (get_rank_count() <= dedicated_coordinator_threshold) reserved_assignment_ = dispatcher_->take_next_assignment();
  for (int rank = 1; rank < get_rank_count(); ++rank) send_assignments(rank);
}

bool Supervisor::try_end_phase() {
  const std::scoped_lock lock{mutex_};
  rethrow_event_loop_error();
  if (!dispatcher_->is_complete()) return false;
  dispatcher_.reset();
  progress_.reset();
  return true;
}

std::optional<Assignment> Supervisor::take_task() {
  std::unique_lock lock{mutex_};
  if (reserved_assignment_) return std::exchange(reserved_assignment_, std::nullopt);
  if (get_rank_count() <= dedicated_coordinator_threshold)
    if (std::optional<Assignment> assignment = dispatcher_->take_next_assignment()) return assignment;
  phase_complete_condition_.wait_for(lock, 100ms, [this] { return dispatcher_->is_complete(); });
  return std::nullopt;
}

void Supervisor::complete_local_task(const TaskResponse& response) {
  const std::scoped_lock lock{mutex_};
  record_response(0, response);
}

void Supervisor::record_response(int rank, const TaskResponse& response) {
  const Task& task = dispatcher_->complete_task(rank, response);
  recorder_.add_result(make_task_name(*sweep_, *study_, task), {get_task_points(*sweep_, task)}, response.result);
  if (response.result.error.empty())
    ++task_counter_.succeeded_count;
  else if (task_counter_.failed_count++ == 0)
    task_counter_.first_error = response.result.error;
  if (dispatcher_->is_complete()) phase_complete_condition_.notify_one();
}

void Supervisor::send_assignments(int rank) {
  if (const std::vector<Assignment> assignments = dispatcher_->assign_tasks(rank); !assignments.empty())
    channel_->send(rank, Tag::tasks, encode_message(assignments));
}

/// Processes messages for at most 10 ms. Returns true if any was received.
bool Supervisor::receive_messages() {
  bool has_received = false;
  const auto deadline = std::chrono::steady_clock::now() + 10ms;
  while (channel_ != nullptr && std::chrono::steady_clock::now() < deadline) {
    std::optional<Message> message = channel_->receive();
    if (!message) break;
    has_received = true;
    if (message->tag == Tag::signalled) {
      has_remote_stop_signal_ = true;
      continue;
    }
    TaskResponse response;
    decode_message(std::move(message->bytes), response);
    record_response(message->source_rank, response);
    send_assignments(message->source_rank);
  }
  return has_received;
}

void Supervisor::run_event_loop() {
  std::unique_lock lock{mutex_};
  try {
    for (Backoff backoff{channel_ == nullptr ? 20ms : 4ms}; !is_shutting_down_;) {
      const bool is_active = receive_messages();
      if (is_stop_requested() || has_remote_stop_signal_) {
        // Running tasks are dropped: mpirun may send SIGKILL after only 0.1 s.
        recorder_.flush();
        terminate_job(stopped_exit_status,
                      std::format("Stopped, with {} more tasks saved. Run the same command again to go on.",
                                  task_counter_.succeeded_count));
      }
      recorder_.save_if_due();
      if (progress_) progress_->update(dispatcher_->get_finished_count());
      shutdown_condition_.wait_for(lock, backoff.get_next_delay(is_active));
    }
  } catch (const std::exception& error) {
    if (!is_embedded_) terminate_job(EXIT_FAILURE, std::string{"driversweep: "} + error.what());
    event_loop_error_ = std::current_exception();
  }
}

void Supervisor::rethrow_event_loop_error() const {
  if (event_loop_error_) std::rethrow_exception(event_loop_error_);
}

void Supervisor::terminate_job(int status, const std::string& message) {
  progress_.reset();
  store_->discard_merge();
  std::cerr << message + "\n";
  terminate_all_ranks(status);
}

}  // namespace driversweep::sweep
