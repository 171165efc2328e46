#pragma once

#include <vector>

#include "methods/driverwalk/sites.hpp"

namespace driversweep::methods::driverwalk {

/// The length in codons that is assumed for a gene without a known codon.
inline constexpr double median_protein_length = 450;

[[nodiscard]] constexpr double get_protein_length(const MutatedGene& gene) {
  return gene.protein_length > 0 ? gene.protein_length : median_protein_length;
}

/// The neutral model of site counts. A gene's rate of substitution sites is gamma distributed, and so is,
/// independently, its rate of indel sites. The vectors are parallel to SiteTable::genes.
struct Background {
  static constexpr double indel_shape = 4;

  double shape = 1;           ///< Of the substitution rate.
  std::vector<double> means;  ///< The expected number of substitution sites.
  /// The expected number of sites of each consequence, per substitution site.
  ConsequenceValues ratios{};
  /// Whether the gene was left out of the fit, because its counts suggest selection.
  std::vector<bool> is_outlier;
};

/// Fits a zero-truncated negative binomial regression of the substitution sites on protein length and on the rate of
/// the neighbouring genes on the chromosome.
[[nodiscard]] Background fit_background(const SiteTable& table);

}  // namespace driversweep::methods::driverwalk
