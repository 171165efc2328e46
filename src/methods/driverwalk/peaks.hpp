#pragma once

#include <vector>

#include "driversweep/core/cohort.hpp"

namespace driversweep::methods::driverwalk {

struct PeakGene {
  GeneId gene{};
  double log_weight = 0;  ///< ≤ 0; lower, the more of the peak's events miss the gene.
};

/// Genes that the same copy-number events or fusions alter. At most one of them is the target of selection.
struct Peak {
  double log_bayes_factor = 0;  ///< Of its event count, against that of a neutral gene.
  std::vector<PeakGene> genes;
};

/// The median event count of the genes that have an event in `calls`, which is not empty.
[[nodiscard]] double compute_median_count(const Alterations& calls);

/// Finds the peaks of `calls`, which holds one kind of event, most frequent first. Each peak's events are removed from
/// the genes linked to it, so an event counts once however many genes it spans. `neutral_count` ≥ 1 is the mean event
/// count of a gene without selection.
[[nodiscard]] std::vector<Peak> find_peaks(const Alterations& calls, std::size_t sample_count, double neutral_count);

}  // namespace driversweep::methods::driverwalk
