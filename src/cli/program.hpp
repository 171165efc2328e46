#pragma once

namespace driversweep::cli {

/// Runs the command line `argv` on all MPI ranks, and returns the exit status.
[[nodiscard]] int run_program(int argc, char** argv);

}  // namespace driversweep::cli
