#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/random.hpp"
#include "driversweep/core/study.hpp"

namespace driversweep::randomize {

struct SimulatedGene {
  enum class Role : std::uint8_t { passenger, oncogene, tumour_suppressor };

  Role role = Role::passenger;
  std::uint32_t codon_count = 450;
  std::vector<SampleId> mutated_samples{};  ///< Sorted; those with a protein-changing mutation.
  std::vector<SampleId> silent_samples{};
};

[[nodiscard]] double draw_normal(RandomStream& random);

/// Fills `cohort.altered`, `copy_number`, `events`, `event_samples` and `mutations` of `study`, whose samples are set.
/// Genes lie on chromosomes in id order. If `has_copy_number` is true, runs of neighbouring passengers are amplified or
/// deleted, at a rate that varies between samples and is independent of the mutations. Every sample gets a record.
void add_simulated_events(std::span<const SimulatedGene> genes, bool has_copy_number, RandomStream& random,
                          Study& study);

}  // namespace driversweep::randomize
