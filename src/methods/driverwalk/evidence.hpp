#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "methods/driverwalk/peaks.hpp"
#include "methods/driverwalk/sites.hpp"

namespace driversweep::methods::driverwalk {

/// What the cohort alone says about one gene.
struct GeneEvidence {
  std::uint32_t silent_count = 0;
  std::uint32_t missense_count = 0;
  std::uint32_t truncating_count = 0;
  std::uint32_t copy_number_count = 0;
  std::uint32_t fusion_count = 0;
  Hotspot hotspot{};
  double expected_count = 0;    ///< Of non-silent mutations without selection, given the silent ones.
  double log_length = 0;        ///< log(protein length / median protein length); 0 if unknown.
  double log_bayes_factor = 0;  ///< From point mutations; 0 unless is_mutated().

  [[nodiscard]] bool is_mutated() const { return missense_count + truncating_count > 0; }
};

struct Evidence {
  std::vector<GeneEvidence> genes;  ///< For each gene of the study.
  std::vector<Peak> peaks;
};

/// The evidence of point mutations. The caller adds the peaks.
[[nodiscard]] Evidence compute_evidence(std::span<const PatientMutation> mutations, std::size_t gene_count,
                                        std::size_t patient_count);

/// The genes that have a non-silent mutation or belong to a peak.
[[nodiscard]] Genes list_candidates(const Evidence& evidence);

}  // namespace driversweep::methods::driverwalk
