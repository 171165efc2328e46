#pragma once

#include <cstddef>
#include <vector>

#include "numerics/sparse_matrix.hpp"

namespace driversweep::numerics {

/// Returns the `vector_count` leading left singular vectors of `matrix`, or as many as its rank. The time is cubic in
/// the row count. Defined in principal_components.cpp, which already instantiates the eigensolver.
[[nodiscard]] std::vector<std::vector<double>> compute_left_singular_vectors(const SparseMatrix& matrix,
                                                                             std::size_t vector_count);

}  // namespace driversweep::numerics
