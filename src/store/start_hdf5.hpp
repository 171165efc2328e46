#pragma once

namespace driversweep::store {

/// Initializes HDF5 with automatic shutdown disabled: it crashes when closing a file whose first close failed on a full
/// disk. Call this before MPI_Init; otherwise HDF5 shuts down in MPI_Finalize.
void start_hdf5();

}  // namespace driversweep::store
