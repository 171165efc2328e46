#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "analysis/significance/cover_sums.hpp"
#include "driversweep/core/cohort.hpp"

namespace driversweep::analysis {

/// Independent alterations with p_gs = x_g y_s / (1 + x_g y_s), fitted within each cancer type so that they sum to
/// every gene's and every sample's count.
class MarginModel {
 public:
  explicit MarginModel(const Cohort& cohort);

  /// The z-score of `covered_count`, the number of samples that `genes` cover: (covered_count - sum of (1 - u_s)) /
  /// max(1, sqrt(V)), where u_s is the product over g of (1 - p_gs), and V is the variance of the coverage given each
  /// gene's count: V = sum_s u_s (1 - u_s) - sum_g (sum_s p_gs u_s)^2 / sum_s p_gs (1 - p_gs).
  /// A gene's count in the replicate `cohort` differs from the fitted one if its mutations and copy-number calls
  /// overlap differently; the expected coverage is adjusted by its regression on that count.
  [[nodiscard]] double compute_exclusivity(const Cohort& cohort, std::span<const GeneId> genes,
                                           std::size_t covered_count) const;

  /// An inexpensive upper bound on compute_exclusivity(). It holds even if the fit has not converged.
  [[nodiscard]] double compute_exclusivity_bound(const Cohort& cohort, std::span<const GeneId> genes,
                                                 std::size_t covered_count) const;

 private:
  /// One cancer type. Samples of one burden share y, and genes of one count share x.
  struct Stratum {
    CoverRows sample_counts;  ///< The number of samples with each burden.
    CoverRows probabilities;  ///< p, by count and then by burden.
  };

  void fit_stratum(std::size_t stratum_index, std::span<const std::uint32_t> gene_counts,
                   std::span<const std::uint32_t> burdens);

  std::vector<Stratum> strata_;
  std::vector<std::uint32_t> row_indices_;  ///< By gene and then by stratum: its count's row. Row 0 is the count 0.
  std::vector<double> gene_counts_;
  std::vector<double> square_sums_;  ///< For each gene, the sum over s of p_gs^2.
  std::vector<double> variances_;    ///< For each gene, the sum over s of p_gs (1 - p_gs).
};

}  // namespace driversweep::analysis
