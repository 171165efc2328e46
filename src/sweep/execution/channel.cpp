#include "sweep/execution/channel.hpp"

#include <mpi.h>

#include <cstdlib>
#include <limits>
#include <list>
#include <stdexcept>
#include <thread>

namespace driversweep::sweep {

struct Channel::State {
  struct PendingSend {
    std::string bytes;
    MPI_Request request = MPI_REQUEST_NULL;
  };

  MPI_Comm communicator = MPI_COMM_WORLD;
  std::list<PendingSend> pending_sends;
};

Channel::Channel() : state_{std::make_unique<State>()} {
  int provided_thread_level = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_MULTIPLE, &provided_thread_level);
  MPI_Comm_rank(state_->communicator, &rank_);
  MPI_Comm_size(state_->communicator, &size_);
  if (provided_thread_level < MPI_THREAD_MULTIPLE && size_ > 1)
    throw std::runtime_error{"this MPI lacks MPI_THREAD_MULTIPLE; build against OpenMPI 3 or newer"};
}

Channel::~Channel() {
  for (State::PendingSend& message : state_->pending_sends) MPI_Wait(&message.request, MPI_STATUS_IGNORE);
  MPI_Finalize();
}

void Channel::send(int destination_rank, Tag tag, std::string bytes) {
  if (bytes.size() > std::numeric_limits<int>::max())
    throw std::runtime_error{"one task's results exceed 2 GB; sweep fewer cuts in one run"};
  State::PendingSend& message = state_->pending_sends.emplace_back(State::PendingSend{std::move(bytes)});
  MPI_Isend(message.bytes.data(), static_cast<int>(message.bytes.size()), MPI_BYTE, destination_rank,
            static_cast<int>(tag), state_->communicator, &message.request);
}

void Channel::send_to_others(Tag tag, const std::string& bytes) {
  for (int rank = 0; rank < size_; ++rank)
    if (rank != rank_) send(rank, tag, bytes);
}

bool Channel::has_pending_sends() const { return !state_->pending_sends.empty(); }

std::optional<Message> Channel::receive() {
  for (int is_sent = 1; is_sent != 0 && has_pending_sends();) {
    MPI_Test(&state_->pending_sends.front().request, &is_sent, MPI_STATUS_IGNORE);
    if (is_sent != 0) state_->pending_sends.pop_front();
  }
  int has_message = 0;
  MPI_Status status{};
  // The first probe may only progress the transfer without reporting the message.
  for (int probe_index = 0; probe_index < 2 && has_message == 0; ++probe_index)
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, state_->communicator, &has_message, &status);
  if (has_message == 0) return std::nullopt;
  int size = 0;
  MPI_Get_count(&status, MPI_BYTE, &size);
  Message message{status.MPI_SOURCE, static_cast<Tag>(status.MPI_TAG),
                  std::string(static_cast<std::size_t>(size), '\0')};
  MPI_Recv(message.bytes.data(), size, MPI_BYTE, status.MPI_SOURCE, status.MPI_TAG, state_->communicator,
           MPI_STATUS_IGNORE);
  return message;
}

void Channel::broadcast(std::string& bytes) {
  std::uint64_t size = bytes.size();
  MPI_Bcast(&size, 1, MPI_UINT64_T, 0, state_->communicator);
  bytes.resize(size);
  constexpr std::uint64_t max_block_size = 1 << 30;
  for (std::uint64_t offset = 0; offset < size; offset += max_block_size)
    MPI_Bcast(&bytes[offset], static_cast<int>(std::min(max_block_size, size - offset)), MPI_BYTE, 0,
              state_->communicator);
}

void Channel::exit_collectively(int status) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds{1};
  MPI_Request barrier = MPI_REQUEST_NULL;
  MPI_Ibarrier(state_->communicator, &barrier);
  for (int is_complete = 0; is_complete == 0 && std::chrono::steady_clock::now() < deadline; std::this_thread::yield())
    MPI_Test(&barrier, &is_complete, MPI_STATUS_IGNORE);
  std::_Exit(status);
}

}  // namespace driversweep::sweep
