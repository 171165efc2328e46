#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace driversweep::sweep {

enum class Tag : std::uint8_t {
  // Sent by rank 0:
  job,        ///< A broadcast of the sweep and the study follows.
  starts,     ///< A broadcast of the random starts follows.
  tasks,      ///< A batch of assignments.
  shutdown,   ///< No work remains.
  terminate,  ///< Exit immediately with the status in the payload.
  // Sent to rank 0:
  result,
  signalled,
};

struct Message {
  int source_rank = 0;
  Tag tag{};
  std::string bytes;
};

/// Messaging between the ranks of an MPI job. Sends and receives are non-blocking, because blocking MPI calls
/// busy-wait. One thread at a time may use it, concurrently with another that calls PETSc. MPI's default error handler
/// aborts the job if a call fails.
class Channel {
 public:
  /// Initializes MPI. Collective, as is the destructor, which finalizes it.
  Channel();
  Channel(Channel&&) = delete;
  ~Channel();

  [[nodiscard]] int get_rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }

  void send(int destination_rank, Tag tag, std::string bytes = {});
  void send_to_others(Tag tag, const std::string& bytes = {});
  /// True if a send is incomplete. Only receive() progresses sends.
  [[nodiscard]] bool has_pending_sends() const;
  [[nodiscard]] std::optional<Message> receive();

  /// Collective: copies `bytes` from rank 0 to every rank.
  void broadcast(std::string& bytes);

  /// Exits the process without finalizing MPI or joining threads. Waits up to 1 s at a barrier, because the launcher
  /// kills the remaining ranks when one exits with an error.
  [[noreturn]] void exit_collectively(int status);

 private:
  struct State;
  std::unique_ptr<State> state_;
  int rank_ = 0;
  int size_ = 1;
};

/// Exponential backoff for message polling; activity resets the delay to its minimum.
class Backoff {
 public:
  explicit Backoff(std::chrono::microseconds max_delay) : max_delay_{max_delay} {}

  [[nodiscard]] std::chrono::microseconds get_next_delay(bool is_active) {
    constexpr std::chrono::microseconds min_delay{100};
    return delay_ = is_active ? min_delay : std::clamp(2 * delay_, min_delay, max_delay_);
  }

 private:
  std::chrono::microseconds max_delay_;
  std::chrono::microseconds delay_{};
};

/// The channel to the other ranks; null in a single-process run.
[[nodiscard]] Channel* get_active_channel();

/// On rank 0: flushes standard output and terminates every rank immediately with `status`.
[[noreturn]] void terminate_all_ranks(int status);

}  // namespace driversweep::sweep
