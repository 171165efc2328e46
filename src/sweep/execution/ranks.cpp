#include "sweep/execution/ranks.hpp"

#include <mpi.h>

#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <ostream>
#include <string_view>

#include "driversweep/diffusion/runtime.hpp"
#include "store/start_hdf5.hpp"
#include "sweep/execution/channel.hpp"
#include "sweep/execution/signals.hpp"
#include "sweep/execution/worker.hpp"

namespace driversweep::sweep {
namespace {

Channel* active_channel = nullptr;

/// True under Hydra, the mpiexec of MPICH and its derivatives, with more than one rank.
bool is_under_hydra() {
  const char* rank_count = std::getenv("PMI_SIZE");
  return std::getenv("MPI_LOCALNRANKS") != nullptr && rank_count != nullptr && std::string_view{rank_count} != "1";
}

/// The rank from the launcher's environment variables, or null. Querying MPI would require initializing it.
const char* get_launcher_rank() {
  // A single-task Slurm step may be an interactive shell, in which only the first program could initialize MPI.
  // Hydra also uses one, to start all ranks of a one-node job.
  const char* step_task_count = std::getenv("SLURM_STEP_NUM_TASKS");
  if (is_under_hydra()) return std::getenv("PMI_RANK");
  const bool is_under_mpirun = std::getenv("OMPI_COMM_WORLD_SIZE") != nullptr;
  if (!is_under_mpirun && step_task_count != nullptr && std::string_view{step_task_count} == "1") return nullptr;
  const char* rank = std::getenv("PMIX_RANK");
  return rank != nullptr ? rank : std::getenv("PMI_RANK");
}

bool has_user_transport_settings() {
  for (const char* name : {"OMPI_MCA_pml", "OMPI_MCA_btl", "OMPI_MCA_mtl"})
    if (std::getenv(name) != nullptr) return true;
  const char* home = std::getenv("HOME");
  std::error_code ignored_error;
  return home != nullptr && exists(std::filesystem::path{home} / ".openmpi/mca-params.conf", ignored_error);
}

/// Ranks on one node use shared memory, and probing network interfaces dominates Open MPI's startup time. `btl` is set
/// too, because a cluster with its own `pml` may have disabled the components that ob1 requires.
void configure_single_node_transport() {
  const char* world_size = std::getenv("OMPI_COMM_WORLD_SIZE");
  const char* local_size = std::getenv("OMPI_COMM_WORLD_LOCAL_SIZE");
  if (world_size == nullptr || local_size == nullptr || std::string_view{world_size} != local_size ||
      has_user_transport_settings())
    return;
  setenv("OMPI_MCA_pml", "ob1", 0);
  setenv("OMPI_MCA_btl", "^ofi,openib,tcp,uct,usnic", 0);
}

}  // namespace

Channel* get_active_channel() { return active_channel; }

void terminate_all_ranks(int status) {
  std::cout.flush();
  if (active_channel == nullptr) std::_Exit(status);
  active_channel->send_to_others(Tag::terminate, std::to_string(status));
  active_channel->exit_collectively(status);
}

int run_on_first_rank(const std::function<int()>& program) {
  const char* rank = get_launcher_rank();
  if (rank == nullptr) return program();
#ifdef OPEN_MPI
  // Open MPI cannot connect to Hydra, so every process would run the whole command alone.
  if (is_under_hydra()) {
    constexpr int bad_usage_status = 2;
    std::println(std::cerr,
                 "driversweep: this program was built with Open MPI, but MPICH's mpiexec started it; use Open MPI's "
                 "mpirun, or srun --mpi=pmix");
    return bad_usage_status;
  }
#endif
  if (std::string_view{rank} == "0") {
    exit_on_stop_signal();
    store::start_hdf5();
  } else {
    defer_stop_signals();
  }
  configure_single_node_transport();
  Channel channel;
  int status = 0;
  if (channel.get_rank() > 0) {
    run_worker(channel);
  } else {
    if (channel.size() > 1) active_channel = &channel;
    status = program();
    // After a failure, other ranks may still be executing a task.
    if (status != 0 && channel.size() > 1) terminate_all_ranks(status);
    channel.send_to_others(Tag::shutdown);
    active_channel = nullptr;
  }
  diffusion::stop_petsc();
  return status;
}

}  // namespace driversweep::sweep
