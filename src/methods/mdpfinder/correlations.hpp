#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "driversweep/core/dataset.hpp"
#include "driversweep/core/study.hpp"

namespace driversweep::methods::mdpfinder {

/// Absolute Pearson correlations of gene expression over tumours. For one cancer type, only its patients count.
class ExpressionCorrelations {
 public:
  /// `expression` must outlive this object.
  ExpressionCorrelations(const Expression& expression, const Dataset& dataset);

  [[nodiscard]] bool has_columns() const { return !columns_.empty(); }
  /// The mean over the pairs of `genes`. A pair counts 0 if it is one gene twice, or if its correlation is undefined.
  [[nodiscard]] double compute_mean(std::span<const GeneId> genes);

 private:
  [[nodiscard]] double compute_correlation(GeneId a, GeneId b) const;

  const Matrix& matrix_;
  std::vector<std::size_t> columns_;
  std::map<std::pair<GeneId, GeneId>, double> cache_;
};

}  // namespace driversweep::methods::mdpfinder
