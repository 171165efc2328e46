#pragma once

#include <memory>
#include <vector>

#include "driversweep/core/method.hpp"
#include "driversweep/randomize/datasets.hpp"

namespace driversweep::analysis {

struct ScoringContext;

/// Converts a method's SolverResult to rows of the result tables. It caches intermediate values between calls; results
/// do not depend on the cache.
class Scorer {
 public:
  /// `dataset_factory` provides the study and the seed, and must outlive the scorer.
  explicit Scorer(randomize::DatasetFactory& dataset_factory);
  Scorer(Scorer&&) noexcept;
  Scorer& operator=(Scorer&&) noexcept;
  ~Scorer();

  /// Returns the tables, without coordinates, of each PointResult in `solver_result`: one row of `points`, its
  /// `modules` or `pairs`, and their tests. A replicate gets only its row of `points`, and its modules or pairs if
  /// `keep_modules` is true.
  [[nodiscard]] std::vector<Tables> score(const Method& method, const Dataset& dataset,
                                          const SolverResult& solver_result, bool keep_modules);

 private:
  std::unique_ptr<ScoringContext> context_;
};

}  // namespace driversweep::analysis
