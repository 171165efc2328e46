#pragma once

#include <map>
#include <vector>

#include "methods/cdpminer/overlap.hpp"
#include "methods/cdpminer/pair_table.hpp"
#include "methods/cdpminer/selection.hpp"

namespace driversweep::methods::cdpminer {

/// Cohort-based scores of each pathway pair, derived from c_p(s) = max over g of Â_gp M_gs.
struct DriverScores {
  /// Ô: the sum over samples of min(c_a(s), c_b(s)), scaled to [0, 1].
  PairTable coverage;
  /// Ê: Driver(a) + Driver(b), scaled to [0, 1], where Driver(p) = 2 Σ_s c_p(s) - Σ_g Â_gp |S_g|.
  PairTable driver;
};

/// Maps the range of `values` to [0, 1]; constant `values` become 0.
void scale_to_unit_range(std::vector<double>& values);

/// If `excluded_overlap` is not null, the coverage of each pathway excludes the genes that overlap its partner.
[[nodiscard]] DriverScores compute_driver_scores(const Selection& selection, const Cohort& cohort,
                                                 const Overlap* excluded_overlap);

/// The correlation of c_a and c_b over the samples, excluding genes that overlap the partner pathway, after regressing
/// each on log(1 + altered gene count of the sample). The constructor arguments must outlive this object.
class PairCorrelations {
 public:
  PairCorrelations(const Selection& selection, const Cohort& cohort, const Overlap& overlap);

  /// Returns 0 if the burden explains all the variance of either pathway.
  [[nodiscard]] double operator()(Pair pair);

 private:
  [[nodiscard]] std::vector<double> compute_residuals(std::uint32_t pathway, std::uint32_t partner) const;

  const Selection& selection_;
  const Cohort& cohort_;
  const Overlap& overlap_;
  std::vector<double> burden_;  ///< Centred, and of unit length unless all samples have equal burden.
  std::map<Pair, double> cache_;
};

}  // namespace driversweep::methods::cdpminer
