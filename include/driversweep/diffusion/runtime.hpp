#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace driversweep::diffusion {

/// Initializes PETSc, and first singleton MPI unless MPI is initialized. The first solve calls it, so an explicit call
/// only controls the timing. It is idempotent, is not collective, and installs no signal handler.
void start_petsc();

/// Finalizes whatever start_petsc() initialized. It runs at exit; a program that calls MPI_Finalize must call it first.
/// All Diffusion objects must have been destroyed.
void stop_petsc();

/// The instruction sets supported by both the processor and this build, best first, such as "avx2".
[[nodiscard]] std::vector<std::string> list_instruction_sets();

/// Limits vector kernels to `name`, one of list_instruction_sets(), or lower; an empty `name` removes the limit. Throws
/// InputError for any other name.
void cap_instruction_set(std::string_view name);

/// Calls cap_instruction_set() with the environment variable DRIVERSWEEP_ISA, if it is set.
void cap_instruction_set_from_environment();

}  // namespace driversweep::diffusion
