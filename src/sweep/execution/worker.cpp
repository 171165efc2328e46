#include "sweep/execution/worker.hpp"

#include <condition_variable>
#include <deque>
#include <iostream>
#include <mutex>
#include <thread>

#include "driversweep/diffusion/runtime.hpp"
#include "sweep/execution/messages.hpp"
#include "sweep/execution/signals.hpp"

namespace driversweep::sweep {
namespace {

/// The launcher then terminates the other ranks, and rank 0 saves its results.
[[noreturn]] void exit_with_worker_error(int rank, const std::exception& error) {
  std::cerr << "driversweep: rank " + std::to_string(rank) + " failed: " + error.what() + "\n";
  std::_Exit(EXIT_FAILURE);
}

/// Receives messages on a separate thread, so that a rank can be stopped during a task.
class Mailbox {
 public:
  explicit Mailbox(Channel& channel) : channel_{&channel}, listener_thread_{[this] { poll_messages(); }} {}

  /// Blocks until a message arrives. For a broadcast, its `bytes` are the broadcast payload.
  Message take_message() {
    std::unique_lock lock{mutex_};
    if (message_queue_.empty()) wake_listener();
    message_condition_.wait(lock, [this] { return !message_queue_.empty(); });
    Message message = std::move(message_queue_.front());
    message_queue_.pop_front();
    return message;
  }

  void send_response(const TaskResponse& response) {
    std::string bytes = encode_message(response);
    const std::scoped_lock lock{mutex_};
    channel_->send(0, Tag::result, std::move(bytes));
  }

 private:
  void wake_listener() {
    is_message_expected_ = true;
    poll_condition_.notify_one();
  }

  /// Returns false for Tag::shutdown.
  bool enqueue_message(Message message) {
    const Tag tag = message.tag;
    if (tag == Tag::terminate) channel_->exit_collectively(std::stoi(message.bytes));
    if (tag == Tag::job || tag == Tag::starts) channel_->broadcast(message.bytes);
    message_queue_.push_back(std::move(message));
    message_condition_.notify_one();
    return tag != Tag::shutdown;
  }

  void poll_messages() try {
    Backoff backoff{std::chrono::milliseconds{5}};
    bool has_reported_signal = false;
    for (std::unique_lock lock{mutex_};;) {
      if (is_stop_requested() && !std::exchange(has_reported_signal, true)) channel_->send(0, Tag::signalled);
      bool is_active = std::exchange(is_message_expected_, false);
      for (; std::optional<Message> message = channel_->receive(); is_active = true)
        if (!enqueue_message(std::move(*message))) return;
      poll_condition_.wait_for(lock, backoff.get_next_delay(is_active || channel_->has_pending_sends()));
    }
  } catch (const std::exception& error) {
    exit_with_worker_error(channel_->get_rank(), error);
  }

  Channel* channel_;
  std::mutex mutex_;
  std::condition_variable message_condition_;
  std::condition_variable poll_condition_;
  std::deque<Message> message_queue_;
  bool is_message_expected_ = false;
  std::jthread listener_thread_;
};

struct WorkerJob {
  Sweep sweep;
  Study study;
  StartSets starts;
  std::optional<Executor> executor;
};

void process_messages(Mailbox& mailbox, int rank) {
  std::unique_ptr<WorkerJob> job;
  for (Message message = mailbox.take_message(); message.tag != Tag::shutdown; message = mailbox.take_message()) {
    if (message.tag == Tag::job) {
      diffusion::cap_instruction_set_from_environment();
      job = std::make_unique<WorkerJob>();
      decode_message(std::move(message.bytes), job->sweep, job->study);
      job->executor.emplace(job->sweep, job->study);
    } else if (message.tag == Tag::starts) {
      decode_message(std::move(message.bytes), job->starts);
    } else {
      std::vector<Assignment> assignments;
      decode_message(std::move(message.bytes), assignments);
      for (const Assignment& assignment : assignments)
        mailbox.send_response(execute_assignment(assignment, *job->executor, job->starts, rank));
    }
  }
}

}  // namespace

void run_worker(Channel& channel) {
  Mailbox mailbox{channel};
  try {
    process_messages(mailbox, channel.get_rank());
  } catch (const std::exception& error) {
    exit_with_worker_error(channel.get_rank(), error);
  }
}

}  // namespace driversweep::sweep
