#pragma once

#include <functional>

namespace driversweep::sweep {

/// Calls `program` on rank 0 only and returns its exit status. Under mpirun or srun, the other ranks act as workers for
/// its sweeps and return 0, so every message is printed once. `program` must not throw. Call this once, before any
/// thread starts.
[[nodiscard]] int run_on_first_rank(const std::function<int()>& program);

}  // namespace driversweep::sweep
