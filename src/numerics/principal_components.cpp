// Subspace iteration (Halko, Martinsson and Tropp 2011, algorithm 4.4): its cost is linear in the nonzero entries,
// whereas a full decomposition is cubic in the gene count.
#include "numerics/principal_components.hpp"

#include <Eigen/Eigenvalues>
#include <cmath>

#include "numerics/singular_vectors.hpp"

namespace driversweep::numerics {
namespace {

using Block = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

constexpr std::size_t oversampling_count = 30;
constexpr int subspace_iteration_count = 6;

/// X = matrix - 1 · meansᵀ, which is never formed.
class CentredMatrix {
 public:
  explicit CentredMatrix(const SparseMatrix& matrix) : matrix_{matrix} {
    const auto column_count = static_cast<Eigen::Index>(matrix.column_count);
    Eigen::ArrayXd sums = Eigen::ArrayXd::Zero(column_count);
    Eigen::ArrayXd known_counts = Eigen::ArrayXd::Constant(column_count, static_cast<double>(matrix.row_count));
    for (const Entry& entry : matrix.entries) {
      if (std::isnan(entry.value))
        known_counts[entry.column] -= 1;
      else
        sums[entry.column] += entry.value;
    }
    means_ = sums / known_counts.max(1.0);
  }

  /// X · block.
  [[nodiscard]] Block multiply_block(const Block& block) const {
    Block result = (-means_.transpose() * block).eval().replicate(static_cast<Eigen::Index>(matrix_.row_count), 1);
    for (const Entry& entry : matrix_.entries)
      result.row(entry.row) += get_imputed_value(entry) * block.row(entry.column);
    return result;
  }

  /// Xᵀ · block.
  [[nodiscard]] Block multiply_transposed(const Block& block) const {
    Block result = -means_ * block.colwise().sum().eval();
    for (const Entry& entry : matrix_.entries)
      result.row(entry.column) += get_imputed_value(entry) * block.row(entry.row);
    return result;
  }

 private:
  [[nodiscard]] double get_imputed_value(const Entry& entry) const {
    return std::isnan(entry.value) ? means_[entry.column] : entry.value;
  }

  const SparseMatrix& matrix_;
  Eigen::VectorXd means_;
};

/// Returns U Σ of the singular value decomposition of `block`, largest first, omitting singular values within rounding
/// error of 0.
Block compute_principal_axes(const Block& block) {
  if (block.cols() == 0) return block;
  Eigen::MatrixXd gram = Eigen::MatrixXd::Zero(block.cols(), block.cols());
  gram.selfadjointView<Eigen::Lower>().rankUpdate(block.transpose());
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver{gram};
  const double min_eigenvalue = 1e-12 * std::max(solver.eigenvalues().maxCoeff(), 1e-6);
  const Eigen::Index rank = (solver.eigenvalues().array() > min_eigenvalue).count();
  const Eigen::MatrixXd rotation = solver.eigenvectors().rightCols(rank).rowwise().reverse();
  return block * rotation;
}

Block orthonormalize_columns(const Block& block) {
  const Block axes = compute_principal_axes(block);
  return axes * axes.colwise().norm().cwiseInverse().eval().asDiagonal();
}

/// Returns the scores on approximately the first `component_count` components; exact if the rank is at most
/// `component_count`.
Block compute_leading_scores(const SparseMatrix& matrix, std::size_t component_count, RandomStream& random) {
  Block scores(matrix.row_count, component_count);
  for (double& value : scores.reshaped()) value = random.draw_uniform() - 0.5;

  const CentredMatrix centred_matrix{matrix};
  for (int iteration = 0; iteration < subspace_iteration_count; ++iteration)
    scores = centred_matrix.multiply_block(orthonormalize_columns(
        centred_matrix.multiply_transposed(iteration == 0 ? scores : orthonormalize_columns(scores))));
  return compute_principal_axes(scores);
}

}  // namespace

std::vector<std::vector<double>> compute_left_singular_vectors(const SparseMatrix& matrix, std::size_t vector_count) {
  if (matrix.entries.empty()) return {};
  std::vector<std::vector<Entry>> columns(matrix.column_count);
  for (const Entry& entry : matrix.entries) columns[entry.column].push_back(entry);
  const auto row_count = static_cast<Eigen::Index>(matrix.row_count);
  Eigen::MatrixXd gram = Eigen::MatrixXd::Zero(row_count, row_count);
  for (const std::vector<Entry>& column : columns)
    for (const Entry& a : column)
      for (const Entry& b : column) gram(b.row, a.row) += static_cast<double>(a.value) * b.value;
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver{gram};
  std::vector<std::vector<double>> vectors;
  for (Eigen::Index index = row_count - 1; index >= 0 && vectors.size() < vector_count; --index)
    if (solver.eigenvalues()[index] > 1e-12 * solver.eigenvalues()[row_count - 1])
      vectors.emplace_back(solver.eigenvectors().col(index).begin(), solver.eigenvectors().col(index).end());
  return vectors;
}

FloatMatrix compute_principal_components(const SparseMatrix& matrix, std::size_t component_count, RandomStream random) {
  FloatMatrix result{matrix.row_count, component_count};
  if (matrix.entries.empty()) return result;
  const Block scores = compute_leading_scores(matrix, component_count + oversampling_count, random);
  const Eigen::Index computed_count = std::min(scores.cols(), static_cast<Eigen::Index>(component_count));
  if (computed_count == 0) return result;
  const double scale =
      std::sqrt(static_cast<double>(matrix.row_count * component_count)) / scores.leftCols(computed_count).norm();
  for (Eigen::Index column = 0; column < computed_count; ++column) {
    const double factor = std::copysign(scale, scores.col(column).maxCoeff() + scores.col(column).minCoeff());
    for (Eigen::Index row = 0; row < scores.rows(); ++row)
      result[static_cast<std::size_t>(row)][column] = static_cast<float>(factor * scores(row, column));
  }
  return result;
}

}  // namespace driversweep::numerics
