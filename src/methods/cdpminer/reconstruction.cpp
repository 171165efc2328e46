#include "methods/cdpminer/reconstruction.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>

#include "methods/cdpminer/kernels.hpp"
#include "numerics/multiply.hpp"

namespace driversweep::methods::cdpminer {
namespace {

constexpr std::size_t tile_size = 5 * numerics::FloatMatrix::floats_per_line;

std::size_t count_tiles(const MatrixAxis& axis) { return (axis.multiplicities.size() + tile_size - 1) / tile_size; }
double sum_multiplicities(const MatrixAxis& axis) {
  return std::accumulate(axis.multiplicities.begin(), axis.multiplicities.end(), 0.0);
}

std::span<const float> get_tile_multiplicities(const MatrixAxis& axis, std::size_t first_index) {
  return std::span{axis.multiplicities}.subspan(first_index,
                                                std::min(tile_size, axis.multiplicities.size() - first_index));
}

/// Adds `derivatives` · (`vectors` from row `first_vector`) to `gradient` from row `first_result`, or overwrites it.
void add_gradient(const numerics::LeftFactor& derivatives, const numerics::FloatMatrix& vectors,
                  std::size_t first_vector, numerics::FloatMatrix& gradient, std::size_t first_result,
                  bool is_accumulating) {
  numerics::multiply_matrices({derivatives, vectors[first_vector], gradient[first_result], vectors.get_column_count(),
                               vectors.get_stride(), is_accumulating});
}

}  // namespace

Reconstruction::Reconstruction(const numerics::SparseMatrix& matrix, MatrixAxis rows, MatrixAxis columns)
    : rows_{std::move(rows)},
      columns_{std::move(columns)},
      tiles_(count_tiles(rows_) * count_tiles(columns_)),
      entry_count_{sum_multiplicities(rows_) * sum_multiplicities(columns_)} {
  for (const numerics::Entry& entry : matrix.entries) {
    add_target(entry);
    if (std::isnan(entry.value))
      entry_count_ -= double{rows_.multiplicities[entry.row]} * columns_.multiplicities[entry.column];
  }
  if (!is_symmetric()) return;

  // Nodes with equal rows are not related to each other: that would be an entry on the diagonal.
  const double unit_error_loss = 1 - std::log(1 - double{linear_loss_threshold});
  entry_count_ -= sum_multiplicities(rows_);
  for (std::uint32_t node = 0; node < rows_.multiplicities.size(); ++node) {
    add_target({node, node, std::numeric_limits<float>::quiet_NaN()});
    fixed_loss_ += unit_error_loss * rows_.multiplicities[node] * (rows_.multiplicities[node] - 1);
  }
}

std::size_t Reconstruction::get_tile_index(std::size_t row, std::size_t column) const {
  return column / tile_size * count_tiles(rows_) + row / tile_size;
}

void Reconstruction::add_target(const numerics::Entry& entry) {
  const auto offset = static_cast<std::uint32_t>(entry.row % tile_size * tile_size + entry.column % tile_size);
  tiles_[get_tile_index(entry.row, entry.column)].push_back({offset, entry.value});
}

double Reconstruction::compute_summed_loss(const AxisValues& rows, const AxisValues& columns) const {
  numerics::FloatMatrix panel{columns.vectors.get_column_count(), tile_size};
  numerics::FloatMatrix tile{tile_size, tile_size};
  numerics::FloatMatrix targets{tile_size, tile_size};
  std::vector<float> doubled_counts;

  double loss = fixed_loss_;
  for (std::size_t column = 0; column < columns_.multiplicities.size(); column += tile_size) {
    const std::span<const float> column_counts = get_tile_multiplicities(columns_, column);
    panel.set_transposed(columns.vectors, column, column_counts.size());
    doubled_counts.assign(column_counts.begin(), column_counts.end());
    for (float& count : doubled_counts) count *= 2;

    // In a symmetric matrix, a tile above the diagonal also represents its transpose.
    for (std::size_t row = 0; row < (is_symmetric() ? column + 1 : rows_.multiplicities.size()); row += tile_size) {
      const TileCounts counts{get_tile_multiplicities(rows_, row),
                              is_symmetric() && row < column ? doubled_counts : column_counts};
      numerics::multiply_matrices({numerics::view_rows(rows.vectors, row, counts.row_counts.size()), panel[0], tile[0],
                                   counts.column_counts.size(), tile_size});

      const std::vector<Target>& entries = tiles_[get_tile_index(row, column)];
      for (const Target& target : entries) targets[0][target.offset] = target.value;
      loss += compute_tile_loss(tile, targets, counts);
      for (const Target& target : entries) targets[0][target.offset] = 0;

      const numerics::LeftFactor derivatives{tile[0], counts.row_counts.size(), counts.column_counts.size(), tile_size};
      add_gradient(derivatives, columns.vectors, column, rows.gradient, row, column > (is_symmetric() ? row : 0));
      add_gradient(derivatives.to_transposed(), rows.vectors, row, columns.gradient, column, row > 0);
    }
  }
  return loss;
}

}  // namespace driversweep::methods::cdpminer
