#include "diffusion/petsc.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <map>
#include <mutex>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "core/format.hpp"
#include "driversweep/diffusion/runtime.hpp"

namespace driversweep::diffusion {
namespace {

bool owns_mpi = false;
bool owns_petsc = false;

std::map<std::string, std::string> read_environment() {
  std::map<std::string, std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry)
    if (char* separator = std::strchr(*entry, '=')) variables.emplace(std::string{*entry, separator}, separator + 1);
  return variables;
}

/// A singleton process needs no daemon, session directory or hardware discovery, which dominate OpenMPI's startup time.
/// It never communicates, so the user's transports are overridden: one that is unavailable would abort the process.
void start_singleton_mpi() {
  const std::map<std::string, std::string> original_variables = read_environment();
  // In a shell or an interpreter started by srun or mpirun, OpenMPI would try to connect to the launcher, and abort.
  for (const auto& [name, value] : original_variables)
    if (name == "SLURM_STEP_ID" || (name.starts_with("PMIX_") && !name.starts_with("PMIX_MCA_")) ||
        name.starts_with("OMPI_MCA_ess") || name.starts_with("OMPI_MCA_orte"))
      unsetenv(name.c_str());
  for (const auto& [name, value] : {std::pair{"OMPI_MCA_ess_singleton_isolated", "1"},
                                    {"OMPI_MCA_orte_create_session_dirs", "0"},
                                    {"OMPI_MCA_opal_signal", ""},
                                    {"OMPI_MCA_pml", "ob1"},
                                    {"OMPI_MCA_btl", "self"},
                                    {"OMPI_MCA_osc", "^monitoring,pt2pt,rdma,ucx"},
                                    {"OMPI_MCA_coll", "^adapt,han,monitoring,sm,sync,tuned"},
                                    {"OMPI_MCA_op", "^avx"},
                                    {"HWLOC_COMPONENTS", "no_os,stop"},
                                    {"HWLOC_PLUGINS_PATH", ""}})
    setenv(name, value, 1);
  int provided = 0;
  if (MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided) != MPI_SUCCESS)
    throw std::runtime_error{"MPI_Init_thread failed"};
  owns_mpi = true;
  // A job submitted by this process would inherit these variables and those set by MPI, and fail to start.
  for (const auto& [name, value] : read_environment())
    if (!original_variables.contains(name)) unsetenv(name.c_str());
  for (const auto& [name, value] : original_variables) setenv(name.c_str(), value.c_str(), 1);
}

/// Ranks are the only parallelism, and a threaded sum would round differently. Any BLAS may be loaded.
void disable_blas_threading() {
  if (void* set_threads = dlsym(RTLD_DEFAULT, "openblas_set_num_threads"))
    reinterpret_cast<void (*)(int)>(set_threads)(1);
}

/// A template, because the type of the detail differs between PETSc's versions.
template <class Code, class Detail>
std::string format_petsc_error(PetscErrorCode (*get_message)(Code, const char**, Detail*), PetscErrorCode code) {
  const char* kind = nullptr;
  Detail detail = nullptr;
  static_cast<void>(get_message(code, &kind, &detail));
  return std::string{kind != nullptr ? kind : "unknown error"} + ": " + (detail != nullptr ? detail : "");
}

}  // namespace

void check_petsc(PetscErrorCode code, std::source_location location) {
  if (code == 0) return;
  throw std::runtime_error{"PETSc failed at " + std::filesystem::path{location.file_name()}.filename().string() + ":" +
                           std::to_string(location.line()) + ": " + format_petsc_error(PetscErrorMessage, code) +
                           format_petsc_options_hint()};
}

std::string format_petsc_options_hint() {
  std::vector<std::string> sources;
  for (const char* name : {"PETSC_OPTIONS", "PETSC_OPTIONS_YAML"})
    if (const char* value = std::getenv(name); value != nullptr && *value != '\0') sources.emplace_back(name);
  const char* home = std::getenv("HOME");
  std::error_code ignored_error;
  for (const std::string& path :
       std::array<std::string, 3>{std::string{home != nullptr ? home : ""} + "/.petscrc", "./.petscrc", "./petscrc"})
    if (std::filesystem::is_regular_file(path, ignored_error)) sources.push_back(path);
  return sources.empty() ? "" : "; check the PETSc options in " + join(sources, " and ");
}

void start_petsc() {
  static std::once_flag once;
  std::call_once(once, [] {
    if (PetscInitializeCalled == PETSC_TRUE) return;
    int is_mpi_initialized = 0;
    MPI_Initialized(&is_mpi_initialized);
    if (is_mpi_initialized == 0) start_singleton_mpi();
    disable_blas_threading();
    PETSC_COMM_WORLD = MPI_COMM_SELF;
    check_petsc(PetscOptionsSetValue(nullptr, "-no_signal_handler", nullptr));
    check_petsc(PetscInitializeNoArguments());
    check_petsc(PetscPushErrorHandler(PetscReturnErrorHandler, nullptr));
    owns_petsc = true;
    std::atexit(stop_petsc);
  });
}

void stop_petsc() {
  int is_mpi_finalized = 0;
  MPI_Finalized(&is_mpi_finalized);
  if (is_mpi_finalized != 0) return;
  if (std::exchange(owns_petsc, false)) static_cast<void>(PetscFinalize());
  if (std::exchange(owns_mpi, false)) MPI_Finalize();
}

}  // namespace driversweep::diffusion
