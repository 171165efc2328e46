#pragma once

#include <petscsys.h>

#include <memory>
#include <source_location>
#include <string>
#include <type_traits>

namespace driversweep::diffusion {

/// Throws std::runtime_error with PETSc's own message and the caller's file and line.
void check_petsc(PetscErrorCode code, std::source_location location = std::source_location::current());

/// The end of an error message, which names the variables and files from which PETSc has read options; empty if none.
[[nodiscard]] std::string format_petsc_options_hint();

template <class Handle, PetscErrorCode (*Destroy)(Handle*)>
struct PetscDeleter {
  void operator()(Handle handle) const noexcept { static_cast<void>(Destroy(&handle)); }
};

template <class Handle, PetscErrorCode (*Destroy)(Handle*)>
using PetscOwner = std::unique_ptr<std::remove_pointer_t<Handle>, PetscDeleter<Handle, Destroy>>;

}  // namespace driversweep::diffusion
