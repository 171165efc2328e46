#pragma once

#include <span>
#include <vector>

#include "driversweep/core/network.hpp"
#include "methods/driverwalk/evidence.hpp"

namespace driversweep::methods::driverwalk {

/// The covariates of the prior that one network gives. Each vector has an entry for each gene, 0 outside the network.
struct NetworkFeatures {
  std::vector<double> log_degrees;  ///< log(1 + degree).
  std::vector<double> log_heats;    ///< log(1 + heat / mean heat), without the gene's own heat.
};

/// Diffuses each gene's provisional posterior times its degree, with restart probability `beta`, by one PETSc solve.
/// The heat of a gene is then its degree times the probability that a walk from it stops at another driver.
[[nodiscard]] NetworkFeatures compute_network_features(const Evidence& evidence, const Network& network, double beta);

struct RankedGene {
  GeneId gene{};
  double log_bayes_factor = 0;  ///< Posterior minus prior log odds: point mutations and peaks together.
  double network_log_odds = 0;  ///< What the networks add to the prior, relative to the mean mutated gene.
  double posterior = 0;
  double q = 0;  ///< The mean of 1 − posterior over this gene and those before it.
};

/// A ranking is needed down to rank `k_total` and to a q of `fdr`.
struct RankingDepth {
  std::size_t k_total = 0;
  double fdr = 1;

  auto operator<=>(const RankingDepth&) const = default;
};

/// Ranks the genes that have a non-silent mutation or belong to a peak, by posterior and then by id. The prior is
/// logistic in protein length and in the mean of `networks`, and is fitted by marginal likelihood.
[[nodiscard]] std::vector<RankedGene> rank_genes(const Evidence& evidence,
                                                 std::span<const NetworkFeatures* const> networks,
                                                 RankingDepth depth = {});

}  // namespace driversweep::methods::driverwalk
