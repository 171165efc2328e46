#pragma once

#include <cstdint>
#include <vector>

#include "numerics/float_matrix.hpp"
#include "numerics/sparse_matrix.hpp"

namespace driversweep::methods::cdpminer {

/// The vectors that represent the rows, or the columns, of a matrix.
struct MatrixAxis {
  std::size_t encoder_index = 0;              ///< The encoder that produces the vectors.
  std::vector<std::uint32_t> vector_indices;  ///< For each row, a row index into that encoder's output.
  std::vector<float> multiplicities;          ///< For each row, the number of equal rows that it represents.
};

/// One axis's unit vectors, and the gradient of a matrix's summed loss with respect to them.
struct AxisValues {
  const numerics::FloatMatrix& vectors;
  numerics::FloatMatrix& gradient;
};

/// A matrix Z to be reconstructed as Ẑ, the cosines between its row and column vectors. Ẑ is never
/// formed: cosines, loss and gradient are one pass over tiles that stay in cache.
class Reconstruction {
 public:
  /// If `rows` and `columns` have the same encoder, `matrix` is symmetric and its diagonal is excluded.
  Reconstruction(const numerics::SparseMatrix& matrix, MatrixAxis rows, MatrixAxis columns);

  [[nodiscard]] const MatrixAxis& get_rows() const { return rows_; }
  [[nodiscard]] const MatrixAxis& get_columns() const { return columns_; }
  [[nodiscard]] bool is_symmetric() const { return rows_.encoder_index == columns_.encoder_index; }
  /// The number of entries over which the loss is averaged.
  [[nodiscard]] double get_entry_count() const { return entry_count_; }

  /// Returns the sum of -log(1 - error) over the known entries. Sets the gradients of `rows` and `columns`.
  double compute_summed_loss(const AxisValues& rows, const AxisValues& columns) const;

 private:
  [[nodiscard]] std::size_t get_tile_index(std::size_t row, std::size_t column) const;
  void add_target(const numerics::Entry& entry);

  struct Target {
    std::uint32_t offset = 0;
    float value = 0;
  };

  MatrixAxis rows_;
  MatrixAxis columns_;
  std::vector<std::vector<Target>> tiles_;  ///< Each tile's nonzero entries.
  double entry_count_ = 0;
  double fixed_loss_ = 0;  ///< Loss of the entries between equal nodes, whose cosine is always 1.
};

}  // namespace driversweep::methods::cdpminer
