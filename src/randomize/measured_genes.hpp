#pragma once

#include "driversweep/core/study.hpp"

namespace driversweep::randomize {

/// The genes of `network` that pass Study::heat_genes and were sequenced, according to Study::panel or a panel inferred
/// from the cohort. Only these are candidates: a shuffle that moved data to other genes would disperse the alterations
/// and inflate significance.
[[nodiscard]] Genes find_sequenced_genes(const Study& study, const Network& network);

/// The genes of `network` that pass Study::heat_genes and have a score, including 0. If the heat is the frequency,
/// returns find_sequenced_genes().
[[nodiscard]] Genes find_scored_genes(const Study& study, const Network& network);

}  // namespace driversweep::randomize
