#pragma once

#include <Eigen/Cholesky>
#include <Eigen/Core>

namespace driversweep::methods::driverwalk {

/// Both regressions of the model, the background and the prior, have four coefficients.
using Coefficients = Eigen::Vector4d;

/// A log likelihood, summed over genes, with its gradient and the outer product estimate of its information matrix.
struct LogLikelihood {
  double value = 0;
  Coefficients gradient = Coefficients::Zero();
  Eigen::Matrix4d information = Eigen::Matrix4d::Zero();

  void add_gene(double gene_value, const Coefficients& gene_gradient) {
    value += gene_value;
    gradient += gene_gradient;
    information.noalias() += gene_gradient * gene_gradient.transpose();
  }
};

/// Independent normal priors, which determine the coefficients that a small cohort does not.
struct CoefficientPrior {
  Coefficients mean;
  Coefficients precision;
};

/// Returns the posterior mode, by the scoring method of Berndt, Hall, Hall and Hausman (1974) with step halving.
/// `compute_log_likelihood` maps Coefficients to a LogLikelihood.
[[nodiscard]] Coefficients fit_coefficients(const auto& compute_log_likelihood, const CoefficientPrior& prior,
                                            Coefficients coefficients) {
  constexpr int max_evaluation_count = 200;
  constexpr double tolerance = 1e-3;  // Of the predicted gain in log posterior.
  const auto compute_log_posterior = [&](const Coefficients& point) {
    LogLikelihood result = compute_log_likelihood(point);
    const Coefficients penalty_gradient = prior.precision.cwiseProduct(point - prior.mean);
    result.value -= penalty_gradient.dot(point - prior.mean) / 2;
    result.gradient -= penalty_gradient;
    result.information += prior.precision.asDiagonal();
    return result;
  };
  LogLikelihood current = compute_log_posterior(coefficients);
  Coefficients step = current.information.ldlt().solve(current.gradient);
  for (int count = 0; count < max_evaluation_count && step.dot(current.gradient) > tolerance; ++count) {
    if (const LogLikelihood next = compute_log_posterior(coefficients + step); next.value > current.value) {
      coefficients += step;
      current = next;
      step = current.information.ldlt().solve(current.gradient);
    } else {
      step /= 2;
    }
  }
  return coefficients;
}

}  // namespace driversweep::methods::driverwalk
