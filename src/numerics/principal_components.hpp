#pragma once

#include <cstddef>

#include "core/random.hpp"
#include "numerics/float_matrix.hpp"
#include "numerics/sparse_matrix.hpp"

namespace driversweep::numerics {

/// Returns the rows' scores on the first `component_count` principal components, jointly scaled to unit mean square. A
/// NaN entry is imputed with its column's mean. Each component's score of largest magnitude is positive, and components
/// beyond the matrix's rank are 0.
/// `random` draws the starting subspace.
[[nodiscard]] FloatMatrix compute_principal_components(const SparseMatrix& matrix, std::size_t component_count,
                                                       RandomStream random);

}  // namespace driversweep::numerics
